//! Sharing a few connections to the primary.

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
    time::Duration,
};

use parking_lot::Mutex;
use sqlx::{Connection as _, Executor};
use tokio::{
    runtime::Handle,
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, timeout},
};

use super::{
    connection::{Connection, State},
    primary::Primary,
};
use crate::sql::error::Result;

/// How long a request may wait for a free connection before it is answered `unavailable`.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(3);
/// A connection in steady use needs no ping. One that has been idle may have outlived its server.
const PING_AFTER: Duration = Duration::from_secs(1);
const PING_TIMEOUT: Duration = Duration::from_secs(1);
const CLOSE_AFTER: Duration = Duration::from_secs(600);

pub(crate) struct Pool {
    pub primary: Primary,
    slots: Arc<Semaphore>,
    /// With since when, the latest last.
    idle: Mutex<Vec<(Connection, Instant)>>,
}

/// Dropping it rolls back what it has not committed.
pub(crate) struct Lease {
    pool: Arc<Pool>,
    held: Option<(Connection, OwnedSemaphorePermit)>,
    is_in_transaction: bool,
}

impl Pool {
    pub fn new(primary: Primary, max_connections: u32) -> Arc<Self> {
        Arc::new(Self { primary, slots: Arc::new(Semaphore::new(max_connections as usize)), idle: Mutex::default() })
    }

    /// A connection apart from the pool.
    pub async fn connect(&self) -> Result<Connection> {
        self.primary.connect().await.map(|(raw, server)| Connection::new(raw, server))
    }

    /// Counts a connection that is kept apart against the limit.
    pub fn give_up_a_slot(&self) {
        self.slots.forget_permits(1);
    }

    pub async fn lease(self: &Arc<Self>) -> Result<Lease> {
        let slot = timeout(ACQUIRE_TIMEOUT, self.slots.clone().acquire_owned()).await?.expect("it is never closed");
        let connection = match self.reuse().await {
            Some(connection) => connection,
            None => self.connect().await?,
        };
        Ok(Lease { pool: self.clone(), held: Some((connection, slot)), is_in_transaction: false })
    }

    async fn reuse(&self) -> Option<Connection> {
        let (mut connection, since) = {
            let mut idle = self.idle.lock();
            idle.retain(|(connection, since)| connection.is_usable() && since.elapsed() < CLOSE_AFTER);
            idle.pop()?
        };
        if since.elapsed() >= PING_AFTER {
            timeout(PING_TIMEOUT, connection.call(|raw| raw.ping())).await.ok()?.ok()?;
        }
        Some(connection)
    }

    fn take_back(&self, connection: Connection) {
        self.idle.lock().push((connection, Instant::now()));
    }

    pub async fn close(&self) {
        let idle = std::mem::take(&mut *self.idle.lock());
        for (connection, _) in idle {
            timeout(PING_TIMEOUT, connection.raw.close()).await.ok();
        }
    }
}

impl Lease {
    pub async fn begin(&mut self) -> Result<()> {
        self.is_in_transaction = true;
        self.call(|raw| raw.execute("BEGIN")).await.map(drop)
    }

    pub async fn end(mut self) -> Result<()> {
        self.commit(|raw| raw.execute("COMMIT")).await?;
        self.is_in_transaction = false;
        Ok(())
    }
}

impl Deref for Lease {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.held.as_ref().expect("it is held until the lease is dropped").0
    }
}

impl DerefMut for Lease {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.held.as_mut().expect("it is held until the lease is dropped").0
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        let Some((mut connection, slot)) = self.held.take().filter(|(connection, _)| connection.is_usable()) else {
            return;
        };
        if connection.state == State::Ready && !self.is_in_transaction {
            return self.pool.take_back(connection);
        }
        let pool = self.pool.clone();
        let last_word = if self.is_in_transaction { "ROLLBACK" } else { "SELECT" };
        // The slot is kept until the server has finished, so that callers who leave cannot pile work up there.
        let tidy = async move {
            if connection.call(|raw| raw.execute(last_word)).await.is_ok() {
                pool.take_back(connection);
            }
            drop(slot);
        };
        Handle::try_current().map(|runtime| runtime.spawn(tidy)).ok();
    }
}
