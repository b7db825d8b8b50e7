//! Why the store could not answer.

use flagfall_api::{ApiError, Code};
use flagfall_game::BrokenLog;
use flagfall_proto::Undecodable;
use flagfall_telemetry::warn_rarely;

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Database(#[source] sqlx::Error),
    #[error("the database cannot be written to, because its disk is full or read-only ({0})")]
    Unwritable(sqlx::Error),
    #[error("the database did not answer in time")]
    TimedOut,
    #[error("{0}")]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error("the database has schema version {found}, and this release needs {needed}: run `flagfall migrate`")]
    NotMigrated { found: i64, needed: i64 },
    #[error("this shard has been deposed")]
    Deposed,
    #[error("stored data is unreadable: {0}")]
    Unreadable(String),
}

/// SQLite's READONLY, FULL, IOERR_WRITE and IOERR_SHMSIZE, and Postgres's `disk_full`.
const UNWRITABLE: [&str; 5] = ["8", "13", "778", "4874", "53100"];

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        let code = error.as_database_error().and_then(|error| error.code());
        if code.is_some_and(|code| UNWRITABLE.contains(&&*code)) {
            Self::Unwritable(error)
        } else {
            Self::Database(error)
        }
    }
}

impl From<Undecodable> for StoreError {
    fn from(error: Undecodable) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl From<BrokenLog> for StoreError {
    fn from(error: BrokenLog) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl From<tokio::time::error::Elapsed> for StoreError {
    fn from(_: tokio::time::error::Elapsed) -> Self {
        Self::TimedOut
    }
}

/// The cause goes to the log, not to the client.
impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        warn_rarely!(%error, "a request failed in the database");
        match error {
            StoreError::Unwritable(_) => {
                Code::Unavailable.because("The server's disk is full or read-only. Tell its administrator.")
            }
            _ => ApiError::unavailable(),
        }
    }
}

impl StoreError {
    /// Whether Postgres answered with this SQLSTATE.
    pub(crate) fn has_code(&self, code: &str) -> bool {
        matches!(self, Self::Database(sqlx::Error::Database(error)) if error.code().is_some_and(|found| found == code))
    }
}
