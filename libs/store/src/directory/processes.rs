//! Which gateways, matchmakers and analysts are alive.

use flagfall_game::Moment;

use super::{
    handle::Directory,
    presence::{Activity, note_activities},
};
use crate::sql::{NOW, Result, Rows, RunId, Value, sql};

/// A process that has sent no heartbeat for this long is taken to be dead.
const SILENT_MS: u32 = 4_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Gateway,
    Matchmaker,
    Analyst,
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
}
