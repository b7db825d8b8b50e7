//! One way to run a statement on either database.
//!
//! A statement marks its values with `?`. A list follows `IN`, and rows follow `VALUES`. `{NOW}` is the database's
//! clock. Row locks (`FOR UPDATE` and its like) are dropped for SQLite, which has only one writer.

use std::{fmt::Write, time::Duration};

use flagfall_game::{DeviceId, EntryId, GameId, Moment, PlayerId};
use sqlx::{AssertSqlSafe, PgConnection, PgPool, Postgres, Sqlite};
use tokio::{
    sync::{Mutex, OwnedSemaphorePermit},
    time::timeout,
};

use crate::{Result, RunId, lane::Lane, row::Row};

/// Longer than the server's own statement timeout, so this ends only a wait on a silent server.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);
/// The most rows or list items that one statement should carry. SQLite takes 32,766 values.
pub(crate) const MAX_ROWS: usize = 1_000;

pub(crate) enum Database {
    Postgres {
        pool: PgPool,
        /// Kept out of the pool, which pings on every release.
        appender: Mutex<Option<(RunId, PgConnection)>>,
    },
    Sqlite {
        writer: Lane,
        readers: Lane,
    },
}

pub(crate) enum Transaction {
    Postgres(sqlx::Transaction<'static, Postgres>),
    Sqlite { transaction: sqlx::Transaction<'static, Sqlite>, _turn: OwnedSemaphorePermit },
}

#[derive(Debug, Clone)]
pub(crate) enum Value {
    Int(Option<i64>),
    Real(f64),
    Text(Option<String>),
    Blob(Vec<u8>),
    Ints(Vec<i64>),
    Texts(Vec<String>),
    Rows(Vec<Vec<Value>>),
}

pub(crate) struct Sql {
    pub text: String,
    pub values: Vec<Value>,
}

/// A row for `VALUES ?`.
macro_rules! values {
    ($($value:expr),* $(,)?) => { vec![$($crate::sql::Value::from($value)),*] };
}

/// A statement and its values. The text may splice in constants, as `format!` does.
macro_rules! sql {
    ($text:literal $(, $value:expr)* $(,)?) => {
        $crate::sql::Sql { text: format!($text), values: $crate::sql::values![$($value),*] }
    };
}

pub(crate) use {sql, values};

/// The database's clock, for splicing into a statement.
pub(crate) const NOW: &str = "{now}";

impl Value {
    pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> Self {
        Self::Texts(items.into_iter().map(|item| item.to_string()).collect())
    }

    pub fn rows(rows: impl IntoIterator<Item = Vec<Value>>) -> Self {
        Self::Rows(rows.into_iter().collect())
    }

    /// An enum, by its name in the API.
    pub fn word(word: impl Into<&'static str>) -> Self {
        word.into().into()
    }
}

macro_rules! value_from {
    ($variant:ident: $($type:ty = $convert:expr;)+) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Some(value).into()
            }
        }

        impl From<Option<$type>> for Value {
            fn from(value: Option<$type>) -> Self {
                Self::$variant(value.map($convert))
            }
        }
    )+};
}

value_from! { Int:
    i64 = i64::from;
    i32 = i64::from;
    u32 = i64::from;
    u16 = i64::from;
    bool = i64::from;
    usize = |count| count as i64;
    Moment = |moment| moment.0;
    DeviceId = |device| device.0.cast_signed();
}

value_from! { Text:
    String = String::from;
    &str = String::from;
    GameId = |id| id.as_str().into();
    PlayerId = |id| id.as_str().into();
    EntryId = |id| id.as_str().into();
}

impl Sql {
    /// Gives the final text, the values to bind, and whether the text is worth keeping prepared.
    fn render(self, is_postgres: bool) -> (String, Vec<Value>, bool) {
        let template = if is_postgres {
            self.text.replace(NOW, "CAST(FLOOR(EXTRACT(EPOCH FROM clock_timestamp()) * 1000) AS BIGINT)")
        } else {
            let text = self.text.replace(NOW, "CAST(unixepoch('subsec') * 1000 AS INTEGER)");
            text.replace("FOR UPDATE", "").replace("FOR NO KEY UPDATE", "").replace("SKIP LOCKED", "")
        };
        let mut pieces = template.split('?');
        let mut out = Rendering { text: pieces.next().unwrap_or_default().into(), bound: Vec::new(), is_postgres };
        let is_fixed = !self.values.iter().any(|value| match value {
            Value::Rows(rows) => rows.len() > 1,
            Value::Texts(texts) => !is_postgres && texts.len() > 1,
            Value::Ints(ints) => !is_postgres && ints.len() > 1,
            _ => false,
        });
        for value in self.values {
            out.place(value);
            out.text.push_str(pieces.next().expect("a statement has a mark for each value"));
        }
        assert!(pieces.next().is_none(), "a statement has a value for each mark");
        (out.text, out.bound, is_fixed)
    }
}

struct Rendering {
    text: String,
    bound: Vec<Value>,
    is_postgres: bool,
}

impl Rendering {
    fn place(&mut self, value: Value) {
        match value {
            Value::Rows(rows) => {
                for (index, row) in rows.into_iter().enumerate() {
                    self.text.push_str(if index == 0 { "" } else { "," });
                    self.tuple(row);
                }
            }
            Value::Texts(_) | Value::Ints(_) if self.is_postgres => {
                let before = self.text.trim_end().strip_suffix("IN").expect("a list follows IN").len();
                self.text.replace_range(before.., "= ANY(");
                self.bind(value);
                self.text.push(')');
            }
            Value::Texts(texts) => self.tuple(texts.into_iter().map(Value::from)),
            Value::Ints(ints) => self.tuple(ints.into_iter().map(Value::from)),
            _ => self.bind(value),
        }
    }

    fn tuple(&mut self, values: impl IntoIterator<Item = Value>) {
        self.text.push('(');
        for (index, value) in values.into_iter().enumerate() {
            self.text.push_str(if index == 0 { "" } else { "," });
            self.bind(value);
        }
        self.text.push(')');
    }

    fn bind(&mut self, value: Value) {
        self.bound.push(value);
        if self.is_postgres {
            write!(self.text, "${}", self.bound.len()).expect("a string takes any text");
        } else {
            // SQLite looks a numbered mark up by name, which is quadratic in a long statement.
            self.text.push('?');
        }
    }
}

async fn on_postgres(executor: impl sqlx::PgExecutor<'_>, sql: Sql) -> Result<Vec<Row>> {
    let (text, values, is_fixed) = sql.render(true);
    let query = values.into_iter().fold(sqlx::query(AssertSqlSafe(text)), |query, value| match value {
        Value::Int(int) => query.bind(int),
        Value::Real(real) => query.bind(real),
        Value::Text(text) => query.bind(text),
        Value::Blob(blob) => query.bind(blob),
        Value::Ints(ints) => query.bind(ints),
        Value::Texts(texts) => query.bind(texts),
        Value::Rows(_) => unreachable!("rendering spreads rows"),
    });
    let rows = timeout(PATIENCE, query.persistent(is_fixed).fetch_all(executor)).await??;
    Ok(rows.into_iter().map(Row::Postgres).collect())
}

async fn on_sqlite(executor: impl sqlx::SqliteExecutor<'_>, sql: Sql) -> Result<Vec<Row>> {
    let (text, values, is_fixed) = sql.render(false);
    let query = values.into_iter().fold(sqlx::query(AssertSqlSafe(text)), |query, value| match value {
        Value::Int(int) => query.bind(int),
        Value::Real(real) => query.bind(real),
        Value::Text(text) => query.bind(text),
        Value::Blob(blob) => query.bind(blob),
        Value::Ints(_) | Value::Texts(_) | Value::Rows(_) => unreachable!("rendering spreads lists and rows"),
    });
    Ok(query.persistent(is_fixed).fetch_all(executor).await?.into_iter().map(Row::Sqlite).collect())
}

async fn on_lane(lane: &Lane, sql: Sql) -> Result<Vec<Row>> {
    let _turn = lane.turn().await?;
    on_sqlite(&lane.pool, sql).await
}

impl Database {
    pub async fn read(&self, sql: Sql) -> Result<Vec<Row>> {
        match self {
            Self::Postgres { pool, .. } => on_postgres(pool, sql).await,
            Self::Sqlite { readers, .. } => on_lane(readers, sql).await,
        }
    }

    /// Commits by itself.
    pub async fn write(&self, sql: Sql) -> Result<Vec<Row>> {
        match self {
            Self::Postgres { pool, .. } => on_postgres(pool, sql).await,
            Self::Sqlite { writer, .. } => on_lane(writer, sql).await,
        }
    }

    pub async fn begin(&self) -> Result<Transaction> {
        // Cancelling `begin` can spoil its connection, and any caller may be cancelled: so it gets a task of its own.
        async fn uncancelled<D: sqlx::Database>(pool: sqlx::Pool<D>) -> Result<sqlx::Transaction<'static, D>> {
            let begun = timeout(PATIENCE, tokio::spawn(async move { pool.begin().await })).await?;
            Ok(begun.map_err(|_| sqlx::Error::PoolClosed)??)
        }
        Ok(match self {
            Self::Postgres { pool, .. } => Transaction::Postgres(uncancelled(pool.clone()).await?),
            Self::Sqlite { writer, .. } => {
                let _turn = writer.turn().await?;
                Transaction::Sqlite { transaction: uncancelled(writer.pool.clone()).await?, _turn }
            }
        })
    }
}

impl Transaction {
    pub async fn run(&mut self, sql: Sql) -> Result<Vec<Row>> {
        // `VALUES` with no row is a syntax error, and there would be nothing to do.
        if sql.values.iter().any(|value| matches!(value, Value::Rows(rows) if rows.is_empty())) {
            return Ok(Vec::new());
        }
        match self {
            Self::Postgres(transaction) => on_postgres(&mut **transaction, sql).await,
            Self::Sqlite { transaction, .. } => on_sqlite(&mut **transaction, sql).await,
        }
    }

    pub async fn commit(self) -> Result<()> {
        match self {
            Self::Postgres(transaction) => Ok(timeout(PATIENCE, transaction.commit()).await??),
            Self::Sqlite { transaction, _turn } => Ok(transaction.commit().await?),
        }
    }
}
