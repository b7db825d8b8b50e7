//! Spectators. Each checks that it is shown every move of its board once, in order, and never before it is due.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result};
use shakmaty::uci::UciMove;
use tokio::task::spawn_local;
use tokio::time::{Instant, sleep};

use super::audit::UNREADABLE;
use super::record::Record;
use super::seen::Seen;
use super::sightings::{Sightings, Witness};
use super::stage::Stage;
use crate::client::{Event, Heard, Link};
use crate::scenario::{Broadcast, Scenario};
use crate::share::Share;

/// How long after its time the last move is waited for.
const PATIENCE: Duration = Duration::from_secs(10);
/// The server keeps whole milliseconds, by the database's clock.
const CLOCK_TOLERANCE: Duration = Duration::from_millis(2);

struct Board {
    number: usize,
    game_id: String,
    moves: Vec<UciMove>,
    broadcast: Broadcast,
    /// If they are to be checked.
    sightings: Option<RefCell<Sightings>>,
}

struct Viewer {
    stage: Rc<Stage>,
    board: Rc<Board>,
    link: Link,
    seen: Seen,
    /// The most plies that any of its sockets has shown.
    plies: usize,
    arrived_at: Option<Instant>,
}

pub async fn watch(stage: &Rc<Stage>, scenario: &Scenario, share: Share, game_ids: &[String]) -> Result<()> {
    let board = |(number, game_id): (usize, &String)| {
        let script = scenario.broadcast.script(scenario.seed, number, scenario.seconds());
        let moves = script.plies.iter().map(|ply| ply.uci).collect();
        let sightings = (scenario.visitors > 0).then(RefCell::default);
        Rc::new(Board { number, game_id: game_id.clone(), moves, broadcast: scenario.broadcast.clone(), sightings })
    };
    let boards: Vec<_> = game_ids.iter().enumerate().map(board).collect();
    let arrivals = scenario.crowds.iter().flat_map(|crowd| std::iter::repeat_n(crowd.at_s, crowd.viewers));
    let own_arrivals = arrivals.enumerate().filter(|(number, _)| share.has(*number));
    let setups = own_arrivals.enumerate().map(async |(turn, (number, at_s))| {
        let stage = stage.clone();
        let board = boards[number % boards.len()].clone();
        let Some(at_s) = at_s else {
            return Ok(spawn_local(Viewer::arrive(&stage, board, turn).await.context("a spectator")?.watch()));
        };
        Ok(spawn_local(async move {
            if stage.reach(Duration::from_secs(at_s.into())).await.is_some() {
                match Viewer::arrive(&stage, board, turn).await {
                    Ok(viewer) => viewer.watch().await,
                    Err(error) => stage.problem("a viewer was turned away", format_args!("{error:#}")),
                }
            }
        }))
    });
    stage.run(Stage::set_up(setups).await?, Vec::new()).await?;
    for board in &boards {
        if let Err(error) = board.check(stage).await {
            stage.problem(UNREADABLE, format_args!("{error:#}"));
            break; // Each of the others would wait as long for a dead server.
        }
    }
    Ok(())
}

impl Board {
    async fn check(&self, stage: &Stage) -> Result<()> {
        if let Some(sightings) = &self.sightings {
            let Record { moves } = stage.api.public(&format!("games/{}/moves", self.game_id)).await?;
            sightings.borrow().check(&self.game_id, &moves, 0..0, &mut stage.tally.borrow_mut());
        }
        Ok(())
    }

    fn delay(&self) -> Duration {
        Duration::from_secs(self.broadcast.delay_s.into())
    }

    /// How long after its time a ply is shown, this far into the run. An error if it is shown before.
    fn lateness(&self, ply: usize, elapsed: Option<Duration>) -> Option<Result<Duration, Early>> {
        let due = self.broadcast.due(self.number, ply)? + self.delay();
        Some(elapsed.filter(|&at| at + CLOCK_TOLERANCE >= due).map(|at| at.saturating_sub(due)).ok_or(Early))
    }
}

#[derive(Debug, PartialEq)]
struct Early;

impl Viewer {
    async fn arrive(stage: &Rc<Stage>, board: Rc<Board>, turn: usize) -> Result<Self> {
        let arrived_at = Some(Instant::now());
        let link = Link::open(&stage.watch_dialer, turn, format!("/ws/watch/{}", board.game_id)).await?;
        Ok(Self { stage: stage.clone(), board, link, seen: Seen::default(), plies: 0, arrived_at })
    }

    async fn watch(mut self) {
        let stage = self.stage.clone();
        let board = self.board.clone();
        self.attend(stage.over.cancelled(), usize::MAX).await;
        let owed = board.broadcast.plies_due(board.number, stage.seconds()).min(board.moves.len());
        self.attend(sleep(board.delay() + PATIENCE), owed).await;
        stage.tally.borrow_mut().missed_by_viewers += owed.saturating_sub(self.plies) as u64;
        // Thousands of sockets closing would hold up the last move on its way to the others.
        self.attend(sleep(Duration::from_secs(1)), usize::MAX).await;
    }

    async fn attend(&mut self, until: impl Future, enough_plies: usize) {
        let mut until = std::pin::pin!(until);
        while self.plies < enough_plies {
            tokio::select! {
                biased;
                heard = self.link.next() => match heard {
                    Heard::Text(text) => self.receive(&text),
                    // Another server may be a moment behind the last one.
                    Heard::Closed | Heard::Reopened => self.seen = Seen::default(),
                },
                _ = &mut until => return,
            }
        }
    }

    fn receive(&mut self, text: &str) {
        let (seen, shown) = match self.stage.parse(text).map(|push| push.event) {
            Some(Event::State(game)) => (self.seen.see_state(&game.moves, &self.board.moves), game.last_move()),
            Some(Event::Move(shown)) => (self.seen.see_move(shown.ply + 1, shown.uci, &self.board.moves), Some(shown)),
            Some(Event::Error { code, message }) => {
                return self.stage.problem(&format!("a viewer got `{code}`"), message);
            }
            _ => return,
        };
        if let Some((sightings, shown)) = self.board.sightings.as_ref().zip(shown) {
            sightings.borrow_mut().add(shown, Witness::Spectator, self.stage.current_second());
        }
        if let Err(breach) = seen {
            self.stage.problem(&format!("to a viewer, {}", breach.describe()), &self.board.game_id);
        }
        self.stage.note_working(&mut self.link);
        let arrived_at = self.arrived_at.take();
        let mut tally = self.stage.tally.borrow_mut();
        if let Some(arrived_at) = arrived_at {
            tally.viewer_joins.record(arrived_at.elapsed());
        }
        for ply in self.plies..self.seen.plies() {
            match (self.board.lateness(ply, self.stage.elapsed()), self.stage.current_second()) {
                (Some(Err(Early)), _) => tally.shown_early += 1,
                // What was played before the viewer came is not late.
                (Some(Ok(lateness)), Some(second)) if arrived_at.is_none() => {
                    tally.second(second).views.record(lateness)
                }
                _ => {}
            }
        }
        self.plies = self.plies.max(self.seen.plies());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_early_until_its_turn_and_the_delay_have_passed() {
        let broadcast = Broadcast { boards: 2, board_rate: 1.0, delay_s: 5 };
        let board = Board { number: 1, game_id: String::new(), moves: Vec::new(), broadcast, sightings: None };
        let shown_at = |ms| board.lateness(3, Some(Duration::from_millis(ms)));
        assert_eq!(shown_at(6_490), Some(Err(Early)));
        assert_eq!(shown_at(6_530), Some(Ok(Duration::from_millis(30))));
        assert_eq!(board.lateness(3, None), Some(Err(Early)));
    }
}
