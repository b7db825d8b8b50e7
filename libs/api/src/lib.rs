//! The public API as types: what clients send, what they get, and every error.
//!
//! Text becomes a type here, once. The browser client's types are generated from [`openapi`], so a change in this
//! crate is a change to a released interface: add freely, rename nothing.

mod account;
mod admin;
mod error;
mod game;
pub mod lichess;
mod lobby;
mod moderation;
pub mod openapi;
pub mod pgn;
mod play;
mod records;
pub mod sheet;
mod socket;
mod text;
mod visibility;
mod words;

#[cfg(test)]
mod tests;

pub use account::*;
pub use admin::*;
pub use error::{ApiError, Code, ErrorBody, from_json};
pub use game::*;
pub use lobby::*;
pub use moderation::*;
pub use play::*;
pub use records::*;
pub use socket::*;
pub use text::*;
pub use visibility::{Record, Viewer, VisibleGame, is_public};
pub use words::*;

/// The most that a request's body or a socket's message may hold.
pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;
/// How often players and spectators are sent the clock during a long think.
pub const SYNC_EVERY_MS: u32 = 10_000;
