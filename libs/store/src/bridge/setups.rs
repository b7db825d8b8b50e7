//! Reading how games were set up, with their players' names of today.

use std::collections::HashMap;

use flagfall_game::{ByColor, GameId, Moment, Seat, Setup};
use flagfall_model::{Admission, Origin};
use flagfall_ring::Partition;

use super::handle::Bridge;
use crate::{
    cell::{GameRow, Renamed, StartedGame},
    sql::{
        Database, MAX_ROWS, Result, Row, Rows, RunId, Sql, TERMS, Value, read_terms, sql,
        stage::{RUNNING, SETTLED},
    },
};

fn read_game(row: &Row) -> Result<GameRow> {
    let seat = |[id, name, bot, rating, device]: [&str; 5]| -> Result<Seat> {
        Ok(Seat {
            player: row.parse(id)?,
            name: row.get(name)?,
            is_bot: row.maybe_int(bot)? == Some(1),
            rating: row.int(rating)?,
            device: row.device(device)?,
        })
    };
    let setup = Setup {
        id: row.parse("id")?,
        seats: ByColor {
            white: seat(["white_id", "white_name", "white_bot", "white_rating", "white_device"])?,
            black: seat(["black_id", "black_name", "black_bot", "black_rating", "black_device"])?,
        },
        terms: read_terms(row)?,
        origin: row.parse::<Origin>("origin")?.into(),
        tag: row.get("tag")?,
        created_at: row.moment("created_at")?,
    };
    let changes = row.maybe_int("white_change")?.zip(row.maybe_int("black_change")?);
    let rating_changes = changes.map(|(white, black)| ByColor { white, black });
    Ok(GameRow { setup, has_ended: row.flag("stage")?, is_settled: row.int::<u8>("stage")? >= SETTLED, rating_changes })
}

pub(super) async fn games(db: &Database, ids: &[GameId]) -> Result<HashMap<GameId, Result<GameRow>>> {
    let mut games = HashMap::new();
    for some in ids.chunks(MAX_ROWS) {
        let select = sql!(
            "SELECT id, origin, tag, created_at, stage, {TERMS},
                 white_id, white_rating, white_device, white_change, black_id, black_rating, black_device, black_change,
                 (SELECT name FROM players WHERE id = white_id) AS white_name,
                 (SELECT name FROM players WHERE id = black_id) AS black_name,
                 (SELECT bot FROM marks WHERE player_id = white_id) AS white_bot,
                 (SELECT bot FROM marks WHERE player_id = black_id) AS black_bot
             FROM games WHERE id IN ?",
            Value::list(some)
        );
        games.extend(db.read(select).await?.all(|row| Ok((row.parse("id")?, read_game(row))))?);
    }
    Ok(games)
}

pub(super) async fn ticking_games(db: &Database, partitions: &[Partition]) -> Result<Vec<GameId>> {
    let select = sql!(
        "SELECT id FROM games WHERE stage = {RUNNING} AND partition_id IN ? AND base_ms IS NOT NULL",
        Value::partitions(partitions)
    );
    db.read(select).await?.column("id")
}

async fn read_started(db: &Database, select: Sql) -> Result<Vec<StartedGame>> {
    db.read(select).await?.all(|row| {
        Ok(StartedGame {
            id: row.parse("id")?,
            players: ByColor { white: row.parse("white_id")?, black: row.parse("black_id")? },
            timing: row.timing()?,
        })
    })
}

/// Each `+ 0` keeps the query on the index by time.
fn started() -> String {
    format!(
        "SELECT id, white_id, black_id, base_ms, increment_ms FROM games WHERE created_at >= ? AND stage + 0 = {RUNNING}"
    )
}

pub(super) async fn started_since(db: &Database, since: Moment, partitions: &[Partition]) -> Result<Vec<StartedGame>> {
    let started = started();
    read_started(db, sql!("{started} AND partition_id + 0 IN ?", since, Value::partitions(partitions))).await
}

impl Bridge {
    /// The running games that began since then, of the players whom this gateway has reported as present.
    pub async fn started_for(&self, gateway: &RunId, since: Moment) -> Result<Vec<StartedGame>> {
        let started = started();
        let is_here = "SELECT 1 FROM presence WHERE player_id IN (white_id, black_id) AND process_id = ? LIMIT 1";
        read_started(&self.db, sql!("{started} AND ({is_here}) = 1", since, gateway)).await
    }
}

pub(super) async fn renamed_since(db: &Database, since: Moment) -> Result<Vec<Renamed>> {
    let select =
        sql!("SELECT id, name, admission FROM marks JOIN players ON id = player_id WHERE changed_at >= ?", since);
    db.read(select).await?.all(|row| {
        let is_closed = row.parse::<Admission>("admission")? == Admission::Closed;
        Ok(Renamed { player: row.parse("id")?, name: row.get("name")?, is_closed })
    })
}
