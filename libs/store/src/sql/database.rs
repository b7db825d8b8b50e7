//! Running statements on either database.

use std::sync::Arc;

use sqlx::{AssertSqlSafe, PgConnection, PgPool, Postgres, Sqlite};
use tokio::{
    sync::{Mutex, OwnedSemaphorePermit},
    time::timeout,
};

use super::{
    error::{PATIENCE, Result},
    lane::Lane,
    row::Row,
    run::RunId,
    statement::{Sql, Value},
};

/// A handle on Postgres or SQLite.
#[derive(Clone)]
pub struct Database(pub(crate) Arc<Backend>);

pub(crate) enum Backend {
    Postgres {
        pool: PgPool,
        /// Kept out of the pool, which pings on every release.
        appender: Mutex<Option<(RunId, PgConnection)>>,
    },
    Sqlite {
        writer: Lane,
        readers: Lane,
        /// The lane of every writer that has none of its own.
        common: Lane,
    },
}

pub(crate) enum Transaction {
    Postgres(sqlx::Transaction<'static, Postgres>),
    Sqlite { transaction: sqlx::Transaction<'static, Sqlite>, _turn: OwnedSemaphorePermit },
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
    pub(crate) fn is_postgres(&self) -> bool {
        matches!(*self.0, Backend::Postgres { .. })
    }

    pub(crate) async fn read(&self, sql: Sql) -> Result<Vec<Row>> {
        match &*self.0 {
            Backend::Postgres { pool, .. } => on_postgres(pool, sql).await,
            Backend::Sqlite { readers, .. } => on_lane(readers, sql).await,
        }
    }

    /// Commits by itself.
    pub(crate) async fn write(&self, sql: Sql) -> Result<Vec<Row>> {
        match &*self.0 {
            Backend::Postgres { pool, .. } => on_postgres(pool, sql).await,
            Backend::Sqlite { writer, .. } => on_lane(writer, sql).await,
        }
    }

    pub(crate) async fn begin(&self) -> Result<Transaction> {
        // Cancelling `begin` can spoil its connection, and any caller may be cancelled: so it gets a task of its own.
        async fn uncancelled<D: sqlx::Database>(pool: sqlx::Pool<D>) -> Result<sqlx::Transaction<'static, D>> {
            let begun = timeout(PATIENCE, tokio::spawn(async move { pool.begin().await })).await?;
            Ok(begun.map_err(|_| sqlx::Error::PoolClosed)??)
        }
        Ok(match &*self.0 {
            Backend::Postgres { pool, .. } => Transaction::Postgres(uncancelled(pool.clone()).await?),
            Backend::Sqlite { writer, .. } => {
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
