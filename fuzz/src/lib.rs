//! Feeds damaged input to the parsers that this project wrote. The crate holds only tests: `campaign` is the one
//! fuzzer, and each other module gives it a parser's seeds, its tokens, and what must hold for any input.
//!
//! A fault that it finds gets a small test of its own beside the parser.
#![cfg(test)]

mod campaign;
mod lists;
mod logs;
mod mutation;
mod pgn;
mod puzzles;
mod trf;
