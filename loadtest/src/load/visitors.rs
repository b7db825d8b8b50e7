//! Strangers who look in on the games whose moves have waited longest, since only such a move can be shown too soon.

use std::rc::Rc;
use std::time::Duration;

use futures::StreamExt;
use tokio::time::{sleep, timeout};

use super::audit::Audit;
use super::sightings::Witness;
use super::stage::Stage;
use crate::client::{Event, GameState, Refusal};

const PAUSE: Duration = Duration::from_secs(1);
/// Short, so that a visitor is not still waiting for a dead server when another could answer.
const PATIENCE: Duration = Duration::from_secs(2);

/// Reads a game at a gateway, and watches it at a fanout, again and again. Being turned away is no error.
pub async fn visit(stage: Rc<Stage>, audit: Rc<Audit>, rank: usize) {
    stage.reach(PAUSE.mul_f64(rand::random())).await;
    while !stage.over.is_cancelled() {
        if let Some(id) = stage.longest_waiting(rank) {
            let (read, watched) =
                tokio::join!(timeout(PATIENCE, read(&stage, &id)), timeout(PATIENCE, watch(&stage, &id, rank)));
            for (witness, game) in [(Witness::Visitor, read), (Witness::Spectator, watched)] {
                let Some(shown) = game.ok().flatten().and_then(|game| game.last_move()) else { continue };
                audit.add_sighting(&id, shown, witness, stage.current_second());
                let mut tally = stage.tally.borrow_mut();
                *if witness == Witness::Visitor { &mut tally.gateway_visits } else { &mut tally.fanout_visits } += 1;
            }
        }
        stage.over.run_until_cancelled(sleep(PAUSE)).await;
    }
}

async fn read(stage: &Stage, id: &str) -> Option<GameState> {
    let complain = |error: &anyhow::Error| {
        if Refusal::status_of(error) == Some(404) {
            stage.problem("a visitor was told that a game does not exist", id);
        }
    };
    stage.api.public(&format!("games/{id}")).await.inspect_err(complain).ok()
}

async fn watch(stage: &Stage, id: &str, turn: usize) -> Option<GameState> {
    let mut socket = stage.watch_dialer.clone().dial(turn, format!("/ws/watch/{id}")).await.ok()?;
    loop {
        let message = socket.next().await?.ok()?;
        if message.is_text()
            && let Event::State(game) = stage.parse(message.to_text().ok()?)?.event
        {
            return Some(*game);
        }
    }
}
