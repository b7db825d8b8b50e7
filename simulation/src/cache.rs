//! Snapshots in memory, which can be put back as they once were.

use std::collections::BTreeMap;

use async_trait::async_trait;
use flagfall_cache::{Result, Snapshot, SnapshotWrite, Snapshots};
use flagfall_game::GameId;
use parking_lot::Mutex;

#[derive(Default)]
pub struct Cache(pub Mutex<BTreeMap<GameId, Snapshot>>);

#[async_trait]
impl Snapshots for Cache {
    async fn save(&self, writes: Vec<(GameId, SnapshotWrite)>) -> Result<Vec<GameId>> {
        let mut kept = self.0.lock();
        let mut missing = Vec::new();
        for (game, write) in writes {
            match (write, kept.get_mut(&game)) {
                (SnapshotWrite::Whole(run), _) => drop(kept.insert(game, vec![run])),
                (SnapshotWrite::More(run), Some(snapshot)) => snapshot.push(run),
                (SnapshotWrite::More(_), None) => missing.push(game),
                (SnapshotWrite::Delete, _) => drop(kept.remove(&game)),
            }
        }
        Ok(missing)
    }

    async fn load(&self, games: &[GameId]) -> Result<Vec<Snapshot>> {
        let kept = self.0.lock();
        Ok(games.iter().map(|game| kept.get(game).cloned().unwrap_or_default()).collect())
    }
}
