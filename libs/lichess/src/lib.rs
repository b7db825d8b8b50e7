//! The shapes of Lichess's Board and Bot API, as its specification has them.
//!
//! An absent field is left out, because a null crashes its clients. Only the specification's own nulls are written.

mod export;
mod game;
mod lobby;
mod mirror;
pub mod openapi;
mod own_game;
mod replies;
mod tournament;
mod user;

#[cfg(test)]
mod tests;

pub use export::*;
pub use game::*;
pub use lobby::*;
pub use mirror::Mirror;
pub use own_game::*;
pub use replies::*;
pub use tournament::*;
pub use user::*;
