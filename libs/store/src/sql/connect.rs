//! Opening either database with the settings that the promises rest on.

use std::{path::Path, sync::Arc};

use sqlx::{
    ConnectOptions, SqlitePool,
    postgres::PgConnectOptions,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

use super::{
    database::{Backend, Database},
    error::{PATIENCE, Result},
    format::application_name,
    lane::Lane,
    postgres::{Access, Pool, Primary},
};

const SQLITE_READERS: u32 = 3;

impl Database {
    /// Connects only when first used, so that a role can wait for its database. A password that is given apart needs
    /// no escaping, and replaces any in the URL.
    pub fn postgres(url: &str, password: Option<&str>, max_connections: u32, access: Access) -> Result<Self> {
        let adjust = |options: PgConnectOptions| {
            password.into_iter().fold(options.application_name(&application_name()), PgConnectOptions::password)
        };
        let pool = Pool::new(Primary::at(url, access, adjust)?, max_connections);
        Ok(Self(Arc::new(Backend::Postgres { pool, appender: Default::default(), barrier: Default::default() })))
    }

    /// Creates the file if it is missing. The caller must make sure that no other process has it open.
    pub async fn sqlite(file: &Path) -> Result<Self> {
        let options = SqliteConnectOptions::new().filename(file).disable_statement_logging();
        let pool = |connections| {
            let options = SqlitePoolOptions::new().max_connections(connections).test_before_acquire(false);
            options.acquire_timeout(PATIENCE).idle_timeout(None).max_lifetime(None)
        };
        let writer_options = options
            .clone()
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            // In WAL mode nothing less survives a power cut.
            .synchronous(SqliteSynchronous::Full)
            .pragma("wal_autocheckpoint", "2500");
        let writer = pool(1).connect_with(writer_options).await?;
        let readers = pool(SQLITE_READERS).connect_lazy_with(options.read_only(true));
        Ok(Self::on_sqlite(&writer, &readers))
    }

    /// For reading a database that a server may have open. Every write fails.
    pub async fn sqlite_read_only(file: &Path) -> Result<Self> {
        let options = SqliteConnectOptions::new().filename(file).read_only(true).disable_statement_logging();
        let pool = SqlitePoolOptions::new().max_connections(1).connect_with(options).await?;
        Ok(Self::on_sqlite(&pool, &pool))
    }

    fn on_sqlite(writer: &SqlitePool, readers: &SqlitePool) -> Self {
        let writer = Lane::to(writer);
        Self(Arc::new(Backend::Sqlite { common: writer.clone(), writer, readers: Lane::to(readers) }))
    }

    /// The same database, for a role that must not queue behind the others of its process. Only SQLite is shared so.
    pub fn in_own_lane(&self) -> Self {
        match &*self.0 {
            Backend::Postgres { .. } => self.clone(),
            Backend::Sqlite { writer, readers, common } => Self(Arc::new(Backend::Sqlite {
                writer: Lane::to(&writer.pool),
                readers: Lane::to(&readers.pool),
                common: common.clone(),
            })),
        }
    }

    /// Says why the database cannot be used, if it cannot.
    pub async fn check(&self) -> Result<()> {
        self.check_schema().await?;
        self.format_level().await.map(drop)
    }

    pub async fn close(&self) {
        match &*self.0 {
            Backend::Postgres { pool, .. } => pool.close().await,
            Backend::Sqlite { writer, readers, .. } => {
                readers.pool.close().await;
                writer.pool.close().await;
            }
        }
    }
}
