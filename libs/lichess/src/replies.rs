//! The replies that any route may give.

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

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessError)]
pub struct Error {
    pub error: String,
}
