//! Reading games' logs apart from the journal, and packing the rows of those that have ended.

use std::collections::HashMap;

use flagfall_game::{Event, GameId, Seq};
use flagfall_proto::{decode_event, decode_log, encode_log};

use crate::sql::{Database, MAX_ROWS, Result, Row, Rows, Sql, StoreError, Transaction, Value, sql, values};

/// Each game's events in order, or why they cannot be read. A game with no such events is left out.
pub type Logs = HashMap<GameId, Result<Vec<Event>>>;

pub(crate) const OR_REPLACE_LOG: &str = "ON CONFLICT (game_id) DO UPDATE SET body = excluded.body";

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
    logs.values_mut().for_each(put_in_order);
    logs.retain(|_, log| !log.as_ref().is_ok_and(Vec::is_empty));
    Ok(())
}

/// An event may be stored in two forms at once. If they differ, there have been two timelines.
fn put_in_order(log: &mut Result<Vec<Event>>) {
    let Ok(events) = log else { return };
    events.sort_by_key(|event| event.seq);
    events.dedup();
    if let Some(pair) = events.windows(2).find(|pair| pair[0].seq == pair[1].seq) {
        *log = Err(StoreError::Unreadable(format!("a log has two different events numbered {}", pair[0].seq)));
    }
}

/// Adds what the journal has.
pub fn merge_logs(logs: &mut Logs, tails: impl IntoIterator<Item = (GameId, Vec<Event>)>) {
    for (game, tail) in tails.into_iter().filter(|(_, tail)| !tail.is_empty()) {
        let log = logs.entry(game).or_insert(Ok(Vec::new()));
        log.iter_mut().for_each(|events| events.extend(&tail));
        put_in_order(log);
    }
}

pub(crate) async fn logs(db: &Database, wanted: &[(GameId, Seq)]) -> Result<Logs> {
    let mut logs = Logs::new();
    for some in wanted.chunks(MAX_ROWS) {
        read_logs(&db.read(select_logs(some)).await?, &mut logs)?;
    }
    Ok(logs)
}

/// Puts the rows that any of these games has into its packed log. A damaged log keeps them, for someone to repair.
pub(crate) async fn pack(transaction: &mut Transaction, ids: &[GameId]) -> Result<()> {
    let with_rows = sql!("SELECT DISTINCT game_id FROM events WHERE game_id IN ?", Value::list(ids));
    let ids: Vec<GameId> = transaction.run(with_rows).await?.column("game_id")?;
    let mut logs = Logs::new();
    read_logs(&transaction.run(select_logs(&Vec::from_iter(ids.iter().map(|&id| (id, 1))))).await?, &mut logs)?;
    // Packing would number over a gap.
    let whole = Vec::from_iter(logs.iter().filter_map(|(&id, events)| {
        Some((id, events.as_ref().ok().filter(|events| events.iter().zip(1..).all(|(e, seq)| e.seq == seq))?))
    }));
    let rows = whole.iter().map(|&(id, events)| values![id, Value::Blob(encode_log(events))]);
    transaction
        .run(sql!("INSERT INTO packed_logs (game_id, body) VALUES ? {OR_REPLACE_LOG}", Value::rows(rows)))
        .await?;
    let packed = Value::list(whole.iter().map(|(id, _)| id));
    transaction.run(sql!("DELETE FROM events WHERE game_id IN ?", packed)).await?;
    Ok(())
}
