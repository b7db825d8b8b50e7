//! The format level. Nothing that a release of a lower level would misread or drop is written until the stored level
//! allows it, so old and new processes can share a database for as long as a rollout takes.

use super::{
    database::Database,
    error::{Result, StoreError},
    row::Rows,
    statement::sql,
};

/// The highest level that this release reads and writes. `docs/architecture.md` says what each level adds.
pub const FORMAT_LEVEL: u32 = 2;
/// From this level a log says which moves were premoves.
pub const PREMOVES_LEVEL: u32 = 2;
/// From this level a commit is one row of the journal, and a few records on the bus.
pub const JOURNAL_LEVEL: u32 = 2;
/// From this level a notice for a player goes only to their gateways.
pub const ADDRESSED_NOTICES_LEVEL: u32 = 2;
/// From this level a gateway offers what release 0.1.0 would mishandle: variants, correspondence, free first moves,
/// public challenges, tournaments, stored settings, second factors and tokens with scopes.
pub const WAYS_LEVEL: u32 = 2;
/// From this level a game may be in another cell's database.
pub(crate) const CELLS_LEVEL: u32 = 2;

/// Postgres reads a process's level from this: see the migrations.
pub(super) fn application_name() -> String {
    format!("flagfall level {FORMAT_LEVEL}")
}

pub(super) fn known_level(found: u32) -> Result<u32> {
    if found > FORMAT_LEVEL { Err(StoreError::LaterFormat { found, known: FORMAT_LEVEL }) } else { Ok(found) }
}

#[derive(Debug, thiserror::Error)]
pub enum RaiseError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("this release knows the format levels up to {FORMAT_LEVEL}")]
    Unknown,
    #[error("an older release is still connected from {}: finish the rollout first", .0.join(", "))]
    RolloutUnfinished(Vec<String>),
}

impl Database {
    /// The stored level. One that this release does not know is an error.
    pub async fn format_level(&self) -> Result<u32> {
        let stored = self.read(sql!("SELECT level FROM format")).await?.one(|row| row.int("level"))?;
        known_level(stored.ok_or_else(|| StoreError::Unreadable("the format level is missing".into()))?)
    }

    /// For a database that no other process uses.
    pub async fn take_newest_format(&self) -> Result<()> {
        if self.format_level().await? < FORMAT_LEVEL {
            self.write(sql!("UPDATE format SET level = ?", FORMAT_LEVEL)).await?;
        }
        Ok(())
    }

    /// For Postgres only. A level is never lowered, and never raised beyond that of a process that is connected.
    pub async fn raise_format_level(&self, level: u32) -> Result<(), RaiseError> {
        if level > FORMAT_LEVEL {
            return Err(RaiseError::Unknown);
        }
        let mut transaction = self.begin().await?;
        // First, so that a process which joins from here on waits for the outcome.
        if transaction
            .run(sql!("UPDATE format SET level = ? WHERE level < ? RETURNING level", level, level))
            .await?
            .is_empty()
        {
            return Ok(());
        }
        let older = sql!(
            "SELECT DISTINCT COALESCE(host(client_addr), 'an address that Postgres does not show') AS address
             FROM pg_stat_activity WHERE datname = current_database() AND format_level_of(application_name) < ?
             ORDER BY address LIMIT 10",
            level
        );
        let addresses = transaction.run(older).await?.column("address")?;
        if !addresses.is_empty() {
            return Err(RaiseError::RolloutUnfinished(addresses));
        }
        Ok(transaction.commit().await?)
    }
}
