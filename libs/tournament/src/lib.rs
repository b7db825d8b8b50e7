//! Tournaments by FIDE's rules: Swiss pairing, standings, and the report file. Nothing here does I/O.

pub mod baku;
pub mod dutch;
mod event;
mod matching;
mod points;
pub mod standings;
pub mod trf;

#[cfg(test)]
mod chart;

pub use event::{Colour, Event, Forbidden, MAX_PLAYERS, MAX_ROUNDS, Outcome, Player, Start, System};
pub use points::Points;
