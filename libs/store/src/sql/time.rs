//! The database's time, and how far behind it a write may still appear.

use flagfall_game::Moment;

use super::{
    database::{Backend, Database},
    error::{Result, StoreError},
    row::Rows,
    statement::{NOW, Sql, sql},
};

/// How much older than its transaction the time in a row can be: the wait for a connection, and two clocks' difference.
const STAMPED_EARLY_MS: u32 = 5_000;

impl Database {
    pub async fn now(&self) -> Result<Moment> {
        self.read_moment(sql!("SELECT {NOW} AS moment")).await
    }

    /// Every row that bears an earlier time than this has been committed, or never will be.
    ///
    /// A poll misses nothing, however slow a transaction is, if it takes the horizon, then reads, and next time reads
    /// from that horizon.
    pub async fn horizon(&self) -> Result<Moment> {
        let oldest_write = match &*self.0 {
            Backend::Postgres { .. } => {
                let select = sql!(
                    "SELECT LEAST({NOW}, CAST(FLOOR(EXTRACT(EPOCH FROM MIN(xact_start)) * 1000) AS BIGINT)) AS moment
                     FROM pg_stat_activity
                     WHERE datname = current_database() AND format_level_of(application_name) IS NOT NULL"
                );
                self.read_moment(select).await?
            }
            Backend::Sqlite { common, .. } => {
                let now = self.now().await?;
                // Writes take turns, so those that began before now are over when ours comes.
                common.turn().await.map(|_turn| now)?
            }
        };
        Ok(oldest_write - STAMPED_EARLY_MS)
    }

    async fn read_moment(&self, select: Sql) -> Result<Moment> {
        self.read(select).await?.one(|row| row.moment("moment"))?.ok_or(StoreError::Database(sqlx::Error::RowNotFound))
    }
}
