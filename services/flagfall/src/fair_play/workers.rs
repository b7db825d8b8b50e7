//! Shares the games among engines, and tries a game again with a new engine when one fails.

use std::{
    io::{IsTerminal, stderr},
    sync::mpsc,
    thread,
};

use anyhow::{Result, anyhow};
use flagfall_engine::{Engine, Error, Fault, Settings};
use flagfall_fair_play::{Evidence, LINES, Model, NODES, Player, review};
use shakmaty::{ByColor, Chess, Position};

use super::file::Found;
use crate::output;

const ATTEMPTS: usize = 3;
const CLEAR_LINE: &str = "\r\x1b[K";

/// Nothing, if the engine failed on this game each time.
type Weighed = Option<ByColor<Evidence>>;

/// One result for each game. An error means that the engine does not work at all.
pub fn weigh(games: &[Found], assumed_rating: u32, settings: &Settings, jobs: usize) -> Result<Vec<Weighed>> {
    let (results, arrivals) = mpsc::sync_channel(jobs);
    thread::scope(|scope| {
        for job in 0..jobs.min(games.len()) {
            let results = results.clone();
            scope.spawn(move || {
                let mut worker = Worker { settings, assumed_rating, engine: None };
                for (index, game) in games.iter().enumerate().skip(job).step_by(jobs) {
                    let weighed = worker.weigh(game);
                    let is_broken = weighed.is_err();
                    if results.send((index, weighed)).is_err() || is_broken {
                        break;
                    }
                }
            });
        }
        drop(results);
        let mut all = vec![None; games.len()];
        let ended = arrivals.into_iter().zip(1..).try_for_each(|((index, weighed), done)| {
            all[index] = weighed?;
            show_progress(&format!("{done} of {} analysed", output::count(games.len(), "game")));
            Ok(())
        });
        show_progress("");
        ended.map(|()| all)
    })
}

struct Worker<'a> {
    settings: &'a Settings,
    assumed_rating: u32,
    /// Nothing before the first game, and after a failure.
    engine: Option<Engine>,
}

impl Worker<'_> {
    fn weigh(&mut self, found: &Found) -> Result<Weighed> {
        for attempt in 1..=ATTEMPTS {
            match self.attempt(found) {
                Ok(evidence) => return Ok(Some(evidence)),
                Err(error @ Error { fault: Fault::Missing(_), .. }) => {
                    return Err(anyhow!("{error}. Install Stockfish, or name a UCI engine with --engine"));
                }
                Err(error) => note(&format!("{}, attempt {attempt} of {ATTEMPTS}: {error}", found.place)),
            }
        }
        // Is it this game, or the engine? A broken one would otherwise go on to fail on every game.
        Engine::start(self.settings)?.analyse(&Chess::new(), NODES, LINES)?;
        note(&format!("Skipped {}: the engine fails on it", found.place));
        Ok(None)
    }

    fn attempt(&mut self, Found { game, seats, .. }: &Found) -> Result<ByColor<Evidence>, Error> {
        let mut engine = self.engine.take().map_or_else(|| Engine::start(self.settings), Ok)?;
        let turns = game.turns();
        let moves = review(&turns, |position| engine.analyse(position, NODES, LINES))?;
        self.engine = Some(engine);
        Ok(ByColor::new_with(|color| {
            let rating = seats[color].as_ref().and_then(|seat| seat.rating).unwrap_or(self.assumed_rating);
            let own = moves.iter().filter(|reviewed| turns[reviewed.ply].position.turn() == color);
            Evidence::weigh(Model::fitted(), Player { rating, time_control: game.likely_time_control() }, own)
        }))
    }
}

fn note(text: &str) {
    show_progress("");
    eprintln!("{text}");
}

fn show_progress(text: &str) {
    if stderr().is_terminal() {
        eprint!("{CLEAR_LINE}{text}");
    }
}
