//! Spreadsheets: member and pairing lists as people really save them, and tables that are safe to open in one.

mod cells;
mod columns;
mod faults;
mod header;
mod headings;
mod members;
mod notes;
mod pairings;
mod rows;
mod table;
pub mod tournament;
mod workbook;
mod write;

#[cfg(test)]
mod tests;

pub use columns::Columns;
pub use faults::Faults;
pub use members::{ListedMember, MAX_MEMBERS, members, preview};
pub use pairings::{ListedPair, MAX_PAIRS, Pairings, pairings};
pub use table::List;
pub use write::{results, standings, write, write_rows};

pub use crate::text::Encoding;
