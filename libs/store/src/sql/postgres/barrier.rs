//! Waiting until the synchronous standby has all that a read has seen.
//!
//! Postgres only holds back a commit's acknowledgement. If its wait is cut short, or the server restarts, the commit
//! becomes visible though a failover could still lose it. The WAL is ordered, so a confirmed commit of one's own, begun
//! after the read, covers all that the read saw.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
    time::Duration,
};

use sqlx::Executor;
use tokio::{sync::Mutex, time::timeout};

use super::{
    pool::Pool,
    primary::{Server, Standby},
};
use crate::sql::error::{Result, StoreError};

/// It writes to the WAL, which makes its commit wait, and to no table.
const WRITE: &str = "SELECT pg_logical_emit_message(true, 'flagfall', CAST('' AS TEXT))";
const TIMEOUT: Duration = Duration::from_secs(3);

/// Readers who come while one write is under way share the next.
#[derive(Default)]
pub(crate) struct Barrier {
    begun: AtomicU64,
    confirmed: Mutex<u64>,
}

impl Barrier {
    /// `server` was the primary before the read began.
    pub async fn pass(&self, pool: &Arc<Pool>, server: &Server) -> Result<()> {
        match server.standby() {
            Standby::None => {}
            Standby::Away => return Err(StoreError::StandbyAway),
            Standby::Confirming => timeout(TIMEOUT, self.write(pool)).await??,
        }
        // Another server's word says nothing of what this one has shown.
        if server.lost.is_cancelled() { Err(StoreError::PrimaryLost) } else { Ok(()) }
    }

    async fn write(&self, pool: &Arc<Pool>) -> Result<()> {
        let too_early = self.begun.load(SeqCst);
        let mut confirmed = self.confirmed.lock().await;
        if *confirmed <= too_early {
            let number = self.begun.fetch_add(1, SeqCst) + 1;
            pool.lease().await?.commit(|raw| raw.execute(WRITE)).await?;
            *confirmed = number;
        }
        Ok(())
    }
}
