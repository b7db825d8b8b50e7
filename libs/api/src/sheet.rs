//! Spreadsheets: member and pairing lists as people really save them, and tables that are safe to open in one.

mod lists;
mod read;
mod write;

#[cfg(test)]
mod tests;

pub use lists::{ListedMember, ListedPair, MAX_MEMBERS, MAX_PAIRS, Pairings, members, pairings};
pub use read::{Encoding, Faults, List};
pub use write::{CONTENT_TYPE, results, standings, write};

/// A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first.
const FORMULA_STARTS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];
