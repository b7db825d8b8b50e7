//! Which run of which shard owns each partition. Safety rests on these rows alone.

use flagfall_game::Moment;
use flagfall_ring::Partition;

use crate::{
    Result, StoreError,
    row::Rows,
    sql::{Database, NOW, Value, sql},
};

const LOCK_NOT_AVAILABLE: &str = "55P03";
const FOREIGN_KEY_VIOLATION: &str = "23503";

/// One run of a process. A shard that rejoins starts a new one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunId(pub String);

impl RunId {
    pub fn from_entropy(entropy: u64) -> Self {
        Self(format!("{entropy:016x}"))
    }

    /// What its appending connection is called in `pg_stat_activity`.
    pub(crate) fn application_name(&self) -> String {
        format!("flagfall-append-{}", self.0)
    }
}

impl From<&RunId> for Value {
    fn from(run: &RunId) -> Self {
        run.0.as_str().into()
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ShardRun {
    pub run: RunId,
    pub name: String,
    pub address: String,
    /// It is handing its partitions over, and is no longer on the ring.
    pub leaving: bool,
    pub heartbeat_at: Moment,
}

#[derive(Debug, Clone, Copy)]
pub struct Heartbeat {
    pub leaving: bool,
    /// If this run dies, its games are credited from here.
    pub served_until: Moment,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Claim {
    pub partition: Partition,
    /// `None` if it has never had an owner.
    pub down_since: Option<Moment>,
}

pub(crate) fn partition_list(partitions: &[Partition]) -> Value {
    Value::Ints(partitions.iter().map(|partition| partition.0.into()).collect())
}

impl Database {
    pub(crate) async fn roster(&self) -> Result<Vec<ShardRun>> {
        self.read(sql!("SELECT * FROM shards ORDER BY name")).await?.all(|row| {
            Ok(ShardRun {
                run: RunId(row.get("id")?),
                name: row.get("name")?,
                address: row.get("address")?,
                leaving: row.flag("leaving")?,
                heartbeat_at: row.moment("heartbeat_at")?,
            })
        })
    }

    pub(crate) async fn join(&self, run: &RunId, name: &str, address: &str) -> Result<()> {
        let insert = sql!(
            "INSERT INTO shards (id, name, address, leaving, heartbeat_at, served_until)
             VALUES (?, ?, ?, 0, {NOW}, {NOW})",
            run,
            name,
            address
        );
        self.write(insert).await.map(drop)
    }

    pub(crate) async fn heartbeat(&self, run: &RunId, heartbeat: Heartbeat) -> Result<Moment> {
        let update = sql!(
            "UPDATE shards SET heartbeat_at = {NOW}, leaving = ?, served_until = ? WHERE id = ? RETURNING heartbeat_at",
            heartbeat.leaving,
            heartbeat.served_until,
            run
        );
        self.write(update).await?.one(|row| row.moment("heartbeat_at"))?.ok_or(StoreError::Deposed)
    }

    pub(crate) async fn depose(&self, run: &RunId, silent_since: Moment) -> Result<()> {
        if let Database::Sqlite { .. } = self {
            let mut transaction = self.begin().await?;
            let note = sql!(
                "UPDATE partitions SET down_since = COALESCE(down_since, shards.served_until)
                 FROM shards WHERE owner = shards.id AND shards.id = ? AND heartbeat_at <= ?",
                run,
                silent_since
            );
            transaction.run(note).await?;
            transaction.run(sql!("DELETE FROM shards WHERE id = ? AND heartbeat_at <= ?", run, silent_since)).await?;
            return transaction.commit().await;
        }
        // One statement, so that a deposer that freezes holds no lock. Its short lock timeout ends with it.
        let delete = || {
            sql!(
                "WITH gone AS (
                     DELETE FROM shards
                     WHERE id = ? AND heartbeat_at <= ? AND set_config('lock_timeout', '300ms', true) <> ''
                     RETURNING id, served_until)
                 UPDATE partitions SET owner = NULL, down_since = COALESCE(down_since, gone.served_until)
                 FROM gone WHERE owner = gone.id",
                run,
                silent_since
            )
        };
        match self.write(delete()).await {
            Err(error) if error.has_code(LOCK_NOT_AVAILABLE) => {
                // A client that froze in the middle of an append still holds the fence's lock.
                let terminate = sql!(
                    "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = ?",
                    run.application_name()
                );
                self.write(terminate).await?;
                self.write(delete()).await.map(drop)
            }
            other => other.map(drop),
        }
    }

    pub(crate) async fn claim(&self, run: &RunId, partitions: &[Partition]) -> Result<Vec<Claim>> {
        // After the database's clock has been set back, a downtime could seem to begin later than the next one.
        let update = sql!(
            "UPDATE partitions SET owner = ?, down_since = CASE WHEN down_since > {NOW} THEN {NOW} ELSE down_since END
             WHERE id IN (SELECT id FROM partitions WHERE owner IS NULL AND id IN ? FOR UPDATE SKIP LOCKED)
             RETURNING id, down_since",
            run,
            partition_list(partitions)
        );
        match self.write(update).await {
            Err(error) if error.has_code(FOREIGN_KEY_VIOLATION) => Err(StoreError::Deposed),
            claimed => claimed?.all(|row| {
                Ok(Claim { partition: Partition(row.int("id")?), down_since: row.maybe_int("down_since")?.map(Moment) })
            }),
        }
    }

    pub(crate) async fn recovered(&self, run: &RunId, partitions: &[Partition]) -> Result<()> {
        let update = sql!(
            "UPDATE partitions SET down_since = NULL WHERE owner = ? AND id IN ?",
            run,
            partition_list(partitions)
        );
        self.write(update).await.map(drop)
    }

    pub(crate) async fn release(&self, run: &RunId, partitions: &[Partition], down_since: Moment) -> Result<()> {
        let update = sql!(
            "UPDATE partitions SET owner = NULL, down_since = COALESCE(down_since, ?) WHERE owner = ? AND id IN ?",
            down_since,
            run,
            partition_list(partitions)
        );
        self.write(update).await.map(drop)
    }
}
