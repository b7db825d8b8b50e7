//! Drives a UCI engine on one thread. A search starts from nothing and ends at a count of nodes, so one engine gives one
//! answer for a position, whatever it searched before and however busy the machine is.

mod error;
mod process;
mod search;

use std::{path::PathBuf, time::Duration};

use shakmaty::{Chess, EnPassantMode, Position, fen::Fen};

pub use self::{
    error::{Error, Fault},
    search::Line,
};
use self::{process::Process, search::Search};

/// Small, because it is cleared for each search.
const HASH_MIB: u32 = 4;

#[derive(Debug, Clone)]
pub struct Settings {
    /// A bare name is looked for on the path, and in `/usr/games`.
    pub program: PathBuf,
    /// How long one answer may take.
    pub patience: Duration,
    /// On Linux: 19 is the lowest priority, and 0 an ordinary one.
    pub niceness: i32,
}

impl Settings {
    /// It starts nothing.
    pub fn is_installed(&self) -> bool {
        if self.program.components().count() > 1 {
            return self.program.is_file();
        }
        std::env::split_paths(&process::search_path()).any(|folder| folder.join(&self.program).is_file())
    }
}

/// Dropping it ends its process. After an error, start another.
pub struct Engine {
    settings: Settings,
    process: Process,
}

impl Engine {
    pub fn start(settings: &Settings) -> Result<Self, Error> {
        let start = || {
            let mut process = Process::spawn(&settings.program, settings.niceness)?;
            process.ask("uci", settings.patience, |line| Ok((line.trim() == "uciok").then_some(())))?;
            let options = format!("setoption name Threads value 1\nsetoption name Hash value {HASH_MIB}\nisready");
            process.ask(&options, settings.patience, is_ready)?;
            Ok(Self { settings: settings.clone(), process })
        };
        start().map_err(|fault| Error { program: settings.program.clone(), fault })
    }

    /// The best `lines` moves, or all that there are, best first. The position must have a legal move.
    pub fn analyse(&mut self, position: &Chess, nodes: u32, lines: usize) -> Result<Vec<Line>, Error> {
        let lines = lines.min(position.legal_moves().len());
        assert!(lines > 0, "a search needs a move to find");
        let Settings { program, patience, .. } = &self.settings;
        let fen = Fen::from_position(position, EnPassantMode::Legal);
        let mut search = Search::new(position, lines);
        let reset = format!("setoption name MultiPV value {lines}\nucinewgame\nisready");
        let go = format!("position fen {fen}\ngo nodes {nodes}");
        self.process
            .ask(&reset, *patience, is_ready)
            .and_then(|()| self.process.ask(&go, *patience, |line| search.hear(line)))
            .map_err(|fault| Error { program: program.clone(), fault })
    }
}

fn is_ready(line: &str) -> Result<Option<()>, Fault> {
    Ok((line.trim() == "readyok").then_some(()))
}
