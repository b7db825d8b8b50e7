//! Which run of which shard owns each partition. Safety rests on these rows alone.

use flagfall_game::Moment;
use flagfall_ring::Partition;

use super::identity;
use crate::sql::{Database, NOW, Result, Rows, RunId, StoreError, Value, sql};

const LOCK_NOT_AVAILABLE: &str = "55P03";
const FOREIGN_KEY_VIOLATION: &str = "23503";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ShardRun {
    pub run: RunId,
    pub name: String,
    pub address: String,
    /// It is handing its partitions over, and is no longer on the ring.
    pub leaving: bool,
    pub heartbeat_at: Moment,
    /// When a gateway last said that it cannot reach a shard of this name.
    pub complained_of_at: Option<Moment>,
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

pub(crate) async fn roster(db: &Database) -> Result<Vec<ShardRun>> {
    let select = sql!(
        "SELECT id, name, address, leaving, heartbeat_at, at FROM shards LEFT JOIN complaints ON shard = name
         ORDER BY name"
    );
    db.read(select).await?.all(|row| {
        Ok(ShardRun {
            run: RunId(row.get("id")?),
            name: row.get("name")?,
            address: row.get("address")?,
            leaving: row.flag("leaving")?,
            heartbeat_at: row.moment("heartbeat_at")?,
            complained_of_at: row.maybe_int("at")?.map(Moment),
        })
    })
}

pub(crate) async fn complain(db: &Database, shard: &str) -> Result<()> {
    let upsert = sql!(
        "INSERT INTO complaints (shard, at) VALUES (?, {NOW}) ON CONFLICT (shard) DO UPDATE SET at = excluded.at",
        shard
    );
    db.write(upsert).await?;
    db.write(sql!("DELETE FROM complaints WHERE shard NOT IN (SELECT name FROM shards)")).await.map(drop)
}

pub(crate) async fn join(db: &Database, run: &RunId, name: &str, address: &str) -> Result<()> {
    let insert = sql!(
        "INSERT INTO shards (id, name, address, leaving, heartbeat_at, served_until)
         SELECT ?, ?, ?, 0, {NOW}, {NOW} WHERE COALESCE((SELECT removed FROM cell_identity FOR UPDATE), 0) = 0
         RETURNING id",
        run,
        name,
        address
    );
    if db.write(insert).await?.is_empty() { Err(identity::removed()) } else { Ok(()) }
}

pub(crate) async fn heartbeat(db: &Database, run: &RunId, heartbeat: Heartbeat) -> Result<Moment> {
    let update = sql!(
        "UPDATE shards SET heartbeat_at = {NOW}, leaving = ?, served_until = ? WHERE id = ? RETURNING heartbeat_at",
        heartbeat.leaving,
        heartbeat.served_until,
        run
    );
    db.write(update).await?.one(|row| row.moment("heartbeat_at"))?.ok_or(StoreError::Deposed)
}

pub(crate) async fn depose(db: &Database, run: &RunId, silent_since: Moment) -> Result<()> {
    if !db.is_postgres() {
        let mut transaction = db.begin().await?;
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
    match db.write(delete()).await {
        Err(error) if error.has_code(LOCK_NOT_AVAILABLE) => {
            // A client that froze in the middle of an append still holds the fence's lock. So does a commit that waits
            // for the standby, which must be left to wait: ending it would make it visible.
            let terminate = sql!(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity
                 WHERE application_name = ? AND wait_event IS DISTINCT FROM 'SyncRep'",
                run.application_name()
            );
            db.write(terminate).await?;
            db.write(delete()).await.map(drop)
        }
        other => other.map(drop),
    }
}

pub(crate) async fn claim(db: &Database, run: &RunId, partitions: &[Partition]) -> Result<Vec<Claim>> {
    // After the database's clock has been set back, a downtime could seem to begin later than the next one.
    let update = sql!(
        "UPDATE partitions SET owner = ?, down_since = CASE WHEN down_since > {NOW} THEN {NOW} ELSE down_since END
             WHERE id IN (SELECT id FROM partitions WHERE owner IS NULL AND id IN ? FOR UPDATE SKIP LOCKED)
             RETURNING id, down_since",
        run,
        Value::partitions(partitions)
    );
    match db.write(update).await {
        Err(error) if error.has_code(FOREIGN_KEY_VIOLATION) => Err(StoreError::Deposed),
        claimed => claimed?.all(|row| {
            Ok(Claim { partition: Partition(row.int("id")?), down_since: row.maybe_int("down_since")?.map(Moment) })
        }),
    }
}

pub(crate) async fn recovered(db: &Database, run: &RunId, partitions: &[Partition]) -> Result<()> {
    let update =
        sql!("UPDATE partitions SET down_since = NULL WHERE owner = ? AND id IN ?", run, Value::partitions(partitions));
    db.write(update).await.map(drop)
}

pub(crate) async fn release(db: &Database, run: &RunId, partitions: &[Partition], down_since: Moment) -> Result<()> {
    let update = sql!(
        "UPDATE partitions SET owner = NULL, down_since = COALESCE(down_since, ?) WHERE owner = ? AND id IN ?",
        down_since,
        run,
        Value::partitions(partitions)
    );
    db.write(update).await.map(drop)
}
