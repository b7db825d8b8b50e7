//! Puzzles: finding them in games, their rows in a file, and judging an attempt. It does no I/O: the engine's answers
//! are handed in.

mod mine;
mod motifs;
mod puzzle;
mod row;
#[cfg(test)]
mod tests;
mod theme;

pub use self::{
    mine::{Mined, mine},
    puzzle::Puzzle,
    row::{HEADER, Layout, starter},
    theme::{Theme, Themes},
};
