//! The small replies.

use serde::Serialize;
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessOk)]
pub struct Done {
    pub ok: bool,
}

impl Done {
    pub const OK: Self = Self { ok: true };
}

/// A correspondence seek, which is a public challenge, or the game that it has found.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessSeek)]
pub struct Seek {
    pub id: String,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessError)]
pub struct Error {
    pub error: String,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessChat)]
pub struct Chat(pub Vec<Said>);

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessSaid)]
pub struct Said {
    pub user: String,
    pub text: String,
}
