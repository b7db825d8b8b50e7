//! The shapes of Lichess's Board and Bot API, as far as its clients read them.
//!
//! An absent field is left out, because a null crashes those clients.

mod game;
mod lobby;
mod mirror;
mod records;
mod user;

#[cfg(test)]
mod tests;

pub use game::*;
pub use lobby::*;
pub use mirror::Mirror;
pub use records::*;
use serde::Serialize;
pub use user::*;
use utoipa::ToSchema;

pub const NDJSON: &str = "application/x-ndjson";

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessOk)]
pub struct Done {
    pub ok: bool,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessError)]
pub struct Error {
    pub error: String,
}
