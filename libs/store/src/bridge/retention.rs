//! Deleting what the site's settings keep no longer. Each step is short, so that no commit waits for it.

use std::{num::NonZeroU16, time::Duration};

use flagfall_game::{DAY_MS, GameId, Moment, PlayerId};
use flagfall_model::SiteSettings;
use tokio::time::sleep;

use super::handle::Bridge;
use crate::{
    directory::{account_row::lock_players, cases::INCIDENTS_KEPT_MS},
    sql::{Database, NOW, Result, Rows, Value, sql, stage::RUNNING},
};

const AT_ONCE: usize = 200;
const BREATH: Duration = Duration::from_millis(20);

/// Given the time, twice.
const IDLE_GUEST: &str = "kind = 'guest'
    AND COALESCE((SELECT updated_at FROM puzzle_records WHERE player_id = players.id), created_at) < ?
    AND NOT EXISTS (SELECT 1 FROM seats WHERE player_id = players.id AND seats.created_at >= ?)
    AND NOT EXISTS (SELECT 1 FROM presence WHERE player_id = players.id)";

/// An open case keeps its evidence.
fn no_case(table: &str) -> String {
    format!("NOT EXISTS (SELECT 1 FROM cases WHERE cases.player_id = {table}.player_id AND closed_at IS NULL)")
}

/// Deletes the rows whose `time` is before then and that meet the condition, a few keys at a time. Says how many.
async fn sweep(
    db: &Database,
    [table, key, time]: [&str; 3],
    condition: &str,
    before: Moment,
    spared: &[GameId],
) -> Result<usize> {
    let due = format!("{time} < ? AND {condition}");
    let mut last = String::new();
    let mut deleted = 0;
    loop {
        let select = sql!(
            "SELECT DISTINCT {key} FROM {table} WHERE {key} > ? AND {due} ORDER BY {key} LIMIT {AT_ONCE}",
            last,
            before
        );
        let mut keys: Vec<String> = db.read(select).await?.column(key)?;
        let Some(final_key) = keys.last().cloned() else { return Ok(deleted) };
        last = final_key;
        keys.retain(|key| !spared.iter().any(|game| game.as_str() == key));
        deleted += db
            .write(sql!("DELETE FROM {table} WHERE {key} IN ? AND {due} RETURNING {key}", Value::list(keys), before))
            .await?
            .len();
        sleep(BREATH).await;
    }
}

impl Bridge {
    /// Says how many rows went.
    pub async fn enforce_retention(&self, settings: &SiteSettings, now: Moment) -> Result<usize> {
        let before =
            |days: Option<NonZeroU16>| days.map(|days| Moment(now.0 - i64::from(days.get()) * i64::from(DAY_MS)));
        let mut deleted =
            sweep(&self.db, ["incidents", "player_id", "at"], &no_case("incidents"), now - INCIDENTS_KEPT_MS, &[])
                .await?
                + sweep(&self.db, ["queue_holds", "player_id", "ends_at"], "true", now - DAY_MS, &[]).await?;
        if let Some(before) = before(settings.keep_guests_days) {
            deleted += self.forget_guests(before).await?;
        }
        if let Some(before) = before(settings.keep_challenges_days) {
            deleted += sweep(&self.db, ["challenges", "id", "expires_at"], "true", before, &[]).await?;
        }
        if let Some(before) = before(settings.keep_logs_days) {
            deleted += self.forget_logs(before).await?;
        }
        if let Some(before) = before(settings.keep_chat_days) {
            // A moderator has yet to read these.
            let reported =
                self.db.read(sql!("SELECT game_id FROM reports WHERE resolved = 0")).await?.column("game_id")?;
            let further = self.cells.further();
            for db in [&self.db].into_iter().chain(further.iter().map(|cell| &cell.db)) {
                deleted += sweep(db, ["chat", "game_id", "at"], "true", before, &reported).await?;
            }
        }
        Ok(deleted)
    }

    async fn forget_logs(&self, before: Moment) -> Result<usize> {
        let is_settled =
            "NOT EXISTS (SELECT 1 FROM reports WHERE reports.game_id = earlier_reports.game_id AND resolved = 0)";
        let mut deleted = sweep(&self.db, ["earlier_reports", "game_id", "at"], is_settled, before, &[]).await?
            + sweep(&self.db, ["reports", "game_id", "at"], "resolved = 1", before, &[]).await?
            + sweep(&self.db, ["analyses", "game_id", "created_at"], &no_case("analyses"), before, &[]).await?
            + sweep(&self.db, ["focus_losses", "player_id", "at"], &no_case("focus_losses"), before, &[]).await?
            + sweep(&self.db, ["cases", "player_id", "closed_at"], "true", before, &[]).await?
            + sweep(&self.db, ["warnings", "player_id", "at"], "true", before, &[]).await?;
        let oldest = format!("SELECT at, nonce FROM audit_log WHERE at < ? ORDER BY at LIMIT {AT_ONCE}");
        loop {
            match self
                .db
                .write(sql!("DELETE FROM audit_log WHERE (at, nonce) IN ({oldest}) RETURNING at", before))
                .await?
                .len()
            {
                0 => return Ok(deleted),
                count => deleted += count,
            }
            sleep(BREATH).await;
        }
    }

    /// One who has played is signed out for good, and keeps only the row that their games take their name from.
    async fn forget_guests(&self, before: Moment) -> Result<usize> {
        let has_played = "(EXISTS (SELECT 1 FROM seats WHERE player_id = players.id)
            OR EXISTS (SELECT 1 FROM entrants WHERE player_id = players.id))";
        let due = format!(
            "{IDLE_GUEST} AND NOT EXISTS (SELECT 1 FROM games WHERE stage = {RUNNING} AND white_id = players.id)
             AND NOT EXISTS (SELECT 1 FROM games WHERE stage = {RUNNING} AND black_id = players.id)
             AND (NOT {has_played} OR EXISTS (SELECT 1 FROM tokens WHERE player_id = players.id AND revoked_at IS NULL))"
        );
        let mut last = String::new();
        let mut forgotten = 0;
        loop {
            let select =
                sql!("SELECT id FROM players WHERE id > ? AND {due} ORDER BY id LIMIT {AT_ONCE}", last, before, before);
            let found: Vec<PlayerId> = self.db.read(select).await?.column("id")?;
            let Some(final_guest) = found.last() else { return Ok(forgotten) };
            last = final_guest.to_string();

            let mut transaction = self.db.begin().await?;
            lock_players(&mut transaction, &found).await?;
            let still = sql!("SELECT id FROM players WHERE id IN ? AND {due}", Value::list(found), before, before);
            let guests: Vec<PlayerId> = transaction.run(still).await?.column("id")?;
            forgotten += guests.len();
            let guests = Value::list(guests);
            for statement in [
                format!("UPDATE tokens SET revoked_at = {NOW} WHERE player_id IN ? AND revoked_at IS NULL"),
                "DELETE FROM notes WHERE player_id IN ?".into(),
                "DELETE FROM puzzle_attempts WHERE player_id IN ?".into(),
                "DELETE FROM puzzle_records WHERE player_id IN ?".into(),
                "DELETE FROM blocks WHERE player_id IN ?".into(),
                format!("DELETE FROM players WHERE id IN ? AND NOT {has_played}"),
            ] {
                transaction.run(sql!("{statement}", guests.clone())).await?;
            }
            transaction.commit().await?;
            sleep(BREATH).await;
        }
    }
}
