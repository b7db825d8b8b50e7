//! What is known of each signed-in device, and when its session ends.

use flagfall_game::{Moment, PlayerId};

use super::{
    handle::Directory,
    token_hash::{TokenHash, read_hash},
};
use crate::sql::{MAX_ROWS, NOW, Result, Rows, Value, sql};

/// A session's use is written at most this often, or ten times within its limit.
const SEEN_EVERY_MS: u32 = 600_000;

#[derive(Debug, Clone, Default)]
pub struct Device {
    pub agent: Option<String>,
    pub idle_limit_ms: Option<i64>,
}

pub struct SessionRow {
    pub token: TokenHash,
    pub agent: Option<String>,
    pub created_at: Moment,
    pub seen_at: Moment,
    pub expires_at: Option<Moment>,
}

impl Directory {
    pub async fn describe_session(&self, token: &TokenHash, Device { agent, idle_limit_ms }: Device) -> Result<()> {
        let insert = sql!(
            "INSERT INTO session_details (token_hash, agent, seen_at, idle_limit_ms, expires_at) VALUES (?, ?, {NOW}, ?, {NOW} + ?)
             ON CONFLICT DO NOTHING",
            token,
            agent,
            idle_limit_ms,
            idle_limit_ms
        );
        self.db.write(insert).await.map(drop)
    }

    pub async fn note_session_used(&self, token: &TokenHash) -> Result<()> {
        let is_due = format!(
            "token_hash = ? AND COALESCE(expires_at > {NOW}, true)
             AND (seen_at < {NOW} - {SEEN_EVERY_MS} OR seen_at < {NOW} - idle_limit_ms / 10)"
        );
        if !self.db.read(sql!("SELECT seen_at FROM session_details WHERE {is_due}", token)).await?.is_empty() {
            let set = format!("seen_at = {NOW}, expires_at = {NOW} + idle_limit_ms");
            self.db.write(sql!("UPDATE session_details SET {set} WHERE {is_due}", token)).await?;
        }
        Ok(())
    }

    /// The latest first.
    pub async fn sessions(&self, player: PlayerId) -> Result<Vec<SessionRow>> {
        let select = sql!(
            "SELECT hash, agent, created_at, COALESCE(seen_at, created_at) AS seen_at, expires_at
             FROM tokens LEFT JOIN session_details ON token_hash = hash
             WHERE player_id = ? AND label IS NULL AND revoked_at IS NULL ORDER BY created_at DESC",
            player
        );
        self.db.read(select).await?.all(|row| {
            Ok(SessionRow {
                token: read_hash(row)?,
                agent: row.get("agent")?,
                created_at: row.moment("created_at")?,
                seen_at: row.moment("seen_at")?,
                expires_at: row.maybe_int("expires_at")?.map(Moment),
            })
        })
    }

    /// Revokes them, which gateways and cells then hear of as of any other token.
    pub async fn expire_sessions(&self, now: Moment) -> Result<()> {
        let select = sql!("SELECT token_hash AS hash FROM session_details WHERE expires_at <= ? LIMIT {MAX_ROWS}", now);
        let expired: Vec<String> = self.db.read(select).await?.column("hash")?;
        if expired.is_empty() {
            return Ok(());
        }
        let expired = Value::list(expired);
        let mut transaction = self.db.begin().await?;
        let revoke =
            sql!("UPDATE tokens SET revoked_at = {NOW} WHERE hash IN ? AND revoked_at IS NULL", expired.clone());
        transaction.run(revoke).await?;
        transaction.run(sql!("DELETE FROM session_details WHERE token_hash IN ?", expired)).await?;
        transaction.commit().await
    }
}
