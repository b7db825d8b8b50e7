//! What a cell knows of a game besides its log.

use flagfall_game::{ByColor, GameId, PlayerId, Setup, Timing};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GameRow {
    pub setup: Setup,
    pub has_ended: bool,
    /// Its result has been counted, which waits until no failover can lose its log.
    pub is_settled: bool,
    pub rating_changes: Option<ByColor<i32>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StartedGame {
    pub id: GameId,
    pub players: ByColor<PlayerId>,
    pub timing: Timing,
}

impl From<&Setup> for StartedGame {
    fn from(setup: &Setup) -> Self {
        Self { id: setup.id, players: setup.seats.as_ref().map(|seat| seat.player), timing: setup.terms.timing }
    }
}

/// A player whose name may have changed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Renamed {
    pub player: PlayerId,
    pub name: String,
    /// Their chat has been erased too.
    pub is_closed: bool,
}
