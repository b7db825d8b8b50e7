//! Running statements on either database.

use std::sync::Arc;

use sqlx::{AssertSqlSafe, PgConnection, Sqlite};
use tokio::{
    sync::{Mutex, OwnedSemaphorePermit},
    time::timeout,
};

use super::{
    error::{PATIENCE, Result},
    lane::Lane,
    postgres::{Barrier, Connection, Lease, Pool},
    row::Row,
    run::RunId,
    statement::{Sql, Value},
};

/// A handle on Postgres or SQLite.
#[derive(Clone)]
pub struct Database(pub(crate) Arc<Backend>);

pub(crate) enum Backend {
    Postgres {
        pool: Arc<Pool>,
        /// Kept out of the pool, so that a commit never waits for a connection.
        appender: Mutex<Option<(RunId, Box<Connection>)>>,
        barrier: Barrier,
    },
    Sqlite {
        writer: Lane,
        readers: Lane,
        /// The lane of every writer that has none of its own.
        common: Lane,
    },
}

pub(crate) enum Transaction {
    Postgres(Lease),
    Sqlite { transaction: sqlx::Transaction<'static, Sqlite>, _turn: OwnedSemaphorePermit },
}

/// What a column's values hold.
macro_rules! each {
    ($values:expr, $kind:ident) => {
        Vec::from_iter($values.into_iter().map(|value| match value {
            Value::$kind(inner) => inner,
            other => unreachable!("a column of another kind has {other:?}"),
        }))
    };
}

pub(super) async fn on_postgres(connection: &mut PgConnection, sql: Sql) -> sqlx::Result<Vec<Row>> {
    let (text, values, is_fixed) = sql.render(true);
    let query = values.into_iter().fold(sqlx::query(AssertSqlSafe(text)), |query, value| match value {
        Value::Int(int) => query.bind(int),
        Value::Real(real) => query.bind(real),
        Value::Text(text) => query.bind(text),
        Value::Blob(blob) => query.bind(blob),
        Value::Ints(ints) => query.bind(ints),
        Value::Texts(texts) => query.bind(texts),
        Value::Column(values) => match values[0] {
            Value::Int(_) => query.bind(each!(values, Int)),
            Value::Real(_) => query.bind(each!(values, Real)),
            Value::Text(_) => query.bind(each!(values, Text)),
            _ => query.bind(each!(values, Blob)),
        },
        Value::Rows(_) => unreachable!("rendering spreads rows"),
    });
    let rows = query.persistent(is_fixed).fetch_all(connection).await?;
    Ok(rows.into_iter().map(Row::Postgres).collect())
}

async fn on_sqlite(executor: impl sqlx::SqliteExecutor<'_>, sql: Sql) -> Result<Vec<Row>> {
    let (text, values, is_fixed) = sql.render(false);
    let query = values.into_iter().fold(sqlx::query(AssertSqlSafe(text)), |query, value| match value {
        Value::Int(int) => query.bind(int),
        Value::Real(real) => query.bind(real),
        Value::Text(text) => query.bind(text),
        Value::Blob(blob) => query.bind(blob),
        Value::Ints(_) | Value::Texts(_) | Value::Rows(_) | Value::Column(_) => {
            unreachable!("rendering spreads lists and rows")
        }
    });
    Ok(query.persistent(is_fixed).fetch_all(executor).await?.into_iter().map(Row::Sqlite).collect())
}

async fn on_lane(lane: &Lane, sql: Sql) -> Result<Vec<Row>> {
    let _turn = lane.turn().await?;
    on_sqlite(&lane.pool, sql).await
}

impl Database {
    pub(crate) fn is_postgres(&self) -> bool {
        matches!(*self.0, Backend::Postgres { .. })
    }

    pub(crate) async fn read(&self, sql: Sql) -> Result<Vec<Row>> {
        match &*self.0 {
            Backend::Postgres { pool, .. } => pool.lease().await?.call(|raw| on_postgres(raw, sql)).await,
            Backend::Sqlite { readers, .. } => on_lane(readers, sql).await,
        }
    }

    /// Commits by itself.
    pub(crate) async fn write(&self, sql: Sql) -> Result<Vec<Row>> {
        match &*self.0 {
            Backend::Postgres { pool, .. } => pool.lease().await?.commit(|raw| on_postgres(raw, sql)).await,
            Backend::Sqlite { writer, .. } => on_lane(writer, sql).await,
        }
    }

    /// For a read of something that shards write, which is to be shown: it gives nothing that a failover could lose.
    /// `is_safe` spares the wait, for a result that is known to have been confirmed.
    pub(crate) async fn confirmed<T>(
        &self,
        read: impl Future<Output = Result<T>>,
        is_safe: impl FnOnce(&T) -> bool,
    ) -> Result<T> {
        let Backend::Postgres { pool, barrier, .. } = &*self.0 else { return read.await };
        let server = match pool.primary.current().filter(|server| !server.lost.is_cancelled()) {
            Some(server) => server,
            None => pool.lease().await?.server.clone(),
        };
        let found = read.await?;
        if !is_safe(&found) {
            barrier.pass(pool, &server).await?;
        }
        Ok(found)
    }

    pub(crate) async fn begin(&self) -> Result<Transaction> {
        match &*self.0 {
            Backend::Postgres { pool, .. } => {
                let mut lease = pool.lease().await?;
                lease.begin().await.map(|()| Transaction::Postgres(lease))
            }
            Backend::Sqlite { writer, .. } => {
                let _turn = writer.turn().await?;
                let pool = writer.pool.clone();
                // Cancelling `begin` can spoil its connection, and any caller may be cancelled: so it gets a task.
                let begun = timeout(PATIENCE, tokio::spawn(async move { pool.begin().await })).await?;
                Ok(Transaction::Sqlite { transaction: begun.map_err(|_| sqlx::Error::PoolClosed)??, _turn })
            }
        }
    }
}

impl Transaction {
    pub async fn run(&mut self, sql: Sql) -> Result<Vec<Row>> {
        // `VALUES` with no row is a syntax error, and there would be nothing to do.
        if sql.values.iter().any(|value| matches!(value, Value::Rows(rows) if rows.is_empty())) {
            return Ok(Vec::new());
        }
        match self {
            Self::Postgres(lease) => lease.call(|raw| on_postgres(raw, sql)).await,
            Self::Sqlite { transaction, .. } => on_sqlite(&mut **transaction, sql).await,
        }
    }

    pub async fn commit(self) -> Result<()> {
        match self {
            Self::Postgres(lease) => lease.end().await,
            Self::Sqlite { transaction, _turn } => Ok(transaction.commit().await?),
        }
    }
}
