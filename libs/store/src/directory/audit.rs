//! The audit log: what staff have done.

use flagfall_game::{GameId, Key, Moment, PlayerId};

use super::handle::Directory;
use crate::sql::{NOW, Result, Rows, Sql, Transaction, Value, sql, values};

const COLUMNS: &str = "at, nonce, action, player_id, game_id, detail";
const SELECT: &str = "SELECT at, action, game_id, detail, (SELECT name FROM players WHERE id = player_id) AS player,
    (SELECT name FROM players WHERE id = actor_id) AS actor FROM audit_log LEFT JOIN audit_actors USING (at, nonce)";

#[derive(Debug, Clone)]
pub struct NewAuditEntry {
    pub action: &'static str,
    /// `None` for the admin token, and for the site itself.
    pub actor: Option<PlayerId>,
    pub player: Option<PlayerId>,
    pub game: Option<GameId>,
    pub detail: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AuditEntry {
    pub at: Moment,
    pub action: String,
    pub actor: Option<String>,
    /// Their name of today, so that a closed account is anonymous here too.
    pub player: Option<String>,
    pub game: Option<GameId>,
    pub detail: String,
}

/// Names an entry whose detail may have to be corrected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct AuditId {
    at: Moment,
    nonce: i64,
}

impl AuditId {
    pub(crate) fn new(at: Moment) -> Self {
        Self { at, nonce: rand::random() }
    }
}

impl NewAuditEntry {
    pub fn new(action: &'static str, detail: impl Into<String>) -> Self {
        Self { action, actor: None, player: None, game: None, detail: detail.into() }
    }
}

pub(crate) fn upsert(id: AuditId, NewAuditEntry { action, player, game, detail, .. }: NewAuditEntry) -> Sql {
    sql!(
        "INSERT INTO audit_log ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)
         ON CONFLICT (at, nonce) DO UPDATE SET detail = excluded.detail",
        id.at,
        id.nonce,
        action,
        player,
        game,
        detail
    )
}

impl Transaction {
    pub async fn audit(&mut self, NewAuditEntry { action, actor, player, game, detail }: NewAuditEntry) -> Result<()> {
        let nonce = rand::random::<i64>();
        let insert = sql!(
            "INSERT INTO audit_log ({COLUMNS}) VALUES ({NOW}, ?, ?, ?, ?, ?) RETURNING at",
            nonce,
            action,
            player,
            game,
            detail
        );
        let at = self.run(insert).await?.one(|row| row.moment("at"))?.expect("it has inserted a row");
        self.name_actor(AuditId { at, nonce }, actor).await
    }

    async fn name_actor(&mut self, id: AuditId, actor: Option<PlayerId>) -> Result<()> {
        let rows = Value::rows(actor.map(|actor| values![id.at, id.nonce, actor]));
        self.run(sql!("INSERT INTO audit_actors (at, nonce, actor_id) VALUES ? ON CONFLICT DO NOTHING", rows))
            .await
            .map(drop)
    }

    /// So that an action and its entry are both stored, or neither.
    pub async fn commit_with(mut self, audit: Option<NewAuditEntry>) -> Result<()> {
        if let Some(entry) = audit {
            self.audit(entry).await?;
        }
        self.commit().await
    }
}

impl Directory {
    /// For an action that writes nothing. Call it before the action's result is given out.
    pub async fn audit(&self, entry: NewAuditEntry) -> Result<()> {
        self.db.begin().await?.commit_with(Some(entry)).await
    }

    /// For an action on a game, which its owner writes. Call it first, so that no action can lack its entry. Gives
    /// `None` if the game has an entry under this key already.
    pub async fn audit_ahead(
        &self,
        game: GameId,
        key: Key,
        entry: NewAuditEntry,
        now: Moment,
    ) -> Result<Option<AuditId>> {
        let id = AuditId { at: now, nonce: key.0.cast_signed() };
        let mut transaction = self.db.begin().await?;
        // Two requests under one key take turns.
        transaction
            .run(sql!(
                "SELECT id FROM players WHERE id = (SELECT white_id FROM games WHERE id = ?) FOR NO KEY UPDATE",
                game
            ))
            .await?;
        let earlier = sql!("SELECT at FROM audit_log WHERE game_id = ? AND nonce = ?", game, id.nonce);
        if !transaction.run(earlier).await?.is_empty() {
            return Ok(None);
        }
        let actor = entry.actor;
        transaction.run(upsert(id, NewAuditEntry { game: Some(game), ..entry })).await?;
        transaction.name_actor(id, actor).await?;
        transaction.commit().await.map(|()| Some(id))
    }

    /// Adds to the detail of an entry whose action then did not happen.
    pub async fn amend_audit_entry(&self, id: AuditId, note: &str) -> Result<()> {
        let update =
            sql!("UPDATE audit_log SET detail = detail || ? WHERE at = ? AND nonce = ?", note, id.at, id.nonce);
        self.db.write(update).await.map(drop)
    }

    /// The latest first.
    pub async fn audit_log(&self, before: Moment, limit: usize) -> Result<Vec<AuditEntry>> {
        self.read_audit(sql!("{SELECT} WHERE at < ? ORDER BY at DESC LIMIT ?", before, limit)).await
    }

    /// What has been done to one player, the latest first.
    pub async fn audit_of(&self, player: PlayerId, limit: usize) -> Result<Vec<AuditEntry>> {
        self.read_audit(sql!("{SELECT} WHERE player_id = ? ORDER BY at DESC LIMIT ?", player, limit)).await
    }

    async fn read_audit(&self, select: Sql) -> Result<Vec<AuditEntry>> {
        self.db.read(select).await?.all(|row| {
            Ok(AuditEntry {
                at: row.moment("at")?,
                action: row.get("action")?,
                actor: row.get("actor")?,
                player: row.get("player")?,
                game: row.maybe_parse("game_id")?,
                detail: row.get("detail")?,
            })
        })
    }
}
