//! All that shards, and those who route to them, need of the database. The simulation has a second one, in memory.

use std::collections::HashMap;

use async_trait::async_trait;
use flagfall_game::{Event, GameId, Moment, Seq};
use flagfall_ring::Partition;

use crate::{
    Append, ChatLine, Claim, GameRow, Heartbeat, Result, RunId, ShardRun, StartedGame, Store, StoreError,
    row::Rows,
    sql::{NOW, sql},
};

/// Each game's events in order, or why they cannot be read. A game with no such events is left out.
pub type Logs = HashMap<GameId, Result<Vec<Event>>>;

/// Any write that fails may have happened.
#[async_trait]
pub trait CellStore: Send + Sync {
    async fn now(&self) -> Result<Moment>;

    /// Every run of a shard that has not been deposed.
    async fn roster(&self) -> Result<Vec<ShardRun>>;

    async fn join(&self, run: &RunId, name: &str, address: &str) -> Result<()>;

    /// Gives the database's time, or [`StoreError::Deposed`].
    async fn heartbeat(&self, run: &RunId, heartbeat: Heartbeat) -> Result<Moment>;

    /// Fences a run off and frees its partitions, unless it has sent a heartbeat since `silent_since`.
    async fn depose(&self, run: &RunId, silent_since: Moment) -> Result<()>;

    /// Takes those of these partitions that are free. Their games must be loaded by a later call than this.
    async fn claim(&self, run: &RunId, partitions: &[Partition]) -> Result<Vec<Claim>>;

    /// All games of these partitions have been credited for their downtime.
    async fn recovered(&self, run: &RunId, partitions: &[Partition]) -> Result<()>;

    async fn release(&self, run: &RunId, partitions: &[Partition], down_since: Moment) -> Result<()>;

    /// The timed games of these partitions that have not ended.
    async fn ticking_games(&self, partitions: &[Partition]) -> Result<Vec<GameId>>;

    /// The games that began since then and have not ended.
    async fn started_since(&self, since: Moment) -> Result<Vec<StartedGame>>;

    /// A game that does not exist is left out.
    async fn games(&self, ids: &[GameId]) -> Result<HashMap<GameId, Result<GameRow>>>;

    /// Each game's events from that `seq` on, packed or not.
    async fn logs(&self, wanted: &[(GameId, Seq)]) -> Result<Logs>;

    /// Each game's lines in order.
    async fn chats(&self, ids: &[GameId]) -> Result<Vec<ChatLine>>;

    /// Writes all of it or nothing, and nothing for a run that has been deposed.
    async fn append(&self, run: &RunId, append: Append) -> Result<()>;
}

#[async_trait]
impl CellStore for Store {
    async fn now(&self) -> Result<Moment> {
        let now = self.db.read(sql!("SELECT {NOW} AS now")).await?.one(|row| row.moment("now"))?;
        now.ok_or(StoreError::Database(sqlx::Error::RowNotFound))
    }

    async fn roster(&self) -> Result<Vec<ShardRun>> {
        self.db.roster().await
    }

    async fn join(&self, run: &RunId, name: &str, address: &str) -> Result<()> {
        self.db.join(run, name, address).await
    }

    async fn heartbeat(&self, run: &RunId, heartbeat: Heartbeat) -> Result<Moment> {
        self.db.heartbeat(run, heartbeat).await
    }

    async fn depose(&self, run: &RunId, silent_since: Moment) -> Result<()> {
        self.db.depose(run, silent_since).await
    }

    async fn claim(&self, run: &RunId, partitions: &[Partition]) -> Result<Vec<Claim>> {
        self.db.claim(run, partitions).await
    }

    async fn recovered(&self, run: &RunId, partitions: &[Partition]) -> Result<()> {
        self.db.recovered(run, partitions).await
    }

    async fn release(&self, run: &RunId, partitions: &[Partition], down_since: Moment) -> Result<()> {
        self.db.release(run, partitions, down_since).await
    }

    async fn ticking_games(&self, partitions: &[Partition]) -> Result<Vec<GameId>> {
        self.db.ticking_games(partitions).await
    }

    async fn started_since(&self, since: Moment) -> Result<Vec<StartedGame>> {
        self.db.started_since(since).await
    }

    async fn games(&self, ids: &[GameId]) -> Result<HashMap<GameId, Result<GameRow>>> {
        self.db.games(ids).await
    }

    async fn logs(&self, wanted: &[(GameId, Seq)]) -> Result<Logs> {
        self.db.logs(wanted).await
    }

    async fn chats(&self, ids: &[GameId]) -> Result<Vec<ChatLine>> {
        self.db.chats(ids).await
    }

    async fn append(&self, run: &RunId, append: Append) -> Result<()> {
        self.db.append(run, append).await
    }
}
