//! Sending a puzzle file of any size, a part at a time.

use std::{
    io::{IsTerminal, stderr},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use flagfall_api::PuzzleImport;
use flagfall_formats::lines::Lines;
use flagfall_puzzles::Layout;

use super::server::Server;
use crate::output::{count, inert, print};

const PART_BYTES: usize = 2 << 20;
const MAX_ROW_BYTES: usize = 4 << 10;
const MAX_NAMED: usize = 100;

pub async fn import(server: &Server, file: &Path) -> Result<()> {
    let mut lines = Lines::open(file)?;
    let mut line = String::new();
    let mut header = String::new();
    let mut total = PuzzleImport::default();
    let mut named = 0;
    let mut has_more = true;
    while has_more {
        let rows_before = lines.number();
        // The server keeps nothing between parts, so each begins with the header, or else with an empty row.
        let mut part = format!("{header}\n");
        while has_more && part.len() < PART_BYTES {
            has_more = lines.read(&mut line).with_context(|| file.display().to_string())?;
            // What is cut from a row that long is a column that nobody reads, or makes it a bad one.
            let row = line[..line.floor_char_boundary(MAX_ROW_BYTES)].trim_end_matches('\n');
            if matches!(Layout::of_header(row), Some(Ok(_))) {
                header = row.into();
            }
            part += row;
            part.push('\n');
        }
        let query = [("continued", if rows_before > 0 { "true" } else { "false" })];
        let sent = async { anyhow::Ok(server.post_text(&["puzzles"], &query, part).await?.json().await?) };
        let done: PuzzleImport = sent
            .await
            .with_context(|| format!("stopped after row {rows_before}; it is safe to import the file again"))?;
        for fault in done.faults.iter().take(MAX_NAMED - named) {
            eprintln!("Skipped row {}: {}.", rows_before + fault.row - 1, inert(&fault.cause));
            named += 1;
        }
        total.added += done.added;
        total.known += done.known;
        total.skipped += done.skipped;
        if stderr().is_terminal() {
            eprint!("{} rows\r", lines.number());
        }
    }
    let PuzzleImport { added, known, skipped, .. } = total;
    ensure!(added + known > 0, "{} has no puzzle", file.display());
    print(format!("Added {}. Known already: {known}. Skipped: {skipped}.\n", count(added, "puzzle")))
}
