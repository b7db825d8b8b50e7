//! Looking at the database again and again, so that a failover is noticed however the rest of a process waits.

use std::{sync::Arc, time::Duration};

use flagfall_game::Moment;
use futures::{StreamExt, stream::FuturesUnordered};
use tokio::time::{Instant, sleep, timeout};

use super::{
    database::{Backend, Database, on_postgres},
    error::{Result, StoreError},
    format::known_level,
    postgres::{CONNECT_TIMEOUT, Connection, Pool, Standby},
    statement::{NOW, sql},
};

/// How long the primary may take to answer before another is looked for.
const DOUBT_AFTER: Duration = Duration::from_secs(1);
/// An attempt that meets a silent host takes seconds to fail, so the next does not wait for it.
const ATTEMPT_EVERY: Duration = Duration::from_millis(400);
/// How long one commit must be seen waiting for the standby.
const AWAY_AFTER: Duration = Duration::from_millis(1_400);
const SEEK_EVERY: Duration = Duration::from_secs(1);
const SHARD_SILENT_MS: u32 = 1_500;

pub struct Watcher {
    database: Database,
    /// Its own, so that a busy pool does not look like a dead server.
    connection: Option<Connection>,
    /// When the oldest statement that waits for the standby began, and when it was first seen waiting.
    oldest_wait: Option<(i64, Instant)>,
    may_seek_at: Instant,
}

struct Probe {
    connection: Connection,
    asked: Instant,
    now: Moment,
    has_shard: bool,
    has_standby: bool,
    oldest_wait: Option<i64>,
}

#[derive(Debug, Clone, Copy)]
pub struct Reading {
    pub asked: Instant,
    pub now: Moment,
    /// Whether a shard on its ring has a recent heartbeat.
    pub has_shard: bool,
    /// `None` for SQLite.
    pub standby: Option<Standby>,
}

impl Watcher {
    pub fn of(database: &Database) -> Self {
        if let Backend::Postgres { pool, .. } = &*database.0 {
            pool.give_up_a_slot();
        }
        Self { database: database.clone(), connection: None, oldest_wait: None, may_seek_at: Instant::now() }
    }

    pub async fn look(&mut self) -> Result<Reading> {
        let Backend::Postgres { pool, .. } = &*self.database.0 else {
            let asked = Instant::now();
            return Ok(Reading { asked, now: self.database.now().await?, has_shard: true, standby: None });
        };
        let kept = self.connection.take();
        let mut asking = std::pin::pin!(async { probe(kept?).await.ok() });
        let Probe { connection, asked, now, has_shard, has_standby, oldest_wait } =
            match timeout(DOUBT_AFTER, &mut asking).await {
                Ok(Some(answered)) => answered,
                Ok(None) => search(pool).await?,
                Err(_) => tokio::select! { Some(answered) = asking => answered, found = search(pool) => found? },
            };
        let known = self.oldest_wait.filter(|&(began, _)| Some(began) == oldest_wait);
        self.oldest_wait = known.or(oldest_wait.map(|began| (began, Instant::now())));
        let standby = match known {
            _ if !has_standby => Standby::None,
            Some((_, seen)) if asked >= seen + AWAY_AFTER => Standby::Away,
            _ => Standby::Confirming,
        };
        connection.server.note(standby);
        if standby == Standby::Away && asked >= self.may_seek_at {
            self.may_seek_at = asked + SEEK_EVERY;
            let pool = pool.clone();
            let server = connection.server.clone();
            tokio::spawn(async move { pool.primary.seek_successor(&server).await });
        }
        self.connection = Some(connection);
        Ok(Reading { asked, now, has_shard, standby: Some(standby) })
    }
}

/// The outcome of whichever attempt ends first.
async fn search(pool: &Arc<Pool>) -> Result<Probe> {
    let attempt = async |number: u32| {
        sleep(ATTEMPT_EVERY * number).await;
        probe(pool.connect().await?).await
    };
    let count = CONNECT_TIMEOUT.div_duration_f32(ATTEMPT_EVERY).ceil() as u32;
    FuturesUnordered::from_iter((0..count).map(attempt)).next().await.expect("there is an attempt")
}

async fn probe(mut connection: Connection) -> Result<Probe> {
    let asked = Instant::now();
    let select = sql!(
        "SELECT {NOW} AS now, level, has_standby::INT::BIGINT,
             (SELECT COUNT(*) FROM shards WHERE leaving = 0 AND heartbeat_at > {NOW} - {SHARD_SILENT_MS}) AS shards,
             (current_setting('transaction_read_only') = 'on')::INT::BIGINT AS is_read_only,
             (SELECT (EXTRACT(EPOCH FROM MIN(query_start)) * 1000000)::BIGINT FROM pg_stat_activity
              WHERE has_standby AND wait_event = 'SyncRep') AS oldest_wait
         FROM format, (SELECT current_setting('synchronous_standby_names') <> '' AS has_standby) AS setting"
    );
    let row = connection.call(|raw| on_postgres(raw, select)).await?.pop().ok_or(sqlx::Error::RowNotFound)?;
    if row.flag("is_read_only")? {
        connection.server.lost.cancel();
        return Err(StoreError::ReadOnly);
    }
    known_level(row.int("level")?)?;
    let now = row.moment("now")?;
    Ok(Probe {
        connection,
        asked,
        now,
        has_shard: row.flag("shards")?,
        has_standby: row.flag("has_standby")?,
        oldest_wait: row.maybe_int("oldest_wait")?,
    })
}
