//! Events: the games that share a tag, in rounds that were started from a list. None reveals an end before its
//! `public_at`.

use std::collections::HashMap;

use flagfall_game::{GameId, Moment};
use flagfall_model::{EventSummary, Status};

use super::{
    audit::NewAuditEntry,
    handle::Directory,
    lists::{PAIRING_IS_PUBLIC, has_no_fresh_end},
};
use crate::sql::{Result, Row, Rows, Value, sql, stage::SETTLED};

/// Given the tag. An event's first pairings follow from no result.
const IS_FIRST: &str = "created_at = (SELECT MIN(created_at) FROM games WHERE tag = ?)";
const MAX_EVENTS: usize = 30;
const MAX_EVENT_GAMES: usize = 2_000;
const EVENT_CURRENT_MS: u32 = 2 * 24 * 3_600_000;
/// How many tags are searched for one in another letter case.
const MAX_TAGS: usize = 5_000;

impl Directory {
    /// The tag as its games have it, or as it is given if no game has it.
    pub async fn event_name(&self, tag: &str) -> Result<String> {
        Ok(self.known_event(tag).await?.unwrap_or_else(|| tag.into()))
    }

    /// The tag as its games have it, which may be in another letter case.
    pub async fn known_event(&self, tag: &str) -> Result<Option<String>> {
        if !self.db.read(sql!("SELECT tag FROM games WHERE tag = ? LIMIT 1", tag)).await?.is_empty() {
            return Ok(Some(tag.into()));
        }
        // It steps through the index from one tag to the next, and so reads none of their games.
        let select = sql!(
            "WITH RECURSIVE tags (name) AS (
                 SELECT MIN(tag) FROM games WHERE tag IS NOT NULL
                 UNION ALL SELECT (SELECT MIN(tag) FROM games WHERE tag > name) FROM tags WHERE name IS NOT NULL
             ) SELECT name FROM tags WHERE name IS NOT NULL LIMIT {MAX_TAGS}"
        );
        let folded = tag.to_lowercase();
        let known = self.db.read(select).await?.column::<String>("name")?;
        Ok(known.into_iter().find(|name| name.to_lowercase() == folded))
    }

    /// An event's latest games, in the order of their rounds and boards.
    pub async fn event_games(&self, tag: &str, now: Moment) -> Result<Vec<GameId>> {
        self.latest_event_games(tag, MAX_EVENT_GAMES, now).await
    }

    pub async fn latest_event_games(&self, tag: &str, limit: usize, now: Moment) -> Result<Vec<GameId>> {
        let tag = self.event_name(tag).await?;
        let select = sql!(
            "SELECT id FROM games WHERE tag = ? AND ({PAIRING_IS_PUBLIC} OR {IS_FIRST})
             ORDER BY created_at DESC, board DESC LIMIT ?",
            &*tag,
            now,
            &*tag,
            limit
        );
        Ok(self.db.read(select).await?.column("id")?.into_iter().rev().collect())
    }

    /// The events that have a recent or a live game, latest first.
    pub async fn current_events(&self, now: Moment) -> Result<Vec<String>> {
        let select = sql!(
            "SELECT tag FROM (
                 SELECT tag, origin, created_at FROM games WHERE tag IS NOT NULL AND created_at > ? AND listed = 1
                 UNION ALL
                 SELECT tag, origin, created_at FROM games WHERE stage < {SETTLED} AND listed = 1
             ) AS recent WHERE tag IS NOT NULL AND origin <> 'tournament'
             GROUP BY tag ORDER BY MAX(created_at) DESC LIMIT {MAX_EVENTS}",
            now - EVENT_CURRENT_MS
        );
        self.db.read(select).await?.column("tag")
    }

    pub async fn event_summary(&self, tag: &str, now: Moment) -> Result<EventSummary> {
        let tag = self.event_name(tag).await?;
        let select = sql!(
            "SELECT CASE WHEN public_at <= ? THEN COALESCE(corrections.status, games.status) ELSE 'active' END AS status,
                 stage, (SELECT name FROM players WHERE id = white_id) AS white,
                 (SELECT name FROM players WHERE id = black_id) AS black
             FROM games LEFT JOIN corrections ON game_id = id WHERE tag = ? AND ({PAIRING_IS_PUBLIC} OR {IS_FIRST})",
            now,
            &*tag,
            now,
            &*tag
        );
        let read = |row: &Row| Ok((row.get("white")?, row.get("black")?, row.parse::<Status>("status")?));
        let games = self.db.confirmed(self.db.read(select), |rows| has_no_fresh_end(rows)).await?.all(read)?;
        let byes = sql!(
            "SELECT name FROM games JOIN byes ON game_id = games.id JOIN players ON players.id = player_id WHERE tag = ?",
            &*tag
        );
        Ok(EventSummary::new(tag, &games, &self.db.read(byes).await?.column("name")?))
    }

    pub async fn corrections(&self, tag: &str) -> Result<HashMap<GameId, Status>> {
        let tag = self.event_name(tag).await?;
        let select =
            sql!("SELECT id, corrections.status FROM games JOIN corrections ON game_id = id WHERE tag = ?", tag);
        Ok(self.db.read(select).await?.all(|row| Ok((row.parse("id")?, row.parse("status")?)))?.into_iter().collect())
    }

    /// What a game that has ended counts as in its event.
    pub async fn correct(&self, game: GameId, status: Status, entry: NewAuditEntry) -> Result<()> {
        let upsert = sql!(
            "INSERT INTO corrections (game_id, status) VALUES (?, ?) ON CONFLICT (game_id) DO UPDATE SET status = excluded.status",
            game,
            Value::word(status)
        );
        let mut transaction = self.db.begin().await?;
        transaction.run(upsert).await?;
        transaction.commit_with(Some(NewAuditEntry { game: Some(game), ..entry })).await
    }
}
