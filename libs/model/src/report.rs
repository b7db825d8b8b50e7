//! A player's report of their opponent, and the site's own.

use flagfall_game::{Color, GameId, Moment};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    pub game: GameId,
    /// The side that reports the other.
    pub by: Color,
    pub reason: Complaint,
    pub text: Option<String>,
    pub at: Moment,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Complaint {
    Cheating,
    Abuse,
    Stalling,
    Other,
}

/// Why the site asks a moderator to look at a player.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum CaseKind {
    /// Their moves are too like an engine's for their rating.
    Engine,
    /// They keep losing rated games quickly to one account.
    QuickLosses,
    /// Their socket answers pings more slowly than moves.
    FakedLag,
}
