//! Starting each role on whichever adapters it is given.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use axum::Router;
use flagfall_analyst::Analyst;
use flagfall_bus::Subscriber;
use flagfall_cache::{Cache, RedisCache};
use flagfall_fanout::Fanout;
use flagfall_gateway::{Adapters, BackupFolder, Gateway, Mailer, Provider};
use flagfall_http::{Proxies, Readers};
use flagfall_link::{Cargo, Dialer, FarRouter, Routers, Routing};
use flagfall_matchmaker::Matchmaker;
use flagfall_model::FixedSettings;
use flagfall_store::{Bridge, Cell, Cells, Clock, Database, LiveSettings, PerCell, Watcher};
use tokio::{net::TcpListener, time::timeout};
use tokio_util::sync::CancellationToken;

use crate::{
    backup::Place,
    database::{self, Databases},
    flags,
    process::Process,
};

const LEAST_ADMIN_TOKEN_BYTES: usize = 16;
const SETTINGS_PATIENCE: Duration = Duration::from_secs(2);
const CLOSE_PATIENCE: Duration = Duration::from_secs(2);

/// The adapters that a gateway can do without. Open them first, so that a wrong flag stops the start at once.
pub struct Optional {
    mailer: Option<Mailer>,
    provider: Option<Provider>,
    backups: Option<BackupFolder>,
}

impl Optional {
    pub fn open(site: &flags::Site, data: Place) -> Result<Self> {
        Ok(Self {
            mailer: site.sign_in.mailer(site.public_url.as_deref())?,
            provider: site.sign_in.provider(site.public_url.as_deref())?,
            backups: site.backup_dir.as_deref().map(|folder| data.backed_up_in(folder)).transpose()?,
        })
    }
}

/// What the roles of one process share.
pub struct Base {
    /// Its own cell's.
    pub database: Database,
    pub cells: Cells,
    pub cache: Arc<dyn Cache>,
    pub other_caches: PerCell<RedisCache>,
    pub clock: Clock,
    readers: Arc<Readers>,
    closing: CancellationToken,
}

impl Base {
    /// Waits, unready, until the database answers. `None` if the process is stopped first.
    pub async fn start(process: &Process, databases: Databases, cache: Arc<dyn Cache>) -> Result<Option<Self>> {
        let condition = process.readiness.condition("database");
        let waited = process.stop.run_until_cancelled(database::wait(&databases, &condition)).await;
        let Some((cells, clock)) = waited.transpose()? else { return Ok(None) };
        let database = databases.own().clone();
        let watching = database::watch(Watcher::of(&database), cells.clone(), clock.clone(), condition);
        let (readers, closing) = (Arc::new(Readers::start()), CancellationToken::new());
        let base = Self { database, cells, cache, other_caches: PerCell::default(), clock, readers, closing };
        base.spawn(watching);
        Ok(Some(base))
    }

    /// For a task that runs for as long as the database is open.
    fn spawn(&self, task: impl Future<Output: Send> + Send + 'static) {
        let closing = self.closing.clone();
        // `run_until_cancelled` would poll the task once more.
        tokio::spawn(async move {
            tokio::select! {
                biased;
                () = closing.cancelled() => {}
                _ = task => {}
            }
        });
    }

    /// Ends those tasks first, or they would report the closed database as a fault.
    pub async fn close(self) {
        self.closing.cancel();
        timeout(CLOSE_PATIENCE, self.database.close()).await.ok();
    }

    pub fn routers(
        &self,
        process: &Process,
        dialer: impl Dialer + 'static,
        cargo: Cargo,
        batch_wait: Duration,
    ) -> Routers {
        let dialer: Arc<dyn Dialer> = Arc::new(dialer);
        let (router, near) = flagfall_link::Router::new(Routing {
            roster: Arc::new(Cell::on(&self.database)),
            dialer: dialer.clone(),
            cargo,
            batch_wait,
            condition: process.readiness.condition("shards"),
        });
        self.spawn(router.run());
        let own = self.cells.own();
        let far = self.cells.for_each_other(move |_, database| {
            Some(FarRouter::start(own, Arc::new(Cell::on(database)), dialer.clone(), batch_wait))
        });
        Routers { own, near, far }
    }

    /// The browser client, which may open sockets in any cell.
    pub fn page(&self) -> Router {
        let cells = self.cells.clone();
        flagfall_web::router(move || cells.urls())
    }

    /// A further cell starts without the directory, so the first read is not waited for long.
    pub async fn settings(&self, fixed: impl Into<FixedSettings>) -> Arc<LiveSettings> {
        let settings = LiveSettings::new(self.cells.directory(), fixed.into());
        timeout(SETTINGS_PATIENCE, settings.refresh()).await.ok();
        self.spawn(settings.clone().follow());
        settings
    }

    pub fn gateway(
        &self,
        process: &Process,
        routers: Routers,
        (settings, optional): (Arc<LiveSettings>, Optional),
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
            stop: process.stop.clone(),
            max_sockets_per_address: listener.max_sockets_per_address.get(),
            max_sockets: listener.max_sockets.get(),
        };
        let gateway = Gateway::new(
            config,
            Adapters {
                cells: self.cells.clone(),
                cache: self.cache.clone(),
                clock: self.clock.clone(),
                routers,
                readers: self.readers.clone(),
                settings,
                mailer: optional.mailer,
                provider: optional.provider,
                backups: optional.backups,
            },
        );
        process.admin_routes.get_or_init(|| flagfall_gateway::admin_router(gateway.clone()));
        self.spawn(flagfall_gateway::run(gateway.clone()));
        gateway
    }

    pub fn fanout(
        &self,
        bus: Arc<dyn Subscriber>,
        settings: Arc<LiveSettings>,
        listener: &flags::Listener,
    ) -> Arc<Fanout> {
        let config = flagfall_fanout::Config {
            max_sockets_per_address: listener.max_sockets_per_address.get(),
            max_sockets: listener.max_sockets.get(),
        };
        let fanout =
            Fanout::new(config, &self.cells, self.cache.clone(), self.clock.clone(), self.readers.clone(), settings);
        self.spawn(fanout.clone().run());
        self.spawn(fanout.clone().keep_cell(self.cells.own(), bus));
        fanout
    }

    pub fn analyst(&self, engine: flagfall_engine::Settings) -> Analyst {
        Analyst {
            directory: self.cells.directory(),
            bridge: Bridge::between(&self.cells),
            clock: self.clock.clone(),
            engine,
        }
    }

    pub fn matchmaker(
        &self,
        routers: Routers,
        widening: &flags::Widening,
        records: &flags::Records,
    ) -> Arc<Matchmaker> {
        let config = flagfall_matchmaker::Config {
            schedule: widening.schedule(),
            broadcast_delay_s: records.queue_delay_s,
            pack_after: Duration::from_secs(records.pack_after_s),
        };
        Arc::new(Matchmaker {
            config,
            directory: self.cells.directory(),
            bridge: Bridge::between(&self.cells).asking(routers.clone()),
            cache: self.cache.clone(),
            other_caches: self.other_caches.clone(),
            cells: self.cells.clone(),
            clock: self.clock.clone(),
            routers,
        })
    }
}

/// Serves until the process stops.
pub async fn serve(process: &Process, listener: TcpListener, flags: &flags::Listener, router: Router) {
    flagfall_http::serve(listener, router, Proxies(flags.trusted_proxies.clone()), process.stop.clone()).await;
}
