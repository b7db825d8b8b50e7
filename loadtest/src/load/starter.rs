//! Starts games for all the tables of a process, in as few requests as it can without making a move late.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use futures::future::join_all;
use tokio::sync::{mpsc, oneshot};
use tokio::task::spawn_local;
use tokio::time::{Instant, timeout_at};

use super::stage::{Entrance, Stage};
use crate::client::{Player, Terms};

const PAIRS_PER_REQUEST: usize = 250;
/// Until the run starts, each game that waits keeps another table from being set up.
const SETUP_SLACK: Duration = Duration::from_millis(20);

type Reply = oneshot::Sender<Result<String>>;
type Requests = mpsc::Sender<(Terms, [String; 2], Reply)>;

#[derive(Clone)]
pub struct Starter {
    stage: Rc<Stage>,
    /// For each entrance, so that a region that cannot start games holds up no other.
    requests: Vec<Requests>,
}

impl Starter {
    /// A game waits up to `slack` for others to share its request.
    pub fn new(stage: &Rc<Stage>, slack: Duration) -> Self {
        let requests = (0..stage.entrances.len()).map(|region| Self::serve(stage.clone(), region, slack)).collect();
        Self { stage: stage.clone(), requests }
    }

    fn serve(stage: Rc<Stage>, region: usize, slack: Duration) -> Requests {
        let (requests, mut waiting) = mpsc::channel(PAIRS_PER_REQUEST);
        spawn_local(async move {
            let mut batch = Vec::new();
            while waiting.recv_many(&mut batch, PAIRS_PER_REQUEST).await > 0 {
                let deadline = Instant::now() + if stage.elapsed().is_some() { slack } else { slack.min(SETUP_SLACK) };
                while let room @ 1.. = PAIRS_PER_REQUEST - batch.len()
                    && let Ok(1..) = timeout_at(deadline, waiting.recv_many(&mut batch, room)).await
                {}
                let mut rounds = HashMap::<_, (Vec<_>, Vec<_>)>::new();
                for (terms, pair, reply) in batch.drain(..) {
                    rounds.entry(terms).or_default().extend([(pair, reply)]);
                }
                join_all(rounds.into_iter().map(|(terms, round)| start_round(&stage.entrances[region], terms, round)))
                    .await;
            }
        });
        requests
    }

    /// Returns the game's id.
    pub async fn start(
        &self,
        region: usize,
        [white, black]: &[Player; 2],
        terms: Terms,
        fen: Option<&str>,
    ) -> Result<String> {
        if fen.is_some() || terms.time_control.is_none() {
            return self.stage.entrances[region].api.challenge([white, black], terms, fen).await;
        }
        let (reply, id) = oneshot::channel();
        self.requests[region].send((terms, [white.name.clone(), black.name.clone()], reply)).await?;
        id.await.context("the server started fewer games than it was asked to")?
    }
}

async fn start_round(entrance: &Entrance, terms: Terms, (pairs, replies): (Vec<[String; 2]>, Vec<Reply>)) {
    match entrance.api.start_games(&pairs, terms, entrance.region.as_deref()).await {
        Ok(ids) => replies.into_iter().zip(ids).for_each(|(reply, id)| drop(reply.send(Ok(id)))),
        Err(error) => replies.into_iter().for_each(|reply| drop(reply.send(Err(anyhow!("{error:#}"))))),
    }
}
