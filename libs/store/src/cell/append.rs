//! The group commit: many games' events in one fenced write.

mod postgres;
mod sqlite;
mod write;

pub use write::{Append, Entry, GameEnd};

use crate::sql::{Backend, Database, Result, RunId};

pub(crate) async fn append(db: &Database, run: &RunId, append: Append) -> Result<()> {
    match &*db.0 {
        Backend::Postgres { pool, appender, .. } => {
            let mut kept = appender.lock().await;
            // Taken out, so that a connection whose statement failed or was cancelled is never used again.
            let mut connection = match kept.take() {
                Some((owner, connection)) if owner == *run => connection,
                _ => Box::new(postgres::connect(pool, run).await?),
            };
            postgres::append(&mut connection, run, &append).await?;
            *kept = Some((run.clone(), connection));
            Ok(())
        }
        Backend::Sqlite { .. } => sqlite::append(db, run, append).await,
    }
}
