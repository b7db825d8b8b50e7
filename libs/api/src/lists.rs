//! How a member list would be read, so that a person can correct that before importing it.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// What a column of a member list holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum MemberColumn {
    Name,
    FirstName,
    LastName,
    Rating,
    Password,
    Group,
    Ignore,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ListColumn {
    /// Empty if the column has none.
    pub heading: String,
    pub meaning: MemberColumn,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ListPreview {
    pub columns: Vec<ListColumn>,
    /// The first 8, each with a cell for every column.
    pub rows: Vec<Vec<String>>,
    pub row_count: usize,
}
