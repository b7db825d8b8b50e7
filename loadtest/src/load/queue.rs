//! Players who join the queue on a schedule and wait, on a socket, to be paired.

use std::f64::consts::TAU;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use reqwest::Method;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio::task::spawn_local;
use tokio::time::Instant;

use super::stage::Stage;
use crate::client::{Event, Heard, Link, Player, Refusal};
use crate::scenario::{Queue, Scenario};
use crate::share::Share;

/// In a rated pool, the window never grows wide enough for any two of these to meet.
const BACKLOG_RATINGS: [u16; 7] = [400, 850, 1_300, 1_750, 2_200, 2_650, 3_100];

struct Wish {
    rating: u16,
    request: Value,
    /// Nothing for the backlog, which joins during setup.
    due: Option<Duration>,
}

struct Seeker {
    stage: Rc<Stage>,
    player: Player,
    link: Link,
    /// When the join was due, until the wait has been recorded.
    waiting_since: Option<Instant>,
    game_id: Option<String>,
}

#[derive(Deserialize)]
struct Entry {
    entry_id: String,
    status: String,
}

pub async fn join(stage: &Rc<Stage>, scenario: &Scenario, share: Share) -> Result<()> {
    let queue = scenario.queue.as_ref().context("the scenario has no queue")?;
    let backlog = share.of_range(queue.backlog).map(unpairable_wish);
    let wishes: Vec<_> = backlog.chain(share.of_range(queue.players).map(|n| wish(queue, scenario.seed, n))).collect();
    let ratings: Vec<_> = wishes.iter().map(|wish| Some(wish.rating)).collect();
    let players = stage.api.make_players(&ratings).await.context("cannot make players")?;
    // One process only, or the players who check could be paired with each other.
    if share.has(0) {
        check_choices(stage, queue).await?;
    }
    let setups = wishes.into_iter().zip(players).enumerate().map(async |(turn, (wish, player))| {
        let link = Link::open(&stage.dialer, turn, player.socket_path()).await?;
        if wish.due.is_none() {
            enter(stage, &player.token, &wish.request).await.context("the backlog cannot join")?;
        }
        Ok(spawn_local(Seeker { stage: stage.clone(), player, link, waiting_since: None, game_id: None }.seek(wish)))
    });
    stage.run(Stage::set_up(setups).await?, Vec::new()).await
}

/// Ratings follow a bell curve around 1,500.
fn wish(queue: &Queue, seed: u64, number: usize) -> Wish {
    let mut rng = StdRng::seed_from_u64(seed.rotate_left(32) ^ number as u64);
    let deviations = (-2.0 * (1.0 - rng.random::<f64>()).ln()).sqrt() * (TAU * rng.random::<f64>()).cos();
    let pool = queue.pools.choose(&mut rng);
    let region = queue.regions.choose(&mut rng);
    Wish {
        rating: (1_500.0 + 300.0 * deviations).clamp(400.0, 3_200.0) as u16,
        request: json!({"time_control": pool, "mode": "rated", "region": region}),
        due: Some(queue.join_due(number)),
    }
}

fn unpairable_wish(number: usize) -> Wish {
    let pool = number / BACKLOG_RATINGS.len();
    let seat = number % BACKLOG_RATINGS.len();
    let time_control = json!({"base_ms": 3_600_000 + 1_000 * pool, "increment_ms": 7_000});
    Wish { rating: BACKLOG_RATINGS[seat], request: json!({"time_control": time_control, "mode": "rated"}), due: None }
}

/// Lets the server name a bad pool or region before the load starts.
async fn check_choices(stage: &Stage, Queue { pools, regions, .. }: &Queue) -> Result<()> {
    let token = stage.api.make_players(&[Some(3_200)]).await?.remove(0).token;
    for (pool, region) in pools.iter().cycle().zip(regions.iter().cycle()).take(pools.len().max(regions.len())) {
        let request = json!({"time_control": pool, "mode": "rated", "region": region});
        enter(stage, &token, &request).await.with_context(|| format!("cannot join {pool:?} in {region:?}"))?;
        leave(stage, &token).await?;
    }
    Ok(())
}

async fn enter(stage: &Stage, token: &str, request: &Value) -> Result<Entry> {
    stage.api.chess(token, Method::POST, "queue", Some(request.clone())).await
}

async fn leave(stage: &Stage, token: &str) -> Result<()> {
    let Entry { entry_id, status } = stage.api.chess(token, Method::GET, "queue/status", None).await?;
    ensure!(status == "waiting" || status == "matched", "entry {entry_id} is {status}, though its player stayed");
    ignore_conflict(stage.api.chess(token, Method::DELETE, &format!("queue/{entry_id}"), None).await)
}

/// The other player, or the server, got there first.
fn ignore_conflict(reply: Result<IgnoredAny>) -> Result<()> {
    reply.map(drop).or_else(|error| if Refusal::status_of(&error) == Some(409) { Ok(()) } else { Err(error) })
}

impl Seeker {
    async fn seek(mut self, wish: Wish) {
        if let Err(error) = self.take_part(wish).await {
            self.stage.problem("a request to the queue failed", format_args!("{error:#}"));
        }
    }

    async fn take_part(&mut self, wish: Wish) -> Result<()> {
        let stage = self.stage.clone();
        let token = self.player.token.clone();
        if let Some(offset) = wish.due {
            let Some(due) = self.attend(stage.reach(offset)).await else { return Ok(()) };
            self.waiting_since = Some(due);
            self.attend(Box::pin(enter(&stage, &token, &wish.request))).await?;
            stage.tally.borrow_mut().joins.record(due.elapsed());
        }
        self.attend(stage.over.cancelled()).await;
        if let Some(since) = self.waiting_since.take() {
            // As long as it has waited so far, or the waits would look better the fewer were paired.
            stage.measure(|second| second.waits.record(since.elapsed()));
            stage.tally.borrow_mut().unpaired += 1;
        }
        ensure!(wish.due.is_some() || self.game_id.is_none(), "the backlog was paired, so it measured nothing");
        if self.game_id.is_none() {
            self.attend(Box::pin(leave(&stage, &token))).await?;
        }
        let Some(game_id) = &self.game_id else { return Ok(()) };
        ignore_conflict(stage.api.chess(&token, Method::POST, &format!("games/{game_id}/abort"), None).await)
    }

    async fn attend<T>(&mut self, until: impl Future<Output = T>) -> T {
        let mut until = std::pin::pin!(until);
        loop {
            tokio::select! {
                biased;
                heard = self.link.next() => if let Heard::Text(text) = heard {
                    self.receive(&text);
                },
                value = &mut until => return value,
            }
        }
    }

    fn receive(&mut self, text: &str) {
        self.stage.note_working(&mut self.link);
        match self.stage.parse(text).map(|push| push.event) {
            Some(Event::Hello { games }) => games.into_iter().for_each(|game_id| self.paired(game_id)),
            Some(Event::Matched(game)) => {
                if self.game_id.is_none()
                    && game.white.name == self.player.name
                    && let Some((white, black)) = game.white.rating.zip(game.black.rating)
                {
                    self.stage.tally.borrow_mut().rating_gaps.record_value(white.abs_diff(black).into());
                }
                self.paired(game.game_id);
            }
            _ => {}
        }
    }

    fn paired(&mut self, game_id: String) {
        if let Some(since) = self.waiting_since.take() {
            self.stage.measure(|second| second.waits.record(since.elapsed()));
        }
        if let Some(earlier) = self.game_id.replace(game_id).filter(|earlier| Some(earlier) != self.game_id.as_ref()) {
            self.stage.problem("a player was paired twice", format_args!("{}, first in {earlier}", self.player.name));
        }
    }
}
