//! Copies of running games' logs, which spare the database most of a takeover's reading.

use async_trait::async_trait;
use flagfall_game::GameId;

use crate::error::Result;

/// Runs of events, in the order in which they were saved. Any may be missing, or there twice.
pub type Snapshot = Vec<Vec<u8>>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SnapshotWrite {
    /// The log from its start, in place of what was there.
    Whole(Vec<u8>),
    /// What one commit has added.
    More(Vec<u8>),
    Delete,
}

#[async_trait]
pub trait Snapshots: Send + Sync {
    /// Gives the games that had no snapshot to add to.
    async fn save(&self, writes: Vec<(GameId, SnapshotWrite)>) -> Result<Vec<GameId>>;

    /// In the order of `games`.
    async fn load(&self, games: &[GameId]) -> Result<Vec<Snapshot>>;
}
