//! A player's games in outline, so that a search need replay only those that it wants.

use std::collections::HashMap;

use flagfall_game::{ByColor, GameId, Moment, PlayerId, RatingKey, Terms};

use super::{
    handle::Directory,
    lists::{Cursor, PAIRING_IS_PUBLIC},
};
use crate::sql::{
    OPTIONS, Result, Row, Rows, TERMS, Value, read_terms, sql,
    stage::{ENDED, RUNNING},
};

/// How many of a player's latest games are searched for how their ratings have moved.
const PROGRESS_GAMES: usize = 500;
/// How many rated games a rating's progress spans.
const PROGRESS_SPAN: usize = 12;

#[derive(Debug, Clone)]
pub struct Outline {
    pub place: Cursor,
    pub players: ByColor<PlayerId>,
    pub terms: Terms,
    /// When the public may know of its end, once it has one.
    pub public_at: Option<Moment>,
}

/// A stretch of a player's games, by when they began. The bounds are inside it.
#[derive(Debug, Clone, Copy)]
pub struct Stretch {
    pub since: Moment,
    pub until: Moment,
    pub is_oldest_first: bool,
    /// The last game of the page before.
    pub after: Option<Cursor>,
}

const OUTLINE: &str = "id, created_at, white_id, black_id, public_at";

fn read_outline(row: &Row) -> Result<Outline> {
    Ok(Outline {
        place: Cursor { created_at: row.moment("created_at")?, game: row.parse("id")? },
        players: ByColor { white: row.parse("white_id")?, black: row.parse("black_id")? },
        terms: read_terms(row)?,
        public_at: row.maybe_int("public_at")?.map(Moment),
    })
}

impl Directory {
    /// Those of the next `limit` games whose pairing is public, and the place of the last if more may follow.
    pub async fn outlines(
        &self,
        player: PlayerId,
        Stretch { since, until, is_oldest_first, after }: Stretch,
        limit: usize,
        now: Moment,
    ) -> Result<(Vec<Outline>, Option<Cursor>)> {
        let (beyond, order, start) = if is_oldest_first { (">", "ASC", i64::MIN) } else { ("<", "DESC", i64::MAX) };
        let select = sql!(
            "SELECT {OUTLINE}, {TERMS}, {OPTIONS}, CAST(CASE WHEN {PAIRING_IS_PUBLIC} THEN 1 ELSE 0 END AS BIGINT) AS shown
             FROM (
                 SELECT game_id AS seated FROM seats
                 WHERE player_id = ? AND created_at >= ? AND created_at <= ? AND (created_at, game_id) {beyond} (?, ?)
                 ORDER BY created_at {order}, game_id {order} LIMIT ?
             ) AS page JOIN games ON id = seated LEFT JOIN game_options ON game_id = id
             ORDER BY created_at {order}, id {order}",
            now,
            player,
            since,
            until,
            after.map_or(start, |cursor| cursor.created_at.0),
            after.map_or(String::new(), |cursor| cursor.game.to_string()),
            limit
        );
        let rows = self.db.read(select).await?.all(|row| Ok((read_outline(row)?, row.flag("shown")?)))?;
        let next = rows.get(limit - 1).map(|(last, _)| last.place);
        Ok((rows.into_iter().filter_map(|(outline, is_shown)| is_shown.then_some(outline)).collect(), next))
    }

    /// The games with a clock that these players are in, as far as the public knows. The latest is first.
    pub async fn live_outlines(&self, players: &[PlayerId], now: Moment) -> Result<Vec<Outline>> {
        let players = Value::list(players);
        let select = sql!(
            "SELECT {OUTLINE}, {TERMS}, {OPTIONS} FROM (
                 SELECT id AS seated FROM games WHERE stage = {RUNNING} AND white_id IN ?
                 UNION SELECT id FROM games WHERE stage = {RUNNING} AND black_id IN ?
                 UNION SELECT id FROM games
                     WHERE stage = {ENDED} AND delay_s > 0 AND public_at > ? AND (white_id IN ? OR black_id IN ?)
             ) AS live JOIN games ON id = seated LEFT JOIN game_options ON game_id = id
             WHERE base_ms IS NOT NULL AND {PAIRING_IS_PUBLIC} ORDER BY created_at DESC",
            players.clone(),
            players.clone(),
            now,
            players.clone(),
            players,
            now
        );
        self.db.read(select).await?.all(read_outline)
    }

    /// For the player alone: their latest games, each with when its end is public.
    pub async fn latest_games(&self, player: PlayerId, limit: usize) -> Result<Vec<(GameId, Option<Moment>)>> {
        let select = sql!(
            "SELECT game_id, (SELECT public_at FROM games WHERE id = game_id) AS public_at FROM seats
             WHERE player_id = ? ORDER BY created_at DESC LIMIT ?",
            player,
            limit
        );
        self.db.read(select).await?.all(|row| Ok((row.parse("game_id")?, row.maybe_int("public_at")?.map(Moment))))
    }

    /// How far each of a player's ratings has moved lately.
    pub async fn rating_progress(&self, player: PlayerId) -> Result<HashMap<RatingKey, i32>> {
        let select = sql!(
            "SELECT rated_speed, rating_after FROM seats WHERE player_id = ? ORDER BY created_at DESC LIMIT {PROGRESS_GAMES}",
            player
        );
        let mut ratings = HashMap::<RatingKey, Vec<i32>>::new();
        for row in self.db.read(select).await? {
            if let Some((key, rating)) = row.maybe_parse("rated_speed")?.zip(row.maybe_int("rating_after")?) {
                ratings.entry(key).or_default().push(rating);
            }
        }
        Ok(ratings.into_iter().map(|(key, all)| (key, all[0] - all[all.len().min(PROGRESS_SPAN) - 1])).collect())
    }
}
