//! The games that spectators watch, played to the broadcast's schedule.

use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use tokio::task::spawn_local;
use tokio::time::{Instant, sleep_until};

use super::audit::Audit;
use super::players::make_pairs;
use super::seating::Seating;
use super::stage::Stage;
use super::starter::Starter;
use super::table::Table;
use crate::games::Script;
use crate::scenario::{Broadcast, Scenario};

pub async fn play(stage: &Rc<Stage>, scenario: &Scenario) -> Result<()> {
    let Scenario { broadcast, seed, .. } = scenario;
    let starter = Starter::new(stage, Duration::ZERO);
    let audit = Rc::new(Audit::default());
    let setups = make_pairs(stage, broadcast.boards).await?.into_iter().enumerate().map(async |(board, pair)| {
        let script = broadcast.script(*seed, board, scenario.seconds());
        let mut table = Table::connect(stage, Seating::of_table(board, stage.entrances.len(), 0), pair).await?;
        let id = table.begin(&starter, &script, broadcast.delay_s).await.context("cannot start a game")?;
        for ply in &script.plies[..Broadcast::OPENING_PLIES] {
            table.play(ply.uci, Instant::now()).await;
        }
        let stage = stage.clone();
        let broadcast = broadcast.clone();
        let audit = audit.clone();
        let playing = spawn_local(async move {
            keep_schedule(&stage, &mut table, &broadcast, board, &script).await;
            table.wait(stage.over.cancelled()).await;
            audit.add(&stage, table.break_off().await).await;
        });
        Ok((playing, id))
    });
    let (tables, game_ids) = Stage::set_up(setups).await?.into_iter().unzip();
    stage.run(tables, game_ids).await?;
    audit.finish(stage).await;
    Ok(())
}

/// Plays every move that falls due within the run, even after its end, because the viewers count on them.
async fn keep_schedule(stage: &Stage, table: &mut Table, broadcast: &Broadcast, board: usize, script: &Script) {
    let start = table.wait(stage.start()).await;
    for (index, ply) in script.plies.iter().enumerate() {
        let Some(offset) = broadcast.due(board, index) else { continue };
        table.wait(stage.over.run_until_cancelled(sleep_until(start + offset))).await;
        if !table.is_live() || offset.as_secs() >= stage.seconds().into() {
            break;
        }
        table.play(ply.uci, start + offset).await;
    }
}
