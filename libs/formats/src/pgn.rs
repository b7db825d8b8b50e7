//! PGN: written in the export format, and read as people and programs save it.

mod game;
mod lexer;
mod notation;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub(crate) use self::write::boards;
pub use self::{
    game::{MainLine, WrittenGame},
    notation::Outcome,
    read::Reader,
    write::{Parts, result, write, write_event, write_in_round, write_parts},
};
