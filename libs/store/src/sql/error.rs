//! Why the store could not answer.

use std::time::Duration;

use flagfall_game::BrokenLog;
use flagfall_proto::Undecodable;

/// Longer than the server's own statement timeout, so this ends only a wait on a silent server.
pub(crate) const PATIENCE: Duration = Duration::from_secs(10);

pub type Result<T, E = StoreError> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Database(#[source] sqlx::Error),
    #[error("the database cannot be written to, because its disk is full or read-only ({0})")]
    Unwritable(sqlx::Error),
    #[error("the database did not answer in time")]
    TimedOut,
    #[error("the server is a standby, or read-only: point --database-url at the primary, alone or among others")]
    ReadOnly,
    #[error("none of the hosts is a primary that answers ({0})")]
    NoPrimary(String),
    #[error("that server is no longer the primary")]
    PrimaryLost,
    #[error(
        "a promotion has replaced that server: stop it, or restart flagfall if you have gone back to it on purpose"
    )]
    Superseded,
    #[error("commits wait for a synchronous standby that is away: bring one back")]
    StandbyAway,
    #[error("the standby may lack a commit, for Postgres warned: {0}")]
    Unconfirmed(String),
    #[error("{0}: check the URL's sslmode and host name, and name the authority in sslrootcert or SSL_CERT_FILE")]
    Tls(sqlx::Error),
    #[error("{0}")]
    Migration(#[from] sqlx::migrate::MigrateError),
    #[error("the database has schema version {found}, and this release needs {needed}: run `flagfall migrate`")]
    NotMigrated { found: i64, needed: i64 },
    #[error(
        "the database has format level {found}, and this release knows only up to {known}: run the release that raised it, or a later one"
    )]
    LaterFormat { found: u32, known: u32 },
    #[error("the game's cell, or the directory, does not answer")]
    Away,
    #[error("--cell-database-url is not the database of a cell: run `flagfall migrate` with these flags")]
    NotEntered,
    /// Waiting does not mend it. The text says what to change.
    #[error("{0}")]
    Misfit(String),
    #[error("a rule forbids the write: {0:?}")]
    Denied(Denial),
    #[error("this shard has been deposed")]
    Deposed,
    #[error("stored data is unreadable: {0}")]
    Unreadable(String),
}

/// A rule that was checked inside a write's transaction, where no other write can slip between. Nothing was written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Denial {
    NameTaken(String),
    /// This player is banned, or their account is closed.
    NotAdmitted(String),
    /// One of the two has blocked the other.
    Blocked,
    FriendsOnly,
    NotAGuest,
    /// The player has a role, and whoever acts may not touch staff.
    IsStaff(String),
    /// The ticket is wrong, used or expired.
    DeadTicket,
    IdentityTaken,
    NoSuchSetting(String),
    /// One of the two is in a game that keeps them at the board.
    AlreadyPlaying,
    /// Some of these games exist, and some do not.
    PartlyStarted,
    TooMany {
        what: &'static str,
        most: usize,
    },
}

/// Denies one more of something of which there are `count`.
pub(crate) fn check_room(count: usize, most: usize, what: &'static str) -> Result<()> {
    if count < most { Ok(()) } else { Err(Denial::TooMany { what, most }.into()) }
}

impl From<Denial> for StoreError {
    fn from(denial: Denial) -> Self {
        Self::Denied(denial)
    }
}

/// SQLite's READONLY, FULL, IOERR_WRITE and IOERR_SHMSIZE, and Postgres's `disk_full`.
const UNWRITABLE: [&str; 5] = ["8", "13", "778", "4874", "53100"];

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> Self {
        let code = error.as_database_error().and_then(|error| error.code());
        if code.is_some_and(|code| UNWRITABLE.contains(&&*code)) {
            Self::Unwritable(error)
        } else if matches!(error, sqlx::Error::Tls(_)) {
            Self::Tls(error)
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

impl StoreError {
    /// Whether Postgres answered with this SQLSTATE.
    pub(crate) fn has_code(&self, code: &str) -> bool {
        matches!(self, Self::Database(sqlx::Error::Database(error)) if error.code().is_some_and(|found| found == code))
    }
}
