//! The flags for a chess engine.

use std::{path::PathBuf, time::Duration};

use clap::{Args, value_parser};
use flagfall_engine::Settings;

#[derive(Args, Clone)]
#[command(next_help_heading = "Engine")]
pub struct Engine {
    /// A UCI engine. A bare name is looked for on the path and in /usr/games
    #[arg(long, env = "FLAGFALL_ENGINE", default_value = "stockfish", value_name = "PROGRAM")]
    engine: PathBuf,
    /// How long the engine may take over one answer
    #[arg(long, env = "FLAGFALL_ENGINE_TIMEOUT_S", default_value_t = 20, value_name = "SECONDS", value_parser = value_parser!(u64).range(1..=3_600))]
    engine_timeout_s: u64,
    /// The engine's priority, from an ordinary 0 to the lowest, 19, at which it gets almost nothing of a busy machine
    #[arg(long, env = "FLAGFALL_ENGINE_NICENESS", default_value_t = 19, value_name = "0-19", value_parser = value_parser!(i32).range(0..=19))]
    engine_niceness: i32,
}

impl Engine {
    pub fn settings(&self) -> Settings {
        Settings {
            program: self.engine.clone(),
            patience: Duration::from_secs(self.engine_timeout_s),
            niceness: self.engine_niceness,
        }
    }
}
