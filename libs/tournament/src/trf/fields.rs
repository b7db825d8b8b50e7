//! The numbers in a record. An error is a cause, to which the caller adds the line.

use crate::{MAX_ROUNDS, Points, Start};

/// A record, for reading by column.
pub struct Columns(pub Vec<char>);

impl Columns {
    pub fn of(record: &str) -> Self {
        Self(record.chars().collect())
    }

    /// Columns count from 1, as in the standard. Padding is dropped, and so are columns past the end.
    pub fn get(&self, first: usize, last: usize) -> String {
        String::from_iter(self.0.iter().take(last).skip(first - 1)).trim().into()
    }

    /// Like `get`, but refuses a value that runs over either edge, since only part of it would be read.
    pub fn field(&self, first: usize, last: usize) -> Result<String, String> {
        let field = self.get(first, last);
        if field == self.get(first - 1, last + 1) {
            return Ok(field);
        }
        Err(format!("{} does not keep to the columns {first} to {last}", quoted(&self.get(first - 1, last + 1))))
    }
}

/// Text as a message may repeat it.
pub fn quoted(text: &str) -> String {
    format!("{:?}", String::from_iter(text.chars().take(40)))
}

pub fn start(text: &str) -> Result<Start, String> {
    let start = text.parse().ok().filter(|start| (1..=9999).contains(start));
    start.ok_or_else(|| format!("{} is no start number from 1 to 9999", quoted(text)))
}

pub fn round(text: &str) -> Result<usize, String> {
    let round = text.parse().ok().filter(|round| (1..=MAX_ROUNDS).contains(round));
    round.ok_or_else(|| format!("{} is no round from 1 to {MAX_ROUNDS}", quoted(text)))
}

pub fn points(text: &str) -> Result<Points, String> {
    let halves = text.replace(',', ".").parse::<f64>().ok().map(|points| 2.0 * points);
    let halves = halves.filter(|halves| (0.0..200.0).contains(halves) && halves.fract() == 0.0);
    let points = halves.map(|halves| Points { halves: halves as u32 });
    points.ok_or_else(|| format!("{} is no number of whole or half points below 100", quoted(text)))
}

pub fn is_blank_or_zero(text: &str) -> bool {
    text.chars().all(|c| c == '0')
}
