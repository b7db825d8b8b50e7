//! Gathering further cells' games into a copy of the directory, which so becomes a site of one cell.
//!
//! Each cell is read as of a moment just before the directory's, so the directory knows all of its games. Either of
//! the two may then know of an end that the other does not.

use flagfall_game::GameId;

use crate::{
    bridge::ends::{END, take_ends},
    cell::{chat, logs::OR_REPLACE_LOG},
    cells::ELSEWHERE,
    sql::{
        Database, MAX_ROWS, Result, Rows, StoreError, Transaction, Value, sql,
        stage::{ENDED, RUNNING},
        values,
    },
};

/// The rest of a cell's database is copied from the directory, or describes its processes.
pub(super) const TABLES: [&str; 5] = ["events", "packed_logs", "journal", "tails", "chat"];

/// For when every table has been copied. `cells` are as they were read then, and `current` as they are now.
pub(super) async fn reconcile(cells: &mut [Transaction], current: &[Database], to: &mut Transaction) -> Result<()> {
    let ended = format!("SELECT id FROM games WHERE stage > {RUNNING} AND partition_id < 0");
    let unlogged = sql!("{ended} AND NOT EXISTS (SELECT 1 FROM packed_logs WHERE game_id = id)");
    let mut cut_short: Vec<GameId> = to.run(unlogged).await?.column("id")?;
    for cell in cells {
        let running = cell.run(sql!("SELECT id FROM games WHERE stage = {RUNNING}")).await?.column::<GameId>("id")?;
        for some in running.chunks(MAX_ROWS) {
            cut_short.extend(to.run(sql!("{ended} AND id IN ?", Value::list(some))).await?.column::<GameId>("id")?);
        }
        for ends in cell.run(sql!("SELECT {END} FROM games WHERE stage = {ENDED}")).await?.chunks(MAX_ROWS) {
            to.run(take_ends(ends)?).await?;
        }
    }
    cut_short.sort_unstable();
    cut_short.dedup();
    for some in cut_short.chunks(MAX_ROWS) {
        // A game's whole log is committed with its end.
        let mut logs = Vec::new();
        for cell in current {
            let rows =
                cell.read(sql!("SELECT game_id, body FROM packed_logs WHERE game_id IN ?", Value::list(some))).await?;
            logs.extend(rows.all(|row| Ok(values![row.get::<&str>("game_id")?, Value::Blob(row.get("body")?)]))?);
        }
        if logs.len() < some.len() {
            return Err(StoreError::Unreadable("a game that has ended has its log in no cell".into()));
        }
        to.run(sql!("INSERT INTO packed_logs (game_id, body) VALUES ? {OR_REPLACE_LOG}", Value::Rows(logs))).await?;
    }
    let erase = chat::erase("player_id IN (SELECT player_id FROM marks WHERE admission = 'closed')");
    to.run(sql!("{erase}")).await?;
    to.run(sql!("UPDATE games SET partition_id = partition_id + {ELSEWHERE} WHERE partition_id < 0")).await.map(drop)
}
