//! The group commit: many games' events in one fenced write.

use flagfall_game::{Event, Game, GameId, Moment};
use flagfall_model::{Color, Status};
use flagfall_proto::encode_event;
use sqlx::Executor;

use super::chat::{CHAT, ChatLine};
use crate::sql::{
    Backend, Connection, Database, MAX_ROWS, Pool, Result, RunId, StoreError, Value, sql, stage::ENDED, values,
};

#[derive(Debug, Clone, Default)]
pub struct Append {
    pub events: Vec<(GameId, Event)>,
    pub ends: Vec<GameEnd>,
    pub chat: Vec<ChatLine>,
}

/// What a game's row says once it has ended.
#[derive(Debug, Clone, Copy)]
pub struct GameEnd {
    pub game: GameId,
    status: Status,
    rates: bool,
    public_at: Moment,
}

impl GameEnd {
    pub fn of(game: &Game) -> Self {
        Self {
            game: game.setup().id,
            status: game.outcome().into(),
            rates: game.counts_for_rating(),
            public_at: game.setup().public_at(game.last_changed_at()),
        }
    }
}

impl Append {
    pub fn len(&self) -> usize {
        self.events.len() + self.chat.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

// FOR KEY SHARE makes a takeover wait for this commit; without it, both owners could append.
const APPEND_EVENTS: &str = "
    WITH fence AS MATERIALIZED (SELECT FROM shards WHERE id = $1 FOR KEY SHARE)
    INSERT INTO events (game_id, seq, body)
    SELECT id, seq, body FROM UNNEST($2::text[], $3::bigint[], $4::bytea[]) AS new (id, seq, body)
    WHERE EXISTS (SELECT FROM fence)";

const APPEND_ALL: &str = "
    WITH fence AS MATERIALIZED (SELECT FROM shards WHERE id = $1 FOR KEY SHARE),
    logged AS (
        INSERT INTO events (game_id, seq, body)
        SELECT id, seq, body FROM UNNEST($2::text[], $3::bigint[], $4::bytea[]) AS new (id, seq, body)
        WHERE EXISTS (SELECT FROM fence)),
    ended AS (
        UPDATE games SET stage = 1 /* ENDED */, status = ends.status, rates = ends.rates, public_at = ends.public_at
        FROM UNNEST($5::text[], $6::text[], $7::bigint[], $8::bigint[]) AS ends (id, status, rates, public_at)
        WHERE games.id = ANY($5) AND games.id = ends.id AND EXISTS (SELECT FROM fence)),
    said AS (
        INSERT INTO chat (game_id, line, color, message_id, text, at)
        SELECT id, line, color, message_id, text, at
        FROM UNNEST($9::text[], $10::bigint[], $11::text[], $12::text[], $13::text[], $14::bigint[])
            AS new (id, line, color, message_id, text, at)
        WHERE EXISTS (SELECT FROM fence))
    SELECT FROM fence";

pub(crate) async fn append(db: &Database, run: &RunId, append: Append) -> Result<()> {
    match &*db.0 {
        Backend::Postgres { pool, appender, .. } => {
            let mut kept = appender.lock().await;
            // Taken out, so that a connection whose statement failed or was cancelled is never used again.
            let mut connection = match kept.take() {
                Some((owner, connection)) if owner == *run => connection,
                _ => Box::new(connect_appender(pool, run).await?),
            };
            append_to_postgres(&mut connection, run, &append).await?;
            *kept = Some((run.clone(), connection));
            Ok(())
        }
        Backend::Sqlite { .. } => append_to_sqlite(db, run, append).await,
    }
}

async fn append_to_sqlite(db: &Database, run: &RunId, append: Append) -> Result<()> {
    // A deposed run finds no row, and its null breaks the whole statement.
    let insert = |events: &[(GameId, Event)]| {
        let rows = events.iter().map(|(game, event)| values![*game, event.seq, Value::Blob(encode_event(event))]);
        sql!(
            "INSERT INTO events (game_id, seq, body)
             SELECT column1, column2 * (SELECT 1 FROM shards WHERE id = ?), column3 FROM (VALUES ?)",
            run,
            Value::rows(rows)
        )
    };
    if append.ends.is_empty() && append.chat.is_empty() && append.events.len() <= MAX_ROWS {
        return match db.write(insert(&append.events)).await {
            Err(error) if error.has_code(SQLITE_CONSTRAINT_NOTNULL) => Err(StoreError::Deposed),
            written => written.map(drop),
        };
    }
    let mut transaction = db.begin().await?;
    if transaction.run(sql!("SELECT id FROM shards WHERE id = ?", run)).await?.is_empty() {
        return Err(StoreError::Deposed);
    }
    for events in append.events.chunks(MAX_ROWS) {
        transaction.run(insert(events)).await?;
    }
    for ends in append.ends.chunks(MAX_ROWS) {
        let rows = ends.iter().map(|end| values![end.game, Value::word(end.status), end.rates, end.public_at]);
        let update = sql!(
            "WITH ends (id, status, rates, public_at) AS (VALUES ?)
                 UPDATE games SET stage = {ENDED}, status = ends.status, rates = ends.rates, public_at = ends.public_at
                 FROM ends WHERE games.id = ends.id",
            Value::rows(rows)
        );
        transaction.run(update).await?;
    }
    for lines in append.chat.chunks(MAX_ROWS) {
        let rows =
            lines.iter().map(|line| values![line.game, line.line, line.from, &*line.message_id, &*line.text, line.at]);
        transaction.run(sql!("INSERT INTO chat ({CHAT}) VALUES ?", Value::rows(rows))).await?;
    }
    transaction.commit().await
}

const SQLITE_CONSTRAINT_NOTNULL: &str = "1299";

async fn connect_appender(pool: &Pool, run: &RunId) -> Result<Connection> {
    let mut connection = pool.connect().await?;
    // Its two statements are planned once, perhaps while the tables are still empty.
    let settings = sqlx::query(
        "SELECT set_config('application_name', $1, false),
             set_config('plan_cache_mode', 'force_generic_plan', false), set_config('enable_seqscan', 'off', false)",
    );
    connection.call(|raw| raw.execute(settings.bind(run.application_name()))).await?;
    Ok(connection)
}

async fn append_to_postgres(connection: &mut Connection, run: &RunId, append: &Append) -> Result<()> {
    fn column<'a, T, U>(items: &'a [T], field: impl Fn(&'a T) -> U) -> Vec<U> {
        items.iter().map(field).collect()
    }
    let Append { events, ends, chat } = append;
    let only_events = ends.is_empty() && chat.is_empty();
    let mut query = sqlx::query(if only_events { APPEND_EVENTS } else { APPEND_ALL })
        .bind(&run.0)
        .bind(column(events, |(game, _)| game.as_str()))
        .bind(column(events, |(_, event)| i64::from(event.seq)))
        .bind(column(events, |(_, event)| encode_event(event)));
    if !only_events {
        query = query
            .bind(column(ends, |end| end.game.as_str()))
            .bind(column(ends, |end| <&str>::from(end.status)))
            .bind(column(ends, |end| i64::from(end.rates)))
            .bind(column(ends, |end| end.public_at.0))
            .bind(column(chat, |line| line.game.as_str()))
            .bind(column(chat, |line| i64::from(line.line)))
            .bind(column(chat, |line| <&str>::from(Color::from(line.from))))
            .bind(column(chat, |line| line.message_id.as_str()))
            .bind(column(chat, |line| line.text.as_str()))
            .bind(column(chat, |line| line.at.0));
    }
    let done = connection.commit(|raw| query.execute(raw)).await?;
    if done.rows_affected() == 0 { Err(StoreError::Deposed) } else { Ok(()) }
}
