//! Players' reports of their opponents.

use flagfall_api::{self as api, Complaint};
use flagfall_game::{Color, GameId, Moment};

use crate::{
    NewAuditEntry, Result, Store,
    row::Rows,
    sql::{Value, sql},
};

const MAX_LISTED: usize = 200;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Report {
    pub game: GameId,
    /// The side that reports the other.
    pub by: Color,
    pub reason: Complaint,
    pub text: Option<String>,
    pub at: Moment,
    pub is_resolved: bool,
}

impl Store {
    /// Replaces that side's earlier report of the game.
    pub async fn file_report(&self, report: Report) -> Result<()> {
        let upsert = sql!(
            "INSERT INTO reports VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (game_id, color) DO UPDATE
             SET reason = excluded.reason, text = excluded.text, at = excluded.at, resolved = excluded.resolved",
            report.game,
            Value::word(api::Color::from(report.by)),
            Value::word(report.reason),
            report.text,
            report.at,
            report.is_resolved
        );
        self.db.write(upsert).await.map(drop)
    }

    /// The latest first.
    pub async fn reports(&self, with_resolved: bool) -> Result<Vec<Report>> {
        let select =
            sql!("SELECT * FROM reports WHERE resolved <= ? ORDER BY at DESC LIMIT {MAX_LISTED}", with_resolved);
        self.db.read(select).await?.all(|row| {
            Ok(Report {
                game: row.parse("game_id")?,
                by: row.parse::<api::Color>("color")?.into(),
                reason: row.parse("reason")?,
                text: row.get("text")?,
                at: row.moment("at")?,
                is_resolved: row.flag("resolved")?,
            })
        })
    }

    /// Says whether the game had an open report.
    pub async fn resolve_reports(&self, game: GameId, reason: &str) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        let update = sql!("UPDATE reports SET resolved = 1 WHERE game_id = ? AND resolved = 0 RETURNING color", game);
        let had_any = !transaction.run(update).await?.is_empty();
        let audit =
            had_any.then(|| NewAuditEntry { game: Some(game), ..NewAuditEntry::new("resolve_reports", reason) });
        transaction.commit_with(audit).await.map(|()| had_any)
    }
}
