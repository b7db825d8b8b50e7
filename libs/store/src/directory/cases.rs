//! What players keep doing wrong: it holds them back in the queue, or opens a case for a moderator.

use flagfall_game::{DAY_MS, GameId, Moment, PlayerId};
use flagfall_model::CaseKind;

use super::{audit::NewAuditEntry, handle::Directory};
use crate::sql::{NOW, Result, Row, Rows, Sql, Value, sql};

pub(crate) const INCIDENTS_KEPT_MS: u32 = 7 * DAY_MS;
/// This many games in a week make a case.
const INCIDENTS_FOR_A_CASE: usize = 3;
/// Anyone's connection fails now and then. Past these in a day, each wait is twice the last.
const FREE_DESERTIONS: usize = 2;
const HOLD_MS: (u32, u32) = (60_000, 3_600_000);
const MAX_LISTED: usize = 200;

/// Given a player and a kind: when a moderator last dealt with that, or else 0.
pub(super) const CLOSED_AT: &str = "COALESCE((SELECT closed_at FROM cases WHERE player_id = ? AND kind = ?), 0)";
const INSERT: &str =
    "INSERT INTO incidents (player_id, kind, game_id, other_id, at) SELECT id, ?, ?, ?, {now} FROM players
    WHERE id = ? ON CONFLICT DO NOTHING";

pub struct Case {
    pub name: String,
    pub kind: CaseKind,
    pub opened_at: Moment,
}

/// A bot is meant to use an engine, and one who is shut out needs no case.
pub(super) fn open(player: PlayerId, kind: CaseKind) -> Sql {
    sql!(
        "INSERT INTO cases (player_id, kind, opened_at) SELECT id, ?, {NOW} FROM accounts
         WHERE id = ? AND bot = 0 AND admission = 'admitted' ON CONFLICT (player_id, kind)
         DO UPDATE SET opened_at = excluded.opened_at, closed_at = NULL WHERE cases.closed_at IS NOT NULL",
        Value::word(kind),
        player
    )
}

fn read_case(row: &Row) -> Result<Case> {
    Ok(Case { name: row.get("name")?, kind: row.parse("kind")?, opened_at: row.moment("opened_at")? })
}

impl Directory {
    /// Incidents with an `other` add up only with the same one.
    pub async fn note_incident(
        &self,
        player: PlayerId,
        kind: CaseKind,
        game: GameId,
        other: Option<PlayerId>,
    ) -> Result<()> {
        let word = || Value::word(kind);
        let other = other.map(|id| id.to_string()).unwrap_or_default();
        let mut transaction = self.db.begin().await?;
        transaction.run(sql!("{INSERT}", word(), game, &*other, player)).await?;
        let count = sql!(
            "SELECT COUNT(*) AS count FROM incidents WHERE player_id = ? AND kind = ? AND other_id = ?
                 AND at > {NOW} - {INCIDENTS_KEPT_MS} AND at > {CLOSED_AT}",
            player,
            word(),
            other,
            player,
            word()
        );
        if transaction.run(count).await?.count()? >= INCIDENTS_FOR_A_CASE {
            transaction.run(open(player, kind)).await?;
        }
        transaction.commit().await
    }

    /// The player has aborted or left a game from the queue, or let its clock run out.
    pub async fn note_desertion(&self, player: PlayerId, game: GameId) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        transaction.run(sql!("{INSERT}", "desertion", game, "", player)).await?;
        let today = "SELECT COUNT(*) AS count FROM incidents WHERE player_id = ? AND kind = 'desertion'";
        let count = transaction.run(sql!("{today} AND at > {NOW} - {DAY_MS}", player)).await?.count()?;
        if let Some(further) = count.checked_sub(FREE_DESERTIONS) {
            // The last free one holds nobody, but its row has the queue wait to see whether the next game is left too.
            let hold_ms = further.checked_sub(1).map_or(0, |doublings| (HOLD_MS.0 << doublings.min(10)).min(HOLD_MS.1));
            let hold = sql!(
                "INSERT INTO queue_holds (player_id, ends_at) VALUES (?, {NOW} + ?)
                 ON CONFLICT (player_id) DO UPDATE SET ends_at = excluded.ends_at",
                player,
                hold_ms
            );
            transaction.run(hold).await?;
        }
        transaction.commit().await
    }

    pub async fn held_until(&self, player: PlayerId) -> Result<Option<Moment>> {
        let select = sql!("SELECT ends_at FROM queue_holds WHERE player_id = ? AND ends_at > {NOW}", player);
        self.db.read(select).await?.one(|row| row.moment("ends_at"))
    }

    /// Of one player or of all, the latest first.
    pub async fn open_cases(&self, player: Option<PlayerId>) -> Result<Vec<Case>> {
        let select = sql!(
            "SELECT name, cases.kind, opened_at FROM cases JOIN players ON id = player_id
             WHERE closed_at IS NULL AND (? = 1 OR player_id = ?) ORDER BY opened_at DESC LIMIT {MAX_LISTED}",
            player.is_none(),
            player
        );
        self.db.read(select).await?.all(read_case)
    }

    /// The latest first.
    pub async fn incidents(&self, player: PlayerId) -> Result<Vec<(CaseKind, GameId, Moment)>> {
        let theirs = "SELECT kind, game_id, at FROM incidents WHERE player_id = ? AND kind <> 'desertion'";
        let rows = self.db.read(sql!("{theirs} ORDER BY at DESC LIMIT {MAX_LISTED}", player)).await?;
        rows.all(|row| Ok((row.parse("kind")?, row.parse("game_id")?, row.moment("at")?)))
    }

    /// Says whether the player had an open one.
    pub async fn close_cases(&self, player: PlayerId, audit: NewAuditEntry) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        let close =
            sql!("UPDATE cases SET closed_at = {NOW} WHERE player_id = ? AND closed_at IS NULL RETURNING kind", player);
        let had_any = !transaction.run(close).await?.is_empty();
        transaction.commit_with(had_any.then_some(audit)).await.map(|()| had_any)
    }
}
