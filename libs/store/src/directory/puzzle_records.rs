//! Attempts at puzzles. A player's first at each is a rated game between the two.

use flagfall_game::{Moment, PlayerId};
use flagfall_model::{Glicko2Rating, Outcomes, Rating};

use super::{
    account_row::lock_players,
    handle::Directory,
    puzzles::{BAND, PUZZLE, read_puzzle},
};
use crate::sql::{Result, Row, Rows, Sql, Value, sql, values};

pub const FIRST_PUZZLE_RATING: u16 = 1_200;
const RECORD: &str = "rating, deviation, volatility, attempts, streak, best_streak, updated_at";

#[derive(Debug, Clone, Copy)]
pub struct PuzzleRecord {
    /// Its games are their attempts.
    pub rating: Rating,
    pub streak: u32,
    pub best_streak: u32,
}

fn rated(rating: u16, deviation: f64, now: Moment) -> Rating {
    Rating {
        glicko: Glicko2Rating { rating: rating.into(), deviation, ..Default::default() },
        games: 0,
        updated_at: now,
    }
}

fn select(player: PlayerId) -> Sql {
    sql!("SELECT {RECORD} FROM puzzle_records WHERE player_id = ?", player)
}

fn read_record(rows: Vec<Row>) -> Result<PuzzleRecord> {
    let first = PuzzleRecord { rating: rated(FIRST_PUZZLE_RATING, 350.0, Moment(0)), streak: 0, best_streak: 0 };
    let stored = rows.one(|row| {
        let glicko = Glicko2Rating {
            rating: row.get("rating")?,
            deviation: row.get("deviation")?,
            volatility: row.get("volatility")?,
        };
        let rating = Rating { glicko, games: row.int("attempts")?, updated_at: row.moment("updated_at")? };
        Ok(PuzzleRecord { rating, streak: row.int("streak")?, best_streak: row.int("best_streak")? })
    });
    Ok(stored?.unwrap_or(first))
}

impl Directory {
    pub async fn puzzle_record(&self, player: PlayerId) -> Result<PuzzleRecord> {
        read_record(self.db.read(select(player)).await?)
    }

    /// Gives the player's record, and if this was their first attempt, what it did to their rating. Anyone can be any
    /// number of guests, so `rates_puzzle` is for members.
    pub async fn note_attempt(
        &self,
        player: PlayerId,
        id: &str,
        is_solved: bool,
        rates_puzzle: bool,
        now: Moment,
    ) -> Result<(PuzzleRecord, Option<i32>)> {
        let mut transaction = self.db.begin().await?;
        lock_players(&mut transaction, &[player]).await?;
        let before = read_record(transaction.run(select(player)).await?)?;
        let insert = "INSERT INTO puzzle_attempts (player_id, puzzle_id, at, solved) VALUES (?, ?, ?, ?)";
        let is_first = !transaction
            .run(sql!("{insert} ON CONFLICT DO NOTHING RETURNING at", player, id, now, is_solved))
            .await?
            .is_empty();
        let stored = transaction.run(sql!("SELECT {PUZZLE} FROM puzzles WHERE id = ? FOR NO KEY UPDATE", id)).await?;
        let Some(puzzle) = stored.one(read_puzzle)?.filter(|_| is_first) else { return Ok((before, None)) };

        let difficulty = rated(puzzle.rating, puzzle.deviation.into(), now);
        let (theirs, its) = if is_solved { (Outcomes::WIN, Outcomes::LOSS) } else { (Outcomes::LOSS, Outcomes::WIN) };
        let rating = before.rating.after(&[(difficulty, theirs)], now);
        let streak = if is_solved { before.streak + 1 } else { 0 };
        let record = PuzzleRecord { rating, streak, best_streak: before.best_streak.max(streak) };
        let mut row = values![player];
        row.extend([rating.glicko.rating, rating.glicko.deviation, rating.glicko.volatility].map(Value::Real));
        row.extend(values![rating.games, streak, record.best_streak, now]);
        transaction.run(sql!("DELETE FROM puzzle_records WHERE player_id = ?", player)).await?;
        transaction.run(sql!("INSERT INTO puzzle_records (player_id, {RECORD}) VALUES ?", Value::rows([row]))).await?;

        let after = if rates_puzzle { difficulty.after(&[(before.rating, its)], now) } else { difficulty };
        let shown = after.shown().clamp(1, 4_000);
        let update = sql!(
            "UPDATE puzzles SET rating = ?, deviation = ?, band = ?, plays = plays + 1 WHERE id = ?",
            shown,
            after.glicko.deviation.round() as i32,
            shown / i32::from(BAND),
            id
        );
        transaction.run(update).await?;
        transaction.commit().await.map(|()| (record, Some(rating.shown() - before.rating.shown())))
    }
}
