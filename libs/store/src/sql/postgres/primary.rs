//! Finding the primary among a URL's hosts, and knowing when it has been replaced.

use std::{sync::Arc, time::Duration};

use futures::{StreamExt, stream::FuturesUnordered};
use parking_lot::Mutex;
use sqlx::{ConnectOptions, PgConnection, Row, postgres::PgConnectOptions};
use tokio::{
    sync::Notify,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use super::hosts;
use crate::sql::error::{Result, StoreError};

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// How long the last primary's host is tried alone.
const HEAD_START: Duration = Duration::from_millis(150);

/// They are set after connecting, because PgBouncer refuses them as startup parameters. The last statement's answer
/// says which server this is.
const GREETING: &str = "
    SET synchronous_commit = on;
    SET lock_timeout = '3s';
    SET statement_timeout = '8s';
    -- A process that freezes in a transaction must not keep its locks.
    SET idle_in_transaction_session_timeout = '2s';
    -- A plan that was kept from when a table was empty would scan all of it once it is not.
    SET plan_cache_mode = force_custom_plan;
    SET random_page_cost = 1.1;
    SET jit = off;
    SET max_parallel_workers_per_gather = 0;
    SET client_min_messages = warning;
    SELECT current_setting('transaction_read_only') = 'on' AS is_read_only,
        current_setting('synchronous_standby_names') <> '' AS has_standby,
        CAST(pg_postmaster_start_time() AS TEXT) AS started";
/// A standby cannot answer this, and nor can a server whose storage has no WAL of the usual kind.
const LINEAGE: &str =
    "SELECT system_identifier, left(pg_walfile_name(pg_current_wal_lsn()), 8) FROM pg_control_system()";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Write,
    /// A standby will do, if it is the URL's only host.
    Read,
}

/// The synchronous standby.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standby {
    /// Commits wait for none.
    None,
    Confirming,
    /// Commits wait for it in vain.
    Away,
}

#[derive(Debug, Clone)]
struct Lineage {
    /// The same for a primary and all its standbys.
    system: i64,
    /// In hexadecimal digits of one width. Each promotion begins a higher one.
    timeline: String,
}

/// One run of one server, for as long as it is taken for the primary.
pub(crate) struct Server {
    started: String,
    lineage: Option<Lineage>,
    host: usize,
    standby: Mutex<Standby>,
    /// Ends every call to it.
    pub lost: CancellationToken,
}

impl Server {
    fn succeeds(&self, other: &Self) -> bool {
        let both = self.lineage.as_ref().zip(other.lineage.as_ref());
        both.is_some_and(|(own, other)| own.system == other.system && own.timeline > other.timeline)
    }

    pub fn standby(&self) -> Standby {
        *self.standby.lock()
    }

    pub fn note(&self, standby: Standby) {
        *self.standby.lock() = standby;
    }
}

pub(crate) struct Primary {
    hosts: Vec<PgConnectOptions>,
    access: Access,
    current: Mutex<Option<Arc<Server>>>,
    changed: Notify,
}

type Found = (PgConnection, Server);

impl Primary {
    pub fn at(url: &str, access: Access, adjust: impl Fn(PgConnectOptions) -> PgConnectOptions) -> Result<Self> {
        let plain = |options: PgConnectOptions| options.extra_float_digits(None).disable_statement_logging();
        let hosts = Vec::from_iter(hosts::parse(url)?.into_iter().map(plain).map(adjust));
        Ok(Self { hosts, access, current: Mutex::default(), changed: Notify::new() })
    }

    pub fn current(&self) -> Option<Arc<Server>> {
        self.current.lock().clone()
    }

    pub async fn connect(&self) -> Result<(PgConnection, Arc<Server>)> {
        loop {
            tokio::select! {
                biased;
                found = self.race() => return found.and_then(|(connection, server)| Ok((connection, self.adopt(server)?))),
                // This attempt may be waiting for the server that has just been replaced.
                () = self.changed.notified() => {}
            }
        }
    }

    /// A primary whose standby is away may have been replaced by it, without having been told.
    pub async fn seek_successor(&self, of: &Server) {
        let mut attempts = FuturesUnordered::from_iter((0..self.hosts.len()).map(|host| self.greet(host)));
        while let Some(attempt) = attempts.next().await {
            if let Ok((_, server)) = attempt
                && server.succeeds(of)
            {
                return drop(self.adopt(server));
            }
        }
    }

    async fn race(&self) -> Result<Found> {
        let last = self.current().map(|server| server.host);
        let attempt = async |host| {
            if last.is_some_and(|last| last != host) {
                sleep(HEAD_START).await;
            }
            self.greet(host).await.map_err(|error| (host, error))
        };
        let mut attempts = FuturesUnordered::from_iter((0..self.hosts.len()).map(attempt));
        let mut failures = Vec::new();
        while let Some(attempt) = attempts.next().await {
            match attempt {
                Ok(found) => return Ok(found),
                Err((_, error)) if self.hosts.len() == 1 => return Err(error),
                Err(failure) => failures.push(failure),
            }
        }
        failures.sort_by_key(|&(host, _)| host);
        let told = failures.iter().map(|(host, error)| format!("{}: {error}", self.address(*host)));
        Err(StoreError::NoPrimary(Vec::from_iter(told).join("; ")))
    }

    async fn greet(&self, host: usize) -> Result<Found> {
        let open = async {
            let mut connection = self.hosts[host].connect().await?;
            let rows = sqlx::raw_sql(GREETING).fetch_all(&mut connection).await?;
            let lineage = match sqlx::raw_sql(LINEAGE).fetch_one(&mut connection).await {
                Ok(row) => Some(Lineage { system: row.try_get(0)?, timeline: row.try_get(1)? }),
                Err(sqlx::Error::Database(_)) => None,
                Err(error) => return Err(error),
            };
            Ok((connection, rows, lineage))
        };
        let (connection, mut rows, lineage) = timeout(CONNECT_TIMEOUT, open).await??;
        let row = rows.pop().ok_or(sqlx::Error::RowNotFound)?;
        if row.try_get("is_read_only")? && (self.access == Access::Write || self.hosts.len() > 1) {
            return Err(StoreError::ReadOnly);
        }
        let standby = Mutex::new(if row.try_get("has_standby")? { Standby::Confirming } else { Standby::None });
        let server =
            Server { started: row.try_get("started")?, lineage, host, standby, lost: CancellationToken::new() };
        // Until it is stopped, a primary that a promotion has replaced still claims to be one.
        if self.current().is_some_and(|current| current.succeeds(&server)) {
            return Err(StoreError::Superseded);
        }
        Ok((connection, server))
    }

    fn adopt(&self, found: Server) -> Result<Arc<Server>> {
        let mut current = self.current.lock();
        match &*current {
            Some(same) if same.started == found.started && !same.lost.is_cancelled() => return Ok(same.clone()),
            Some(later) if later.succeeds(&found) => return Err(StoreError::Superseded),
            Some(former) => {
                tracing::info!(host = self.address(found.host), "found the database's primary anew");
                former.lost.cancel();
                self.changed.notify_waiters();
            }
            None => {}
        }
        Ok(current.insert(Arc::new(found)).clone())
    }

    fn address(&self, host: usize) -> String {
        format!("{}:{}", self.hosts[host].get_host(), self.hosts[host].get_port())
    }
}
