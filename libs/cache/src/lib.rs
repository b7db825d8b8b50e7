//! What is quick to have and safe to lose: snapshots, notices between processes, leaderboards and viewer counts.
//!
//! Nothing here is the truth. Every caller must work, if more slowly, when a call fails or its answer is stale.

pub mod board;
mod error;
mod memory;
mod notice;
mod remote;
mod snapshots;

use std::time::Duration;

use async_trait::async_trait;
pub use error::{CacheError, Result};
use flagfall_game::{GameId, Moment, PlayerId};
use futures::{future::BoxFuture, stream::BoxStream};
pub use memory::MemoryCache;
pub use notice::Notice;
pub use remote::RedisCache;
pub use snapshots::{Snapshot, SnapshotWrite, Snapshots};

/// A fanout process reports its viewers more often than this.
const VIEWERS_LIFE: Duration = Duration::from_secs(10);

/// The leaderboards that one player is on, each with their score.
pub type Scores = Vec<(String, i32)>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    /// From 1. Equal scores share a rank.
    pub rank: u64,
    pub player: PlayerId,
    pub score: i32,
}

#[async_trait]
pub trait Cache: Send + Sync {
    async fn announce(&self, notices: &[Notice]) -> Result<()>;

    /// From about now on, at least the notices for everyone and for the players who are listened for. It goes on after
    /// an outage, without those that it missed. A process has one.
    fn notices(&self) -> BoxStream<'static, Vec<Notice>>;

    /// It counts at once, and the future says when it has taken effect. Each call needs its own stop.
    fn listen_for(&self, player: PlayerId) -> BoxFuture<'static, ()>;

    fn stop_listening_for(&self, player: PlayerId);

    /// Puts each player on exactly these boards.
    async fn rank(&self, players: &[(PlayerId, Scores)]) -> Result<()>;

    /// Up to when the boards are complete. `None` if they have been lost, or never built.
    async fn ranked_until(&self) -> Result<Option<Moment>>;

    /// Starts a round of ranking, and gives its token.
    async fn begin_ranking(&self) -> Result<i64>;

    /// Marks the boards complete, unless the cache has been emptied since that round began.
    async fn finish_ranking(&self, round: i64, until: Moment) -> Result<()>;

    async fn top(&self, board: &str, limit: usize) -> Result<Vec<Place>>;

    async fn place(&self, board: &str, player: PlayerId) -> Result<Option<Place>>;

    /// Records one fanout process's viewers of each game, and gives the totals over all processes.
    async fn report_viewers(&self, process: &str, viewers: &[(GameId, u32)]) -> Result<Vec<u32>>;

    async fn viewers(&self, games: &[GameId]) -> Result<Vec<u32>>;
}

/// Ranks players who come best first.
fn places(best_first: impl IntoIterator<Item = (PlayerId, i32)>) -> Vec<Place> {
    let mut places = Vec::<Place>::new();
    for ((player, score), position) in best_first.into_iter().zip(1..) {
        let rank = places.last().filter(|last| last.score == score).map_or(position, |last| last.rank);
        places.push(Place { rank, player, score });
    }
    places
}
