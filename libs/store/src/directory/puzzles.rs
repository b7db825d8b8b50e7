//! Puzzles: adding them, and choosing some.

use flagfall_game::{ByColor, GameId, PlayerId};
use flagfall_puzzles::{Mined, Puzzle, Themes};

use super::handle::Directory;
use crate::sql::{Database, MAX_ROWS, Result, Row, Rows, Sql, Transaction, Value, sql, values};

pub(super) const BAND: u16 = 50;
/// How many are looked at in each direction, so that a rare theme costs little.
const MAX_PASSED: usize = 20_000;
const MAX_OWN_GAMES: usize = 1_000;

pub struct StoredPuzzle {
    pub puzzle: Puzzle,
    pub plays: u32,
    /// A game that it is from, the plies before it, and that game's players.
    pub source: Option<(GameId, u32, ByColor<String>)>,
}

/// Which puzzles are wanted.
pub struct Wanted {
    /// Any of which will do. With none, all do.
    pub themes: Themes,
    /// Whose attempts rule a puzzle out.
    pub new_to: Option<PlayerId>,
    pub count: usize,
}

/// Says how many were new.
async fn insert(transaction: &mut Transaction, puzzles: &[&Puzzle]) -> Result<usize> {
    let themes = Themes(puzzles.iter().fold(0, |all, it| all | it.themes.0));
    let bits = Value::rows(themes.iter().map(|theme| values![Themes::from_iter([theme]).0]));
    transaction.run(sql!("INSERT INTO puzzle_themes (theme) VALUES ? ON CONFLICT DO NOTHING", bits)).await?;
    let row = |it: &&Puzzle| {
        values![&*it.id, &*it.fen, &*it.moves, it.rating, it.deviation, it.rating / BAND, it.themes.0, 0]
    };
    let insert = sql!(
        "INSERT INTO puzzles (id, fen, moves, rating, deviation, band, themes, plays) VALUES ?
         ON CONFLICT DO NOTHING RETURNING id",
        Value::rows(puzzles.iter().map(row))
    );
    Ok(transaction.run(insert).await?.len())
}

pub(super) async fn add_mined(transaction: &mut Transaction, game: GameId, mined: &[Mined]) -> Result<()> {
    // A load test's games may have been removed meanwhile.
    if !mined.is_empty() && !transaction.run(sql!("SELECT id FROM games WHERE id = ?", game)).await?.is_empty() {
        insert(transaction, &Vec::from_iter(mined.iter().map(|it| &it.puzzle))).await?;
        let rows = Value::rows(mined.iter().map(|it| values![&*it.puzzle.id, game, it.plies]));
        transaction
            .run(sql!("INSERT INTO puzzle_sources (puzzle_id, game_id, plies) VALUES ? ON CONFLICT DO NOTHING", rows))
            .await?;
    }
    Ok(())
}

pub(super) const PUZZLE: &str = "id, fen, moves, rating, deviation, themes, plays";

pub(super) fn read_puzzle(row: &Row) -> Result<Puzzle> {
    Ok(Puzzle {
        id: row.get("id")?,
        fen: row.get("fen")?,
        moves: row.get("moves")?,
        rating: row.int("rating")?,
        deviation: row.int("deviation")?,
        themes: Themes(row.int("themes")?),
    })
}

impl Wanted {
    /// The wanted ones on both sides of this place, each with its band.
    async fn around(&self, db: &Database, band: i64, start: &str) -> Result<Vec<(i64, String)>> {
        let mut found = Vec::new();
        for (side, way) in [(">=", "ASC"), ("<", "DESC")] {
            let among = sql!(
                "SELECT band AS place, id, themes FROM puzzles WHERE (band, id) {side} (?, ?)
                 ORDER BY band {way}, id {way} LIMIT {MAX_PASSED}",
                band,
                start
            );
            found.extend(self.sift(db, among, &format!("place {way}, id {way}")).await?);
        }
        Ok(found)
    }

    /// The wanted ones of those that `among` selects, in its order, which is by `order`.
    async fn sift(&self, db: &Database, among: Sql, order: &str) -> Result<Vec<(i64, String)>> {
        let text = format!(
            "SELECT place, id FROM ({}) AS some_puzzles WHERE (? = 0 OR themes & ? <> 0)
                 AND (SELECT 1 FROM puzzle_attempts WHERE player_id = ? AND puzzle_id = id) IS NULL ORDER BY {order} LIMIT ?",
            among.text
        );
        let values = [among.values, values![self.themes.0, self.themes.0, self.new_to, self.count]].concat();
        db.read(Sql { text, values }).await?.all(|row| Ok((row.int("place")?, row.get("id")?)))
    }
}

impl Directory {
    /// Says how many were new. Each thousand is a commit of its own, so that no move waits for long.
    pub async fn add_puzzles(&self, puzzles: &[Puzzle]) -> Result<usize> {
        let mut added = 0;
        for some in puzzles.chunks(MAX_ROWS) {
            let mut transaction = self.db.begin().await?;
            added += insert(&mut transaction, &Vec::from_iter(some)).await?;
            transaction.commit().await?;
        }
        Ok(added)
    }

    /// In the order of `ids`. Of several games that one is from, it names the reader's.
    pub async fn puzzles(&self, ids: &[String], reader: Option<PlayerId>) -> Result<Vec<StoredPuzzle>> {
        let rows = self.db.read(sql!("SELECT {PUZZLE} FROM puzzles WHERE id IN ?", Value::list(ids))).await?;
        let name = |side| format!("(SELECT name FROM players WHERE players.id = {side}_id) AS {side}");
        let [white, black] = ["white", "black"].map(name);
        let select = sql!(
            "SELECT puzzle_id, game_id, plies, {white}, {black} FROM (
                 SELECT puzzle_id, game_id, plies, white_id, black_id, ROW_NUMBER() OVER (PARTITION BY puzzle_id
                     ORDER BY CASE WHEN ? IN (white_id, black_id) THEN 0 ELSE 1 END, created_at) AS place
                 FROM puzzle_sources JOIN games ON id = game_id WHERE puzzle_id IN ?
             ) AS sources WHERE place = 1",
            reader,
            Value::list(ids)
        );
        let sources = self.db.read(select).await?.all(|row| {
            let players = ByColor { white: row.get("white")?, black: row.get("black")? };
            Ok((row.get::<String>("puzzle_id")?, (row.parse("game_id")?, row.int("plies")?, players)))
        })?;
        let mut found = rows.all(|row| {
            let puzzle = read_puzzle(row)?;
            let source = sources.iter().find(|(id, _)| *id == puzzle.id).map(|(_, source)| source.clone());
            Ok(StoredPuzzle { puzzle, plays: row.int("plays")?, source })
        })?;
        found.sort_by_key(|stored| ids.iter().position(|id| *id == stored.puzzle.id));
        Ok(found)
    }

    /// The nearest to a rating first, and within one band those whose ids are next to `start`.
    pub async fn puzzles_near(&self, rating: u16, start: &str, wanted: &Wanted) -> Result<Vec<String>> {
        let stocked = sql!("SELECT theme FROM puzzle_themes WHERE theme & ? <> 0", wanted.themes.0);
        if wanted.themes != Themes::default() && self.db.read(stocked).await?.is_empty() {
            return Ok(Vec::new());
        }
        let band = i64::from(rating / BAND);
        let distance = |&(place, _): &(i64, String)| place.abs_diff(band);
        let mut found = wanted.around(&self.db, band, start).await?;
        // A search enters any other band at one of its ends, and so would give everyone the same few.
        if let Some(&(nearest, _)) = found.iter().min_by_key(|it| distance(it)).filter(|(place, _)| *place != band) {
            let mut within = wanted.around(&self.db, nearest, start).await?;
            within.retain(|(place, _)| *place == nearest);
            found.retain(|it| !within.contains(it));
            found.splice(..0, within);
        }
        found.sort_by_key(distance);
        Ok(found.into_iter().take(wanted.count).map(|(_, id)| id).collect())
    }

    /// From the player's own games, the latest first.
    pub async fn puzzles_of(&self, player: PlayerId, wanted: &Wanted) -> Result<Vec<String>> {
        let among = sql!(
            "SELECT MAX(created_at) AS place, id, themes
             FROM (SELECT game_id, created_at FROM seats WHERE player_id = ? ORDER BY created_at DESC LIMIT {MAX_OWN_GAMES}) AS own
             JOIN puzzle_sources USING (game_id) JOIN puzzles ON id = puzzle_id GROUP BY id, themes",
            player
        );
        Ok(wanted.sift(&self.db, among, "place DESC, id").await?.into_iter().map(|(_, id)| id).collect())
    }

    pub async fn daily_puzzle(&self, day: i64) -> Result<Option<String>> {
        self.db
            .read(sql!("SELECT puzzle_id FROM daily_puzzles WHERE day = ?", day))
            .await?
            .one(|row| row.get("puzzle_id"))
    }

    /// The first choice for a day stands, whatever is added or rated later.
    pub async fn choose_daily_puzzle(&self, day: i64, id: &str) -> Result<()> {
        self.db
            .write(sql!("INSERT INTO daily_puzzles (day, puzzle_id) VALUES (?, ?) ON CONFLICT DO NOTHING", day, id))
            .await
            .map(drop)
    }
}
