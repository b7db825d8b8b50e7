//! A queue for SQLite's few connections.
//!
//! A pool serves its callers in order, so a flood of requests would stand between a move and the disk. A lane lets
//! only a few into the pool's own queue, and a caller with a lane of its own waits for those alone.

use std::sync::Arc;

use sqlx::SqlitePool;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use super::error::{PATIENCE, Result};

#[derive(Clone)]
pub(crate) struct Lane {
    pub pool: SqlitePool,
    turns: Arc<Semaphore>,
}

impl Lane {
    pub fn to(pool: &SqlitePool) -> Self {
        Self { pool: pool.clone(), turns: Arc::new(Semaphore::new(pool.options().get_max_connections() as usize)) }
    }

    pub async fn turn(&self) -> Result<OwnedSemaphorePermit> {
        Ok(timeout(PATIENCE, self.turns.clone().acquire_owned()).await?.expect("a lane is never closed"))
    }
}
