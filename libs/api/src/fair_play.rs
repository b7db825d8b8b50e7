//! Evidence of unfair play, for a moderator or an arbiter. None of it is a verdict.

use flagfall_model::CaseKind;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Color, Status};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct CaseList {
    /// The open ones, the latest first.
    pub cases: Vec<Case>,
    /// How many games wait for an analyst.
    pub waiting_games: usize,
    /// Whether one is running.
    pub has_analyst: bool,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Case {
    pub name: String,
    pub kind: CaseKind,
    pub opened_at_ms: i64,
}

/// Scores count standard deviations of honest play, and higher is more suspect. Shares are from 0 to 1.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Assessment {
    pub games: u32,
    /// Those that counted: not book, forced or in a decided position.
    pub moves: u32,
    pub score: f64,
    /// Of so high a score in honest play, and at least one in a million. Null if there are not enough games.
    #[schema(required)]
    pub chance: Option<f64>,
    pub flagged: bool,
    /// The share of moves that were the engine's choice, and what their rating predicts.
    pub agreement: f64,
    pub expected_agreement: f64,
    /// The share of a point that a move gave away, likewise.
    pub loss: f64,
    pub expected_loss: f64,
    /// By how much less than usual their think times follow the difficulty. Null without clocks.
    #[schema(required)]
    pub timing_score: Option<f64>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Evidence {
    pub name: String,
    /// Over all of `games`.
    pub assessment: Assessment,
    /// Up to 30 that have been analysed, the latest first.
    pub games: Vec<AnalysedGame>,
    /// How many more of theirs wait for an analyst.
    pub waiting_games: usize,
    /// These two are for moderators only.
    pub cases: Vec<Case>,
    pub incidents: Vec<Incident>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct AnalysedGame {
    pub game_id: String,
    pub created_at_ms: i64,
    pub color: Color,
    pub rating: i32,
    pub opponent: String,
    pub status: Status,
    /// Of this game alone, which says little.
    pub assessment: Assessment,
    /// The player's own.
    pub moves: Vec<AnalysedMove>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct AnalysedMove {
    /// Counted from 1.
    pub ply: usize,
    /// Null for a premove, and without a clock.
    #[schema(required)]
    pub think_ms: Option<u32>,
    /// Whether their page said that it had lost the focus during this turn.
    pub lost_focus: bool,
    /// Null unless the move counted.
    #[schema(required)]
    pub choice: Option<MoveChoice>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct MoveChoice {
    /// It was the engine's.
    pub best: bool,
    pub loss: f64,
    /// The chance that an honest player of their rating misses the engine's move.
    pub difficulty: f64,
}

/// A game of the last week that speaks for a case of this kind.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Incident {
    pub kind: CaseKind,
    pub game_id: String,
    pub at_ms: i64,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct EventEvidence {
    /// Those with an analysed game, the most suspect first. At most 200.
    pub players: Vec<AssessedPlayer>,
    pub waiting_games: usize,
    pub has_analyst: bool,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct AssessedPlayer {
    pub name: String,
    pub assessment: Assessment,
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct FocusLoss {
    /// The ply that was the player's to make, counted from 1.
    pub ply: u16,
}
