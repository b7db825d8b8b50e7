//! Starting each role on whichever adapters it is given.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use axum::Router;
use flagfall_bus::Subscriber;
use flagfall_cache::Cache;
use flagfall_fanout::Fanout;
use flagfall_gateway::{Adapters, Gateway};
use flagfall_http::{Proxies, Readers};
use flagfall_link::{Cargo, Dialer, Routing, Shards};
use flagfall_matchmaker::Matchmaker;
use flagfall_store::{Bridge, Cell, Clock, Database, Directory, Watcher};
use tokio::net::TcpListener;

use crate::{database, flags, process::Process};

const LEAST_ADMIN_TOKEN_BYTES: usize = 16;

/// What the roles of one process share.
pub struct Base {
    pub database: Database,
    pub cache: Arc<dyn Cache>,
    pub clock: Clock,
    readers: Arc<Readers>,
}

impl Base {
    /// Waits, unready, until the database answers. `None` if the process is stopped first.
    pub async fn start(process: &Process, database: Database, cache: Arc<dyn Cache>) -> Result<Option<Self>> {
        let condition = process.readiness.condition("database");
        let waited = process.stop.run_until_cancelled(database::wait(&database, &condition)).await;
        let Some(clock) = waited.transpose()? else { return Ok(None) };
        tokio::spawn(database::watch(Watcher::of(&database), clock.clone(), condition));
        Ok(Some(Self { database, cache, clock, readers: Arc::new(Readers::start()) }))
    }

    pub fn shards(
        &self,
        process: &Process,
        dialer: impl Dialer + 'static,
        cargo: Cargo,
        batch_wait: Duration,
    ) -> Shards {
        let (router, shards) = flagfall_link::Router::new(Routing {
            roster: Arc::new(Cell::on(&self.database)),
            dialer: Arc::new(dialer),
            cargo,
            batch_wait,
            condition: process.readiness.condition("shards"),
        });
        tokio::spawn(router.run());
        shards
    }

    pub fn gateway(
        &self,
        process: &Process,
        shards: Shards,
        listener: &flags::Listener,
        site: &flags::Site,
        widening: &flags::Widening,
    ) -> Arc<Gateway> {
        if site.admin_token.as_ref().is_some_and(|token| token.len() < LEAST_ADMIN_TOKEN_BYTES) {
            tracing::warn!("--admin-token is short enough to guess: make one with `openssl rand -hex 24`");
        }
        let config = flagfall_gateway::Config {
            admin_token: site.admin_token.clone(),
            public_url: site.public_url.clone(),
            region: site.region.clone(),
            region_header: site.region_header.clone(),
            schedule: widening.schedule(),
            club: site.club.clone().into(),
            stop: process.stop.clone(),
            max_sockets_per_address: listener.max_sockets_per_address.get(),
            max_sockets: listener.max_sockets.get(),
        };
        let gateway = Gateway::new(
            config,
            Adapters {
                database: self.database.clone(),
                cache: self.cache.clone(),
                clock: self.clock.clone(),
                shards,
                readers: self.readers.clone(),
            },
        );
        process.admin_routes.get_or_init(|| flagfall_gateway::admin_router(gateway.clone()));
        tokio::spawn(flagfall_gateway::run(gateway.clone()));
        gateway
    }

    pub fn fanout(&self, bus: Arc<dyn Subscriber>, listener: &flags::Listener) -> Arc<Fanout> {
        let config = flagfall_fanout::Config {
            max_sockets_per_address: listener.max_sockets_per_address.get(),
            max_sockets: listener.max_sockets.get(),
        };
        let fanout = Fanout::new(config, &self.database, self.cache.clone(), self.clock.clone(), self.readers.clone());
        tokio::spawn(fanout.clone().run(bus));
        fanout
    }

    pub fn matchmaker(&self, shards: Shards, widening: &flags::Widening, records: &flags::Records) -> Matchmaker {
        let config = flagfall_matchmaker::Config {
            schedule: widening.schedule(),
            broadcast_delay_s: records.queue_delay_s,
            pack_after: Duration::from_secs(records.pack_after_s),
        };
        Matchmaker {
            config,
            directory: Directory::on(&self.database),
            bridge: Bridge::on(&self.database),
            cache: self.cache.clone(),
            clock: self.clock.clone(),
            shards,
        }
    }
}

/// Serves until the process stops.
pub async fn serve(process: &Process, listener: TcpListener, flags: &flags::Listener, router: Router) {
    flagfall_http::serve(listener, router, Proxies(flags.trusted_proxies.clone()), process.stop.clone()).await;
}
