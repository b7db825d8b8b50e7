//! The players' load: tables that play script after script, and the storms that hit them.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::future::join_all;
use tokio::sync::Notify;
use tokio::task::spawn_local;
use tokio::time::{Instant, sleep};

use super::audit::Audit;
use super::ledger::Ledger;
use super::seating::Seating;
use super::stage::Stage;
use super::starter::Starter;
use super::table::Table;
use super::visitors;
use crate::client::Player;
use crate::games::source::{self, Scripts};
use crate::games::{Ending, Script};
use crate::scenario::{LONGEST_FIRST_THINK, Scenario, Storm};
use crate::share::Share;

/// A recorded game that finds no free table for this long counts as having started late.
const LATE_START: Duration = Duration::from_secs(1);

/// What the tables share.
struct Room {
    stage: Rc<Stage>,
    starter: Starter,
    audit: Rc<Audit>,
    /// On a site with cells, where a game and its players' results are in different databases.
    ledger: Option<Ledger>,
    scripts: RefCell<Scripts>,
}

enum Pace {
    /// Open loop: moves fall due whether or not the server keeps up, and a late one does not put off the next.
    Even { next: Instant, every: Duration },
    /// Each player thinks for the recorded time once the turn has reached them.
    Recorded,
}

pub async fn play(stage: &Rc<Stage>, scenario: &Scenario, share: Share) -> Result<()> {
    let players = scenario.players.as_ref().context("the scenario has no players")?;
    let scripts = RefCell::new(source::scripts(players.selection(), scenario.seed, share));
    // A small part of the time between two moves of a table.
    let slack_s = players.rate.map_or(0.0, |rate| (players.games as f64 / rate / 8.0).min(1.0));
    let starter = Starter::new(stage, Duration::from_secs_f64(slack_s));
    let ledger = stage.site.has_cells.then(Ledger::default);
    let room = Rc::new(Room { stage: stage.clone(), starter, audit: Rc::default(), ledger, scripts });
    let numbers = share.of_range(players.games);
    let pairs = make_pairs(stage, numbers.len()).await?;
    let epoch = Instant::now();
    let setups = numbers.zip(pairs).map(async |(number, pair)| {
        let seating = Seating::of_table(number, stage.entrances.len(), players.across_regions);
        let mut table = Table::connect(stage, seating, pair).await?;
        let storm = table.storm.clone();
        let first = if players.follows_recording() { None } else { room.next_script() };
        if let Some(script) = &first {
            let id = table.begin(&room.starter, script, 0).await.context("cannot start a game")?;
            ensure!(table.is_live(), "game {id} was made, but its players cannot subscribe to it");
        }
        let pace = players.rate.map_or(Pace::Recorded, |rate| Pace::even(epoch, number, players.games, rate));
        Ok((spawn_local(room.clone().keep_playing(table, pace, first)), (number, storm)))
    });
    let (mut clients, storm_signals): (Vec<_>, Vec<_>) = Stage::set_up(setups).await?.into_iter().unzip();
    let visit = |rank| spawn_local(visitors::visit(stage.clone(), room.audit.clone(), rank));
    clients.extend((0..scenario.visitors).map(visit));
    let storms = join_all(scenario.storms.iter().map(|storm| blow(stage, storm, &storm_signals)));
    tokio::join!(stage.run(clients, Vec::new()), storms).0?;
    room.audit.finish(stage).await;
    if let Some(ledger) = &room.ledger {
        ledger.check(stage).await;
    }
    Ok(())
}

pub async fn make_pairs(stage: &Stage, count: usize) -> Result<Vec<[Player; 2]>> {
    let players = stage.api.make_players(&vec![None; 2 * count]).await.context("cannot make players")?;
    Ok(players.as_chunks().0.to_vec())
}

async fn blow(stage: &Stage, storm: &Storm, tables: &[(usize, Rc<Notify>)]) {
    if stage.reach(Duration::from_secs(storm.at_s.into())).await.is_some() {
        tables.iter().filter(|(number, _)| 2 * number < storm.sockets).for_each(|(_, signal)| signal.notify_one());
    }
}

impl Room {
    async fn keep_playing(self: Rc<Self>, mut table: Table, mut pace: Pace, mut begun: Option<Script>) {
        while let Some(script) = match begun.take() {
            None => self.begin_next(&mut table, &mut pace).await,
            begun => begun,
        } {
            let game = if self.play_out(&mut table, &script, &mut pace).await {
                table.finish(script.ending).await
            } else {
                table.break_off().await
            };
            if let Some(ledger) = &self.ledger {
                ledger.add(table.players(), game.end_reason.as_deref());
            }
            table.wait(Box::pin(self.audit.add(&self.stage, game))).await;
        }
    }

    /// Nothing when the run or the recording is over.
    async fn begin_next(&self, table: &mut Table, pace: &mut Pace) -> Option<Script> {
        let began = Instant::now();
        while !self.stage.over.is_cancelled() {
            let script = self.next_script()?;
            if let Some(start_ms) = script.start_ms {
                let due = table.wait(self.stage.reach(Duration::from_millis(start_ms))).await?;
                self.stage.tally.borrow_mut().late_starts += u64::from(due.elapsed() > LATE_START);
            }
            match table.begin(&self.starter, &script, 0).await {
                Ok(_) => {
                    // A far directory is slow to start a game, or away, and neither is a move's latency.
                    if !self.stage.site.regions.is_empty() {
                        pace.skip(began, Instant::now());
                    }
                    return Some(script);
                }
                Err(error) => self.stage.problem("a game could not be started", format_args!("{error:#}")),
            }
            table.wait(sleep(Duration::from_secs(1))).await;
        }
        None
    }

    fn next_script(&self) -> Option<Script> {
        let unreadable = |error: &anyhow::Error| self.stage.problem("an unreadable game", format_args!("{error:#}"));
        // A file that has turned unreadable gives errors without end.
        self.scripts.borrow_mut().by_ref().take(100).find_map(|script| script.inspect_err(unreadable).ok())
    }

    /// Says whether the script's own ending is next.
    async fn play_out(&self, table: &mut Table, script: &Script, pace: &mut Pace) -> bool {
        for (index, ply) in script.plies.iter().enumerate() {
            let due = pace.due(index, ply.think_ms);
            if !table.think_until(due).await {
                return false;
            }
            table.play(ply.uci, due).await;
        }
        match script.ending {
            Ending::Rule => true,
            Ending::Flag => {
                let clock = script.time_control.map_or(0, |clock| clock.most_ms(script.plies.len()));
                table.wait_for_flag(Duration::from_millis(clock)).await
            }
            _ => table.think_until(Pace::Recorded.due(script.plies.len(), script.ending_after_ms)).await,
        }
    }
}

impl Pace {
    /// Tables take turns, so that the moves of all are evenly spaced. Turns before now are not owed.
    fn even(epoch: Instant, table: usize, tables: usize, rate: f64) -> Self {
        let every = Duration::from_secs_f64(tables as f64 / rate);
        let first = epoch + Duration::from_secs_f64(table as f64 / rate);
        Self::Even { next: first + every * first.elapsed().div_duration_f64(every).ceil() as u32, every }
    }

    /// Drops the turns that fell due in this time. Those that were owed before stay owed.
    fn skip(&mut self, from: Instant, until: Instant) {
        if let Self::Even { next, every } = self {
            *next += *every * until.saturating_duration_since(from.max(*next)).div_duration_f64(*every).ceil() as u32;
        }
    }

    fn due(&mut self, ply: usize, think_ms: u32) -> Instant {
        let think = Duration::from_millis(think_ms.into());
        match self {
            Self::Even { next, every } => std::mem::replace(next, *next + *every),
            Self::Recorded if ply < 2 => Instant::now() + think.min(LONGEST_FIRST_THINK),
            Self::Recorded => Instant::now() + think,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_turns_that_fell_due_during_a_wait_are_skipped() {
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        let next_after_waiting = |from, until| {
            let mut pace = Pace::Even { next: at(1_000), every: Duration::from_secs(1) };
            pace.skip(at(from), at(until));
            pace.due(0, 0)
        };
        assert_eq!(next_after_waiting(100, 900), at(1_000));
        assert_eq!(next_after_waiting(100, 3_500), at(4_000));
        assert_eq!(next_after_waiting(5_500, 6_400), at(2_000));
    }
}
