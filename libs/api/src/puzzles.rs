//! Puzzles, and a player's record at them.

use flagfall_puzzles::Theme;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Debug, Serialize, ToSchema)]
pub struct Puzzle {
    pub id: String,
    /// Before the opponent's move.
    pub fen: String,
    /// As UCI: the opponent's move, and then the solution. Where that mates, any mate will do.
    pub moves: Vec<String>,
    pub rating: i32,
    pub plays: u32,
    pub themes: Vec<Theme>,
    /// If it is from one of the site's games.
    #[schema(required)]
    pub source: Option<PuzzleSource>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct PuzzleSource {
    pub game_id: String,
    /// How many plies had been played at `fen`.
    pub plies: u32,
    pub white: String,
    pub black: String,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct PuzzleBatch {
    /// The nearest to the rating first. Those that the player has tried come only once there is no other.
    pub puzzles: Vec<Puzzle>,
    /// Null for a visitor.
    #[schema(required)]
    pub record: Option<PuzzleRecord>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct PuzzleRecord {
    pub rating: i32,
    pub provisional: bool,
    pub attempts: u32,
    /// How many in a row have been solved at the first attempt.
    pub streak: u32,
    pub best_streak: u32,
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct PuzzleAttempt {
    /// The player's own moves as UCI, up to their first wrong one. None gives up.
    pub moves: Vec<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct PuzzleResult {
    pub solved: bool,
    /// Null unless this was their first attempt at it. So an attempt is safe to send again.
    #[schema(required)]
    pub rating_change: Option<i32>,
    pub record: PuzzleRecord,
}

#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct PuzzleImport {
    pub added: usize,
    /// Those whose id the site had already, and which it has left as they were.
    pub known: usize,
    pub skipped: usize,
    /// The first 100 of those.
    pub faults: Vec<SkippedRow>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct SkippedRow {
    pub row: u64,
    pub cause: String,
}
