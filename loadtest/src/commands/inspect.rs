//! `inspect`: shows how a PGN file is read.

use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use flagfall_formats::lines::Lines;
use flagfall_formats::pgn::Reader;

pub fn inspect(file: &Path) -> Result<bool> {
    let mut reader = Reader::new(Lines::open(file)?);
    let mut has_games = false;
    let mut all_readable = true;
    while let Some(game) = reader.next_game().with_context(|| file.display().to_string())? {
        has_games = true;
        match game.main_line() {
            Ok(line) => match writeln!(std::io::stdout(), "{}\t{}", line.plies(), line.final_fen()) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => break, // As into `head`.
                written => written?,
            },
            Err(error) => {
                eprintln!("{}: {error:#}", file.display());
                all_readable = false;
            }
        }
    }
    ensure!(has_games, "{} has no game", file.display());
    Ok(all_readable)
}
