//! Reading games' logs, and packing those that have ended.

use flagfall_api::{self as api, Record};
use flagfall_game::{Color, GameId, Moment, Seq};
use flagfall_proto::{decode_event, decode_log, encode_log};
use flagfall_telemetry::warn_rarely;

use crate::{
    ChatLine, Logs, Result, Store,
    row::{Row, Rows},
    sql::{Database, MAX_ROWS, Sql, Value, sql, values},
    stage::{PACKED, SETTLED},
};

/// How many games one transaction packs. It keeps SQLite's only writer from moves meanwhile.
pub const PACKED_AT_ONCE: usize = 50;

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

/// A damaged line keeps its place, so that it costs its own game no more than its text, and other games nothing.
fn read_chat_line(row: &Row) -> Result<ChatLine> {
    let game = row.parse("game_id")?;
    let line = row.int("line")?;
    let read = || -> Result<_> {
        let from = row.parse::<api::Color>("color")?.into();
        let at = row.moment("at")?;
        Ok(ChatLine { game, line, from, message_id: row.get("message_id")?, text: row.get("text")?, at })
    };
    Ok(read().unwrap_or_else(|error| {
        warn_rarely!(%game, line, %error, "cannot read a line of chat");
        let message_id = format!("unreadable-{line}");
        let text = "(unreadable)".into();
        ChatLine { game, line, from: Color::White, message_id, text, at: Moment::default() }
    }))
}

impl Database {
    pub(crate) async fn logs(&self, wanted: &[(GameId, Seq)]) -> Result<Logs> {
        let mut logs = Logs::new();
        for some in wanted.chunks(MAX_ROWS) {
            read_logs(&self.read(select_logs(some)).await?, &mut logs)?;
        }
        Ok(logs)
    }

    pub(crate) async fn chats(&self, ids: &[GameId]) -> Result<Vec<ChatLine>> {
        let select = sql!("SELECT * FROM chat WHERE game_id IN ? ORDER BY game_id, line", Value::list(ids));
        self.read(select).await?.all(read_chat_line)
    }
}

impl Store {
    pub async fn record(&self, id: GameId) -> Result<Option<Record>> {
        self.each_record(&[id]).await?.pop().transpose()
    }

    /// In the order of `ids`. One that is missing or unreadable is left out, and spoils no other.
    pub async fn records(&self, ids: &[GameId]) -> Result<Vec<Record>> {
        let note = |error: &_| warn_rarely!(%error, "a game was left out of a list");
        Ok(self.each_record(ids).await?.into_iter().filter_map(|record| record.inspect_err(note).ok()).collect())
    }

    async fn each_record(&self, ids: &[GameId]) -> Result<Vec<Result<Record>>> {
        // The rows first: a game that has its rating changes then has its last event too.
        let mut rows = self.db.games(ids).await?;
        let mut logs = self.db.logs(&Vec::from_iter(rows.keys().map(|&id| (id, 1)))).await?;
        let records =
            ids.iter().filter_map(|id| {
                let row = rows.remove(id)?;
                let events = logs.remove(id).unwrap_or(Ok(Vec::new()));
                Some(row.and_then(|row| {
                    Ok(Record { setup: row.setup, events: events?, rating_changes: row.rating_changes })
                }))
            });
        Ok(records.collect())
    }

    /// Packs some settled games whose end has been public since `before`, and says how many.
    pub async fn pack_logs(&self, before: Moment) -> Result<usize> {
        let due = format!("SELECT id FROM games WHERE stage = {SETTLED} AND public_at <= ?");
        if self.db.read(sql!("{due} LIMIT 1", before)).await?.is_empty() {
            return Ok(0);
        }
        let mut transaction = self.db.begin().await?;
        let take = sql!("{due} ORDER BY public_at LIMIT {PACKED_AT_ONCE} FOR UPDATE SKIP LOCKED", before);
        let ids: Vec<GameId> = transaction.run(take).await?.column("id")?;
        let mut logs = Logs::new();
        read_logs(&transaction.run(select_logs(&Vec::from_iter(ids.iter().map(|&id| (id, 1))))).await?, &mut logs)?;
        // A damaged log keeps its rows, for someone to repair. Packing would number over a gap.
        let whole = Vec::from_iter(logs.iter().filter_map(|(&id, events)| {
            Some((id, events.as_ref().ok().filter(|events| events.iter().zip(1..).all(|(e, seq)| e.seq == seq))?))
        }));
        let rows = whole.iter().map(|&(id, events)| values![id, Value::Blob(encode_log(events))]);
        transaction.run(sql!("INSERT INTO packed_logs VALUES ?", Value::rows(rows))).await?;
        let packed = Value::list(whole.iter().map(|(id, _)| id));
        transaction.run(sql!("DELETE FROM events WHERE game_id IN ?", packed)).await?;
        transaction.run(sql!("UPDATE games SET stage = {PACKED} WHERE id IN ?", Value::list(&ids))).await?;
        transaction.commit().await?;
        Ok(ids.len())
    }
}
