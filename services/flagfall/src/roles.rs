//! Starting each role on whichever adapters it is given.

use std::{sync::Arc, time::Duration};

use axum::Router;
use flagfall_bus::Subscriber;
use flagfall_cache::Cache;
use flagfall_fanout::Fanout;
use flagfall_gateway::{Adapters, Gateway};
use flagfall_http::{Proxies, Readers};
use flagfall_link::{Dialer, Shards};
use flagfall_matchmaker::Matchmaker;
use flagfall_store::{Bridge, Cell, Clock, Database, Directory};
use flagfall_telemetry::Condition;
use tokio::{
    net::TcpListener,
    time::{Instant, sleep},
};

use crate::{flags, process::Process};

const CHECK_EVERY: Duration = Duration::from_millis(500);

/// What the roles of one process share.
pub struct Base {
    pub database: Database,
    pub cache: Arc<dyn Cache>,
    pub clock: Clock,
    readers: Arc<Readers>,
}

impl Base {
    /// Waits, unready, until the database answers. `None` if the process is stopped first.
    pub async fn start(process: &Process, database: Database, cache: Arc<dyn Cache>) -> Option<Self> {
        let condition = process.readiness.condition("database");
        let clock = process.stop.run_until_cancelled(wait_for_database(&database, &condition)).await?;
        tokio::spawn(watch_database(database.clone(), clock.clone(), condition));
        Some(Self { database, cache, clock, readers: Arc::new(Readers::start()) })
    }

    pub fn shards(&self, dialer: impl Dialer + 'static, batch_wait: Duration) -> Shards {
        let (router, shards) =
            flagfall_link::Router::new(Arc::new(Cell::on(&self.database)), Arc::new(dialer), batch_wait);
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

/// Logs each new reason once.
async fn wait_for_database(database: &Database, condition: &Condition) -> Clock {
    let mut said = String::new();
    loop {
        match async {
            database.check().await?;
            Clock::start(&Cell::on(database)).await
        }
        .await
        {
            Ok(clock) => {
                condition.met();
                return clock;
            }
            Err(error) => {
                if std::mem::replace(&mut said, error.to_string()) != said {
                    tracing::warn!("waiting for the database: {error}");
                }
                condition.unmet(error);
            }
        }
        sleep(CHECK_EVERY / 2).await;
    }
}

/// Keeps the process's clock on the database's, and its readiness on whether the database answers.
async fn watch_database(database: Database, clock: Clock, condition: Condition) {
    loop {
        sleep(CHECK_EVERY).await;
        let asked = Instant::now();
        match database.now().await {
            Ok(reading) => clock.observe(asked, reading).unwrap_or_else(|jump| {
                tracing::warn!("{jump}");
                clock.follow(jump);
            }),
            // A pool that is merely busy must not take the process out of service.
            Err(_) if database.check().await.is_ok() => {}
            Err(error) => {
                condition.unmet(error);
                wait_for_database(&database, &condition).await;
                tracing::info!("the database is back");
            }
        }
    }
}
