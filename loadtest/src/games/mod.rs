//! The games to play: read from PGN or a traffic file, or made up from a seed. Nothing here talks to a server.

mod board;
pub mod generate;
mod pgn;
mod script;
pub mod source;
pub mod traffic;

pub use script::{Ending, Script, TimeControl};
