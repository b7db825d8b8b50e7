//! One connection, on which no call waits for ever or outlives its server's time as the primary.

use std::sync::Arc;

use sqlx::{
    PgConnection,
    postgres::{PgDatabaseError, PgSeverity},
};
use tokio::time::timeout;

use super::{
    primary::{Server, Standby},
    warnings,
};
use crate::sql::error::{PATIENCE, Result, StoreError};

const READ_ONLY_SQL_TRANSACTION: &str = "25006";

pub(crate) struct Connection {
    pub raw: PgConnection,
    pub server: Arc<Server>,
    pub(super) state: State,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Ready,
    /// A call is under way, or its caller has gone.
    Busy,
    Broken,
}

impl Connection {
    pub fn new(raw: PgConnection, server: Arc<Server>) -> Self {
        Self { raw, server, state: State::Ready }
    }

    pub async fn call<'a, T, F: Future<Output = sqlx::Result<T>>>(
        &'a mut self,
        call: impl FnOnce(&'a mut PgConnection) -> F,
    ) -> Result<T> {
        let Self { raw, server, state } = self;
        *state = State::Busy;
        let result = match server.lost.run_until_cancelled(timeout(PATIENCE, call(raw))).await {
            Some(Ok(answer)) => answer.map_err(StoreError::from),
            Some(Err(_)) => Err(StoreError::TimedOut),
            None => Err(StoreError::PrimaryLost),
        };
        *state = if result.as_ref().is_err_and(ends_connection) { State::Broken } else { State::Ready };
        result
    }

    /// For a call that commits. It succeeds only if the synchronous standby, where there is one, has the commit.
    pub async fn commit<'a, T, F: Future<Output = sqlx::Result<T>>>(
        &'a mut self,
        call: impl FnOnce(&'a mut PgConnection) -> F,
    ) -> Result<T> {
        match self.server.standby() {
            Standby::None => self.call(call).await,
            // Nothing ends such a wait, so each further commit would take one of the server's connections for good.
            Standby::Away => Err(StoreError::StandbyAway),
            Standby::Confirming => match warnings::listen(self.call(call)).await {
                (Ok(_), Some(warning)) => Err(StoreError::Unconfirmed(warning)),
                (result, _) => result,
            },
        }
    }

    pub(super) fn is_usable(&self) -> bool {
        self.state != State::Broken && !self.server.lost.is_cancelled()
    }
}

fn ends_connection(error: &StoreError) -> bool {
    let StoreError::Database(sqlx::Error::Database(error)) = error else { return true };
    let error = error.downcast_ref::<PgDatabaseError>();
    error.severity() != PgSeverity::Error || error.code() == READ_ONLY_SQL_TRANSACTION
}
