//! The audit log: what administrators have done.

use flagfall_api::AuditEntry;
use flagfall_game::{GameId, Moment, PlayerId};

use crate::{
    Result, Store,
    row::Rows,
    sql::{NOW, Sql, Transaction, sql},
};

/// An entry that is yet to be written.
#[derive(Debug, Clone)]
pub struct NewAuditEntry {
    pub action: &'static str,
    pub player: Option<PlayerId>,
    pub game: Option<GameId>,
    pub detail: String,
}

impl NewAuditEntry {
    pub fn new(action: &'static str, detail: impl Into<String>) -> Self {
        Self { action, player: None, game: None, detail: detail.into() }
    }

    fn insert(self) -> Sql {
        let Self { action, player, game, detail } = self;
        sql!("INSERT INTO audit_log VALUES ({NOW}, ?, ?, ?, ?, ?)", rand::random::<i64>(), action, player, game, detail)
    }
}

impl Transaction {
    /// So that an action and its entry are both stored, or neither.
    pub async fn commit_with(mut self, audit: Option<NewAuditEntry>) -> Result<()> {
        if let Some(audit) = audit {
            self.run(audit.insert()).await?;
        }
        self.commit().await
    }
}

impl Store {
    /// For an action that is no transaction of this store's.
    pub async fn audit(&self, audit: NewAuditEntry) -> Result<()> {
        self.db.write(audit.insert()).await.map(drop)
    }

    /// The latest first.
    pub async fn audit_log(&self, before: Moment, limit: usize) -> Result<Vec<AuditEntry>> {
        let select = sql!(
            "SELECT at, action, game_id, detail, (SELECT name FROM players WHERE id = player_id) AS player
             FROM audit_log WHERE at < ? ORDER BY at DESC LIMIT ?",
            before,
            limit
        );
        self.db.read(select).await?.all(|row| {
            Ok(AuditEntry {
                at_ms: row.int("at")?,
                action: row.get("action")?,
                player: row.get("player")?,
                game_id: row.get("game_id")?,
                detail: row.get("detail")?,
            })
        })
    }
}
