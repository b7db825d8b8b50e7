//! Players' reports of their opponents.

use flagfall_game::{GameId, PlayerId};
use flagfall_model::{Complaint, Report};

use super::{
    account_row::lock_players,
    analysis_jobs::{queue_reported, queue_suspect},
    audit::NewAuditEntry,
    handle::Directory,
};
use crate::sql::{Result, Row, Rows, Value, check_room, sql};

const MAX_LISTED: usize = 200;
const MAX_REPORTS_A_SIDE: usize = 10;
pub(super) const REPORT: &str = "game_id, color, reason, text, at";

/// All that one side has reported of one game.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FiledReport {
    pub latest: Report,
    /// Oldest first.
    pub earlier: Vec<Report>,
    pub is_resolved: bool,
}

pub(super) fn read_report(row: &Row) -> Result<Report> {
    Ok(Report {
        game: row.parse("game_id")?,
        by: row.color("color")?,
        reason: row.parse("reason")?,
        text: row.get("text")?,
        at: row.moment("at")?,
    })
}

impl Directory {
    /// It opens that side's report of the game again. What they said before is kept, unless this repeats it.
    pub async fn file_report(&self, [reporter, accused]: [PlayerId; 2], report: Report) -> Result<()> {
        let Report { game, by, reason, text, at } = report;
        let mut transaction = self.db.begin().await?;
        // Settlement takes this lock too, so whichever of us is second queues the game for analysis.
        lock_players(&mut transaction, &[reporter]).await?;
        let select = sql!("SELECT {REPORT} FROM reports WHERE game_id = ? AND color = ?", game, by);
        let before = transaction.run(select).await?.one(read_report)?;
        if before.is_some_and(|before| before.reason != reason || before.text != text) {
            let kept = sql!("SELECT COUNT(*) AS count FROM earlier_reports WHERE game_id = ? AND color = ?", game, by);
            let kept = transaction.run(kept).await?.count()?;
            check_room(kept + 1, MAX_REPORTS_A_SIDE, "reports of one game")?;
            let keep = sql!(
                "INSERT INTO earlier_reports ({REPORT}, number) SELECT {REPORT}, ? FROM reports WHERE game_id = ? AND color = ?",
                kept,
                game,
                by
            );
            transaction.run(keep).await?;
        }
        let upsert =
            sql!(
            "INSERT INTO reports ({REPORT}, resolved) VALUES (?, ?, ?, ?, ?, 0) ON CONFLICT (game_id, color) DO UPDATE
             SET reason = excluded.reason, text = excluded.text, at = excluded.at, resolved = 0",
            game, by, Value::word(reason), text, at
        );
        transaction.run(upsert).await?;
        // The list comes first, because it locks its jobs in order, and may have this game in the middle.
        if reason == Complaint::Cheating {
            transaction.run(queue_suspect(accused)).await?;
        }
        transaction.run(queue_reported(game)).await?;
        transaction.commit().await
    }

    /// The latest first.
    pub async fn reports(&self, with_resolved: bool) -> Result<Vec<FiledReport>> {
        let select = sql!(
            "SELECT {REPORT}, resolved FROM reports WHERE resolved <= ? ORDER BY at DESC LIMIT {MAX_LISTED}",
            with_resolved
        );
        let rows = self.db.read(select).await?;
        let games = Value::list(rows.column::<GameId>("game_id")?);
        let select = sql!("SELECT {REPORT} FROM earlier_reports WHERE game_id IN ? ORDER BY number", games);
        let all_earlier = self.db.read(select).await?.all(read_report)?;
        rows.all(|row| {
            let latest = read_report(row)?;
            let earlier =
                all_earlier.iter().filter(|it| it.game == latest.game && it.by == latest.by).cloned().collect();
            Ok(FiledReport { latest, earlier, is_resolved: row.flag("resolved")? })
        })
    }

    /// In how many of their games the opponent has reported them.
    pub async fn times_reported(&self, player: PlayerId) -> Result<usize> {
        let select = sql!(
            "SELECT COUNT(*) AS count FROM seats JOIN reports USING (game_id) JOIN games ON id = game_id
             WHERE player_id = ? AND (color = 'white') = (black_id = player_id)",
            player
        );
        self.db.read(select).await?.count()
    }

    /// Says whether the game had an open report.
    pub async fn resolve_reports(&self, game: GameId, audit: NewAuditEntry) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        let update = sql!("UPDATE reports SET resolved = 1 WHERE game_id = ? AND resolved = 0 RETURNING color", game);
        let had_any = !transaction.run(update).await?.is_empty();
        let audit = had_any.then_some(NewAuditEntry { game: Some(game), ..audit });
        transaction.commit_with(audit).await.map(|()| had_any)
    }
}
