//! Lists of games. Apart from those for a game's own players, none reveals an end before its `public_at`.

use std::{collections::HashMap, fmt, str::FromStr};

use flagfall_game::{ByColor, GameId, Moment, PlayerId, RatingKey, Setup, Timing};
use flagfall_model::Status;

use super::handle::Directory;
use crate::sql::{
    Result, Row, Rows, Value, sql,
    stage::{ENDED, RUNNING, SETTLED},
};

/// Given the time. Who meets whom in a tournament can tell a result that is still behind the delay.
pub(super) const PAIRING_IS_PUBLIC: &str =
    "(origin <> 'tournament' OR delay_s = 0 OR created_at + 1000 * delay_s <= ?)";

const TOP_GAMES: usize = 30;
const LIVE_GAMES: usize = 1_000;
/// How long after its start an untimed game counts as live. It may never end.
pub(super) const UNTIMED_LIVE_MS: u32 = 3_600_000;
/// How many of a player's games are searched for those against one opponent.
const SCORED_GAMES: usize = 1_000;
const RATING_POINTS: usize = 1_000;

/// A game's place in a list that is ordered by when games began.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cursor {
    pub created_at: Moment,
    pub game: GameId,
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.created_at.0, self.game)
    }
}

impl FromStr for Cursor {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let read = || {
            let (ms, game) = text.rsplit_once('-')?;
            Some(Self { created_at: Moment(ms.parse().ok()?), game: game.parse().ok()? })
        };
        read().ok_or("a cursor must be the next_cursor of an earlier page")
    }
}

fn read_cursor(row: &Row) -> Result<Cursor> {
    Ok(Cursor { created_at: row.moment("created_at")?, game: row.parse("id")? })
}

/// Of these games' results, a failover could lose only those that are not settled yet.
pub(super) fn has_no_fresh_end(games: &[Row]) -> bool {
    games.iter().all(|game| game.int::<u8>("stage").is_ok_and(|stage| stage != ENDED))
}

impl Directory {
    /// Each of these players' games that have not ended, oldest first.
    pub async fn running_games(&self, players: &[PlayerId]) -> Result<HashMap<PlayerId, Vec<(GameId, Timing)>>> {
        let select = sql!(
            "SELECT white_id AS player_id, id, created_at, base_ms, increment_ms FROM games
             WHERE stage = {RUNNING} AND white_id IN ?
             UNION ALL
             SELECT black_id, id, created_at, base_ms, increment_ms FROM games WHERE stage = {RUNNING} AND black_id IN ?
             ORDER BY created_at",
            Value::list(players),
            Value::list(players)
        );
        let mut games = HashMap::<_, Vec<_>>::new();
        for row in self.db.read(select).await? {
            games
                .entry(row.parse("player_id")?)
                .or_default()
                .push((row.parse("id")?, row.timing().unwrap_or_default()));
        }
        Ok(games)
    }

    /// The half points that the players of a game had scored against each other before it.
    pub async fn half_points_before(&self, setup: &Setup) -> Result<ByColor<u32>> {
        let ByColor { white, black } = setup.seats.as_ref().map(|seat| seat.player);
        let select = sql!(
            "SELECT white_id, status, stage FROM (
                 SELECT game_id FROM seats WHERE player_id = ? AND created_at < ?
                 ORDER BY created_at DESC LIMIT {SCORED_GAMES}
             ) AS earlier JOIN games ON id = game_id WHERE white_id = ? OR black_id = ?",
            white,
            setup.created_at,
            black,
            black
        );
        let mut score = ByColor::<u32>::default();
        for row in self.db.confirmed(self.db.read(select), |rows| has_no_fresh_end(rows)).await? {
            let mut halves = match row.parse("status")? {
                Status::WhiteWon => ByColor { white: 2, black: 0 },
                Status::BlackWon => ByColor { white: 0, black: 2 },
                Status::Draw => ByColor { white: 1, black: 1 },
                Status::Active | Status::Aborted => continue,
            };
            if row.parse::<PlayerId>("white_id")? != white {
                halves.swap();
            }
            score = score.zip(halves).map(|(sum, more)| sum + more);
        }
        Ok(score)
    }

    /// A player's finished games, the latest to begin first.
    pub async fn history(
        &self,
        player: PlayerId,
        after: Option<Cursor>,
        limit: usize,
        now: Moment,
    ) -> Result<Vec<Cursor>> {
        let select = sql!(
            "SELECT game_id AS id, created_at FROM seats
             WHERE player_id = ? AND (created_at, game_id) < (?, ?)
                 AND (SELECT public_at FROM games WHERE id = game_id) <= ?
             ORDER BY created_at DESC, game_id DESC LIMIT ?",
            player,
            after.map_or(i64::MAX, |cursor| cursor.created_at.0),
            after.map_or(String::new(), |cursor| cursor.game.to_string()),
            now,
            limit
        );
        self.db.read(select).await?.all(read_cursor)
    }

    /// The same of all their games, for the player alone.
    pub async fn all_games(&self, player: PlayerId, after: Option<Cursor>, limit: usize) -> Result<Vec<Cursor>> {
        let select = sql!(
            "SELECT game_id AS id, created_at FROM seats WHERE player_id = ? AND (created_at, game_id) < (?, ?)
             ORDER BY created_at DESC, game_id DESC LIMIT ?",
            player,
            after.map_or(i64::MAX, |cursor| cursor.created_at.0),
            after.map_or(String::new(), |cursor| cursor.game.to_string()),
            limit
        );
        self.db.read(select).await?.all(read_cursor)
    }

    /// Oldest first.
    pub async fn rating_history(&self, player: PlayerId, key: RatingKey) -> Result<Vec<(Moment, i32)>> {
        let select = sql!(
            "SELECT rated_at, rating_after FROM seats WHERE player_id = ? AND rated_speed = ?
             ORDER BY created_at DESC LIMIT {RATING_POINTS}",
            player,
            key.name()
        );
        let point = |row: &Row| Ok((row.moment("rated_at")?, row.int("rating_after")?));
        let mut points = self.db.read(select).await?.all(point)?;
        points.reverse();
        points.sort_by_key(|&(at, _)| at);
        Ok(points)
    }

    /// The highest-rated games that are live as far as the public knows.
    pub async fn top_games(&self, with_variants: bool, now: Moment) -> Result<Vec<GameId>> {
        let select = sql!(
            "SELECT id FROM games
             WHERE stage < {SETTLED} AND listed = 1 AND COALESCE(public_at, ?) > ? AND {PAIRING_IS_PUBLIC}
                 AND (base_ms IS NOT NULL OR created_at + 0 > ?)
                 AND (? = 1 OR COALESCE((SELECT variant FROM game_options WHERE game_id = id), 'standard') = 'standard')
             ORDER BY white_rating + black_rating DESC LIMIT {TOP_GAMES}",
            i64::MAX,
            now,
            now,
            now - UNTIMED_LIVE_MS,
            with_variants
        );
        self.db.read(select).await?.column("id")
    }

    /// The latest games to begin that are live as far as the public knows: untimed ones too, and an event's
    /// correspondence games.
    pub async fn live_games(&self, now: Moment) -> Result<Vec<GameId>> {
        let select = sql!(
            "SELECT id FROM games WHERE stage < {SETTLED} AND listed = 1 AND COALESCE(public_at, ?) > ? AND {PAIRING_IS_PUBLIC}
             ORDER BY created_at + 0 DESC, board LIMIT {LIVE_GAMES}",
            i64::MAX,
            now,
            now
        );
        self.db.read(select).await?.column("id")
    }

    /// All games that began after the cursor and before `until`, oldest first. For the admin alone.
    pub async fn games_between(&self, after: Cursor, until: Moment, limit: usize) -> Result<Vec<Cursor>> {
        let select = sql!(
            "SELECT id, created_at FROM games WHERE (created_at, id) > (?, ?) AND created_at < ?
             ORDER BY created_at, id LIMIT ?",
            after.created_at,
            after.game,
            until,
            limit
        );
        self.db.read(select).await?.all(read_cursor)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_cursor_reads_back_as_itself(ms: i64, entropy: u128) {
            let cursor = Cursor { created_at: Moment(ms), game: GameId::from_entropy(entropy) };
            prop_assert_eq!(cursor.to_string().parse(), Ok(cursor));
        }

        #[test]
        fn any_other_text_is_refused_or_means_one_cursor(text in "[-+0-9]{0,22}-?([a-zA-Z0-9]{12}|\\PC{0,14})") {
            if let Ok(cursor) = text.parse::<Cursor>() {
                prop_assert!(text.ends_with(cursor.game.as_str()));
                prop_assert_eq!(cursor.to_string().parse(), Ok(cursor));
            }
        }
    }
}
