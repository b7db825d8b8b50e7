//! Reading games' logs, and packing those that have ended.

use std::collections::HashMap;

use flagfall_game::{Event, GameId, Seq};
use flagfall_proto::{decode_event, decode_log, encode_log};

use crate::sql::{Database, MAX_ROWS, Result, Row, Sql, Transaction, Value, sql, values};

/// Each game's events in order, or why they cannot be read. A game with no such events is left out.
pub type Logs = HashMap<GameId, Result<Vec<Event>>>;

/// One statement, so that a log that is being packed is seen one way or the other. A packed log has the `seq` 0.
fn select_logs(wanted: &[(GameId, Seq)]) -> Sql {
    sql!(
        "WITH wanted (id, seq) AS (VALUES ?)
         SELECT game_id, events.seq, wanted.seq AS first_seq, body
         FROM wanted JOIN events ON game_id = wanted.id AND events.seq >= wanted.seq
         UNION ALL
         SELECT game_id, 0, wanted.seq, body FROM wanted JOIN packed_logs ON game_id = wanted.id",
        Value::rows(wanted.iter().map(|&(game, seq)| values![game, seq]))
    )
}

fn read_logs(rows: &[Row], logs: &mut Logs) -> Result<()> {
    for row in rows {
        let (seq, first_seq, body): (Seq, Seq, &[u8]) = (row.int("seq")?, row.int("first_seq")?, row.get("body")?);
        let log = logs.entry(row.parse("game_id")?).or_insert(Ok(Vec::new()));
        let Ok(events) = log else { continue };
        let read = match seq {
            0 => decode_log(body).map(|all| events.extend(all.into_iter().filter(|event| event.seq >= first_seq))),
            _ => decode_event(seq, body).map(|event| events.push(event)),
        };
        if let Err(error) = read {
            *log = Err(error.into());
        }
    }
    logs.values_mut().flatten().for_each(|events| events.sort_unstable_by_key(|event| event.seq));
    Ok(())
}

pub(crate) async fn logs(db: &Database, wanted: &[(GameId, Seq)]) -> Result<Logs> {
    let mut logs = Logs::new();
    for some in wanted.chunks(MAX_ROWS) {
        read_logs(&db.read(select_logs(some)).await?, &mut logs)?;
    }
    Ok(logs)
}

/// Puts each of these games' logs into one row. A damaged log keeps its rows, for someone to repair.
pub(crate) async fn pack(transaction: &mut Transaction, ids: &[GameId]) -> Result<()> {
    let mut logs = Logs::new();
    read_logs(&transaction.run(select_logs(&Vec::from_iter(ids.iter().map(|&id| (id, 1))))).await?, &mut logs)?;
    // Packing would number over a gap.
    let whole = Vec::from_iter(logs.iter().filter_map(|(&id, events)| {
        Some((id, events.as_ref().ok().filter(|events| events.iter().zip(1..).all(|(e, seq)| e.seq == seq))?))
    }));
    let rows = whole.iter().map(|&(id, events)| values![id, Value::Blob(encode_log(events))]);
    transaction.run(sql!("INSERT INTO packed_logs (game_id, body) VALUES ?", Value::rows(rows))).await?;
    let packed = Value::list(whole.iter().map(|(id, _)| id));
    transaction.run(sql!("DELETE FROM events WHERE game_id IN ?", packed)).await?;
    Ok(())
}
