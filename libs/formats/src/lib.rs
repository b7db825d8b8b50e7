//! Files that people bring and take: PGN and spreadsheets. Only `lines` does I/O.

pub mod fen;
pub mod lines;
pub mod pgn;
pub mod sheet;
pub mod text;
