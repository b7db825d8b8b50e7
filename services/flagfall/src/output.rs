//! Tables and text for a terminal.

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use flagfall_formats::sheet;
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy)]
pub struct Style {
    pub is_csv: bool,
}

impl Style {
    pub fn table<const N: usize>(self, header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Result<()> {
        print(if self.is_csv { sheet::write(header, rows) } else { aligned(header, rows) })
    }
}

pub fn aligned<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows = [header.map(String::from)].into_iter().chain(rows);
    let rows = Vec::from_iter(rows.map(|row| row.map(|cell| inert(&cell))));
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())));
        format!("{}\n", String::from_iter(cells).trim_end())
    };
    rows.iter().map(line).collect()
}

/// Players' text can neither start a line of its own nor turn the line around.
pub fn inert(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}'), " ")
}

/// A reader such as `head` may stop early, and that is no failure.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    match std::io::stdout().write_all(text.as_ref()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("the server has answered, but the answer cannot be written"),
    }
}

pub fn time(ms: i64) -> String {
    jiff::Timestamp::from_millisecond(ms).unwrap_or_default().strftime("%F %H:%M UTC").to_string()
}

/// As in "1 game" and "2 games".
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn note_ignored(columns: &[String]) {
    if !columns.is_empty() {
        eprintln!("These columns were ignored: {}.", inert(&columns.join(", ")));
    }
}
