//! The public API as types: what clients send, what they get, and every error.
//!
//! Text becomes a type here, once. The browser client's types are generated from [`openapi`], so a change in this
//! crate is a change to a released interface: add freely, rename nothing.

mod account;
mod admin;
mod code;
mod console;
mod error;
mod fair_play;
mod game;
mod groups;
mod json;
mod lists;
mod lobby;
pub mod media;
mod moderation;
mod open_lobby;
pub mod openapi;
mod play;
mod privacy;
mod puzzles;
mod reason;
mod records;
mod sign_in;
mod site;
mod socket;
mod terms;
mod tournament;
mod tournament_requests;
mod tournament_view;

#[cfg(test)]
mod tests;

// These are written in JSON just as the model has them.
pub use flagfall_model::{
    Answer, Cause, ChallengeStatus, ChallengesFrom, ChatText, ClientId, Color, ColorChoice, Complaint, EntryStatus,
    EventSummary, InitialRating, Label, Mode, Name, NewPassword, NoteText, PageText, Reason, Region, Remark, Results,
    SiteKind, SiteSettings, Speed, StaffRole, Status, Tag, TokenScope, Variant, Visibility,
};

pub use account::*;
pub use admin::*;
pub use code::Code;
pub use console::*;
pub use error::{ApiError, Argument, ErrorBody};
pub use fair_play::*;
pub use game::*;
pub use groups::*;
pub use json::{from_json, to_json};
pub use lists::*;
pub use lobby::*;
pub use moderation::*;
pub use open_lobby::*;
pub use play::*;
pub use privacy::*;
pub use puzzles::*;
pub use reason::ErrorReason;
pub use records::*;
pub use sign_in::*;
pub use site::*;
pub use socket::*;
pub use terms::*;
pub use tournament::*;
pub use tournament_requests::*;
pub use tournament_view::TournamentView;

/// The most that a request's body or a socket's message may hold.
pub const MAX_MESSAGE_BYTES: usize = 64 * 1024;
/// How often players and spectators are sent the clock during a long think.
pub const SYNC_EVERY_MS: u32 = 10_000;
