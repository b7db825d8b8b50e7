//! Which gateways, matchmakers and analysts are alive, and which players have a socket.

use flagfall_game::{Moment, PlayerId};

use super::{
    handle::Directory,
    listings,
    queue::{AFTER_REQUEST_MS, AFTER_SOCKET_MS, WAITING},
};
use crate::sql::{MAX_ROWS, NOW, Result, Rows, RunId, Transaction, Value, sql, values};

/// A process that has sent no heartbeat for this long is taken to be dead.
const SILENT_MS: u32 = 4_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Gateway,
    Matchmaker,
    Analyst,
}

/// The latest sign of a player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Request(Moment),
    /// Their last socket on one gateway closed.
    Departure(Moment),
}

/// What one gateway has seen since it last reported.
#[derive(Debug, Default)]
pub struct PresenceChanges {
    pub arrived: Vec<PlayerId>,
    pub departed: Vec<PlayerId>,
    pub activities: Vec<(PlayerId, Activity)>,
}

/// Sets when these players' entries and listings expire. Gateways report in any order, so the latest sign wins.
async fn note_activities(transaction: &mut Transaction, activities: &[(PlayerId, Activity)]) -> Result<()> {
    for some in activities.chunks(MAX_ROWS) {
        let rows = some.iter().map(|&(player, activity)| match activity {
            Activity::Request(at) => values![player, at, at + AFTER_REQUEST_MS],
            Activity::Departure(at) => values![player, at, at + AFTER_SOCKET_MS],
        });
        let signs = Value::rows(rows);
        let players = Value::list(some.iter().map(|(player, _)| player));
        let update = sql!(
            "WITH signs (player, at, until) AS (VALUES ?)
             UPDATE queue_entries SET seen_at = signs.at, expires_at = until
             FROM signs WHERE player_id = player AND seen_at <= signs.at AND {WAITING}",
            signs.clone(),
            players.clone()
        );
        transaction.run(update).await?;
        listings::note_signs(transaction, signs, players).await?;
    }
    Ok(())
}

impl Directory {
    /// Says whether this run was known. If not, it is now, and any presence that it had reported is gone.
    pub async fn beat(&self, run: &RunId, role: Role) -> Result<bool> {
        let update = sql!("UPDATE processes SET heartbeat_at = {NOW} WHERE id = ? RETURNING id", run);
        let is_known = !self.db.write(update).await?.is_empty();
        if !is_known {
            self.db
                .write(sql!(
                    "INSERT INTO processes (id, role, heartbeat_at) VALUES (?, ?, {NOW})",
                    run,
                    Value::word(role)
                ))
                .await?;
        }
        Ok(is_known)
    }

    /// For a job that one process should do for all. Says whether none has begun it since then; if so, this one has.
    pub async fn begin_job(&self, name: &str, unless_since: Moment) -> Result<bool> {
        let upsert = sql!(
            "INSERT INTO jobs (name, begun_at) VALUES (?, {NOW})
             ON CONFLICT (name) DO UPDATE SET begun_at = excluded.begun_at WHERE jobs.begun_at < ? RETURNING name",
            name,
            unless_since
        );
        Ok(!self.db.write(upsert).await?.is_empty())
    }

    /// The players who have a socket on this run are in that region.
    pub async fn note_region(&self, run: &RunId, region: &str) -> Result<()> {
        let insert =
            sql!("INSERT INTO gateway_regions (process_id, region) VALUES (?, ?) ON CONFLICT DO NOTHING", run, region);
        self.db.write(insert).await.map(drop)
    }

    /// The live runs of a role, in the same order for every caller.
    pub async fn runs(&self, role: Role) -> Result<Vec<RunId>> {
        let select = sql!(
            "SELECT id FROM processes WHERE role = ? AND heartbeat_at > {NOW} - {SILENT_MS} ORDER BY id",
            Value::word(role)
        );
        self.db.read(select).await?.all(|row| row.get("id").map(RunId))
    }

    /// Forgets a run. The players who had a socket on it have now departed.
    pub async fn retire(&self, run: &RunId, now: Moment) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        let departed =
            transaction.run(sql!("DELETE FROM presence WHERE process_id = ? RETURNING player_id", run)).await?;
        note_activities(
            &mut transaction,
            &departed.all(|row| Ok((row.parse("player_id")?, Activity::Departure(now))))?,
        )
        .await?;
        transaction.run(sql!("DELETE FROM processes WHERE id = ?", run)).await?;
        transaction.commit().await
    }

    pub async fn retire_silent_runs(&self, now: Moment) -> Result<()> {
        for row in self.db.read(sql!("SELECT id FROM processes WHERE heartbeat_at <= {NOW} - {SILENT_MS}")).await? {
            self.retire(&RunId(row.get("id")?), now).await?;
        }
        Ok(())
    }

    /// On one machine, a new process knows that every earlier one is gone.
    pub async fn retire_all_runs(&self, now: Moment) -> Result<()> {
        self.db.write(sql!("UPDATE processes SET heartbeat_at = 0 WHERE role <> 'guard'")).await?;
        self.retire_silent_runs(now).await
    }

    /// Those of these players who have a socket or an event stream.
    pub async fn online(&self, players: &[PlayerId]) -> Result<Vec<PlayerId>> {
        let select = sql!("SELECT DISTINCT player_id FROM presence WHERE player_id IN ?", Value::list(players));
        self.db.read(select).await?.column("player_id")
    }

    pub async fn report_presence(&self, run: &RunId, changes: &PresenceChanges) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        for some in changes.arrived.chunks(MAX_ROWS) {
            let rows = Value::rows(some.iter().map(|&player| values![player, run]));
            transaction
                .run(sql!("INSERT INTO presence (player_id, process_id) VALUES ? ON CONFLICT DO NOTHING", rows))
                .await?;
        }
        for some in changes.departed.chunks(MAX_ROWS) {
            let delete = sql!("DELETE FROM presence WHERE process_id = ? AND player_id IN ?", run, Value::list(some));
            transaction.run(delete).await?;
        }
        note_activities(&mut transaction, &changes.activities).await?;
        transaction.commit().await
    }
}
