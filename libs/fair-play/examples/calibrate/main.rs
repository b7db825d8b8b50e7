//! Fits the model to the odd-numbered games of a PGN file, and measures it on the even-numbered ones. All of them are
//! taken to be honest. `docs/fair-play.md` has the commands and their results.

mod cached;
mod cheats;
mod fit;
mod rates;
mod sample;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};
use flagfall_fair_play::Player;

use self::{cached::Cached, cheats::Cheat, sample::Half};

#[derive(Parser)]
struct Flags {
    /// Games with WhiteElo and BlackElo
    file: PathBuf,
    #[arg(long, env = "FLAGFALL_ENGINE", default_value = "stockfish")]
    engine: PathBuf,
    /// Keeps the engines' answers for the next run. Delete it when an engine changes
    #[arg(long, default_value = "target/fair-play-searches")]
    cache: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print a new model.json
    Fit,
    /// How many honest players are flagged
    Honest {
        /// Take so many points off each rating
        #[arg(long, default_value_t = 0)]
        underrated: u32,
    },
    /// How many are flagged who play every move by engine, from a real opening against a weak engine
    Every(Cheat),
    /// How many are flagged when an engine's move replaces every third move of a real game
    Third(Cheat),
}

fn main() -> Result<()> {
    let Flags { file, engine, cache, command } = Flags::parse();
    let mut ours = Cached::open(&engine, &cache)?;
    let games = sample::read(&file, if matches!(command, Command::Fit) { Half::Fitted } else { Half::Measured })?;
    match command {
        Command::Fit => {
            println!("{}", serde_json::to_string_pretty(&fit::fit(&sample::sides(&games, &mut ours, |_| Ok(()))?)?)?);
            Ok(())
        }
        Command::Honest { underrated } => {
            let mut sides = sample::sides(&games, &mut ours, |_| Ok(()))?;
            for Player { rating, .. } in sides.iter_mut().map(|side| &mut side.player) {
                *rating = rating.saturating_sub(underrated);
            }
            rates::of_sides(&sides)
        }
        Command::Every(cheat) => {
            let played = cheat.every_move(&games, &mut ours, &mut Cached::open(&cheat.engine, &cache)?)?;
            rates::of_games_by_anyone(&played, &Vec::from_iter(games.iter().flat_map(|game| game.players)))
        }
        Command::Third(cheat) => {
            rates::of_sides(&cheat.every_third(&games, &mut ours, &mut Cached::open(&cheat.engine, &cache)?)?)
        }
    }
}
