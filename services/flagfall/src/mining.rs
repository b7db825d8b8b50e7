//! `flagfall mine-puzzles`: the analyst's miner, on a PGN file.

use std::{collections::HashSet, path::PathBuf};

use anyhow::{Context, Result};
use clap::Args;
use flagfall_engine::Engine;
use flagfall_formats::{lines::Lines, pgn::Reader};
use flagfall_puzzles::{HEADER, mine};

use crate::{flags, output};

#[derive(Args)]
#[command(after_help = "`flagfall admin import-puzzles` adds what it prints to a site.")]
pub struct Mining {
    /// Games of standard chess, as PGN or .pgn.zst
    file: PathBuf,
    /// Stop after so many puzzles
    #[arg(long, value_name = "COUNT")]
    limit: Option<usize>,
    #[command(flatten)]
    engine: flags::Engine,
}

pub fn run(flags: &Mining) -> Result<()> {
    let mut reader = Reader::new(Lines::open(&flags.file)?);
    let mut engine = Engine::start(&flags.engine.settings())?;
    let mut seen = HashSet::new();
    output::print(format!("{HEADER}\n"))?;
    while let Some(written) = reader.next_game().with_context(|| flags.file.display().to_string())? {
        let line = match written.main_line() {
            Ok(line) => line,
            Err(error) => {
                eprintln!("Skipped {}", output::inert(&format!("{error:#}")));
                continue;
            }
        };
        let moves = Vec::from_iter(line.playable().map(|(played, _)| played));
        let found = mine(&line.start, &moves, |position, nodes, lines| engine.analyse(position, nodes, lines));
        for puzzle in found.with_context(|| written.place())?.into_iter().map(|mined| mined.puzzle) {
            if seen.insert(puzzle.id.clone()) {
                output::print(puzzle.to_row() + "\n")?;
            }
            if flags.limit.is_some_and(|limit| seen.len() >= limit) {
                return Ok(());
            }
        }
    }
    Ok(())
}
