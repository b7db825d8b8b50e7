//! One role of a cluster, on Postgres, Redis and Kafka.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use flagfall_bus::{Kafka, MemoryBroker};
use flagfall_cache::RedisCache;
use flagfall_link::{Cargo, GrpcDialer};
use flagfall_shard::Shard;
use flagfall_store::{ADDRESSED_NOTICES_LEVEL, Access, Cell, Database};
use flagfall_telemetry::warn_rarely;
use tokio::{sync::mpsc, time::sleep};
use tokio_util::task::AbortOnDropHandle;

use crate::{
    backup::Place,
    database::Databases,
    flags::{self, Services},
    process::{Process, listen},
    roles::{Base, Optional, serve},
};

/// Under load, how long requests wait to travel to a shard together.
const BATCH_WAIT: Duration = Duration::from_millis(4);
/// How long a stopping process stays, so that its last batches leave.
const LAST_BATCHES: Duration = Duration::from_millis(50);
const QUEUED_LINKS: usize = 256;

async fn address_players_once_allowed(database: Database, cache: Arc<RedisCache>) {
    while !database.format_level().await.is_ok_and(|level| level >= ADDRESSED_NOTICES_LEVEL) {
        sleep(Duration::from_secs(5)).await;
    }
    cache.address_players();
}

impl Services {
    fn databases(&self) -> Result<Databases> {
        let cell = self.cell().map(String::from);
        Ok(Databases { directory: self.database(Access::Write)?, cell, further: self.cell_database(Access::Write)? })
    }

    /// For a role that deals with every cell.
    async fn base(&self, process: &Process) -> Result<Option<Base>> {
        let cache = Arc::new(self.cache()?);
        let Some(mut base) = Base::start(process, self.databases()?, cache.clone()).await? else { return Ok(None) };
        tokio::spawn(address_players_once_allowed(base.database.clone(), cache.clone()));

        let services = self.clone();
        base.other_caches = base.cells.for_each_other(move |cell, _| {
            let opened = services.at(&cell.settings.stores).another_cells_cache();
            opened.inspect_err(|error| warn_rarely!(%error, "cannot use another cell's Redis")).ok()
        });
        let others = base.other_caches.clone();
        cache.share_with(move || others.all());

        let open = flags::opener(&self.database_password, self.database_connections, Access::Write);
        let following = base.cells.clone().follow(open, base.clock.clone(), process.readiness.condition("cells"));
        tokio::spawn(async move {
            let misfit = following.await;
            tracing::error!("{misfit}");
            std::process::exit(1);
        });
        Ok(Some(base))
    }

    /// A process is ready without Kafka, and says what is wrong with it.
    fn watched_kafka(&self, process: &Process) -> Result<Kafka> {
        let kafka = self.kafka()?;
        kafka.watch(process.readiness.condition("kafka")).context("cannot use Kafka")?;
        Ok(kafka)
    }
}

pub async fn gateway(process: Process, flags: flags::Gateway) -> Result<()> {
    let serving = process.readiness.condition("listener");
    let dialer = GrpcDialer(flags.link.credentials()?);
    let optional = Optional::open(&flags.site, Place::postgres(&flags.services))?;
    let listener = listen(flags.listener.listen, "--listen")?;
    let Some(base) = flags.services.base(&process).await? else { return Ok(()) };
    let settings = base.settings(flags.site.club.clone()).await;
    let routers = base.routers(&process, dialer, Cargo::Moves, BATCH_WAIT);
    let gateway = base.gateway(&process, routers, (settings, optional), &flags.listener, &flags.site, &flags.widening);
    tracing::info!(address = %listener.local_addr()?, "the gateway is serving");
    serving.met();
    let router = flagfall_gateway::public_router(gateway.clone()).merge(base.page());
    serve(&process, listener, &flags.listener, router).await;
    flagfall_gateway::hand_off_sockets(&gateway, Duration::from_millis(flags.site.handoff_ms)).await;
    sleep(LAST_BATCHES).await;
    Ok(())
}

pub async fn shard(process: Process, flags: flags::Shard) -> Result<()> {
    let ready = process.readiness.condition("shard");
    let credentials = flags.link.credentials()?;
    ensure!(
        credentials.tokens.is_some() || credentials.tls.is_some() || flags.listen.ip().is_loopback(),
        "whoever reaches {} could move for any player: set --cluster-token here and on gateways and matchmakers",
        flags.listen
    );
    let listener = listen(flags.listen, "--listen")?;
    let bound = listener.local_addr()?;
    ensure!(flags.advertise.is_some() || !bound.ip().is_unspecified(), "gateways cannot dial {bound}: set --advertise");
    let address = flags.advertise.unwrap_or(bound.to_string());
    let publisher = flags.services.watched_kafka(&process)?.publisher().context("cannot use Kafka")?;
    let cache = Arc::new(flags.services.cache()?);
    let Some(base) = Base::start(&process, flags.services.databases()?, cache.clone()).await? else {
        return Ok(());
    };

    let config = flags.play.shard_config(flags.name.unwrap_or(address.clone()), address);
    let shard = Shard { config, cell: Arc::new(Cell::on(&base.database)), snapshots: Some(cache), publisher };
    let (opened, links) = mpsc::channel(QUEUED_LINKS);
    tokio::spawn(flagfall_link::serve_grpc(listener, opened, credentials));
    tokio::spawn(shard.run(links, ready, process.stop)).await?;
    sleep(LAST_BATCHES).await;
    Ok(())
}

pub async fn matchmaker(process: Process, flags: flags::Matchmaker) -> Result<()> {
    ensure!(
        flags.services.databases()?.further.is_none(),
        "matchmakers run in the first cell, beside the directory, and serve all others: run none here"
    );
    let dialer = GrpcDialer(flags.link.credentials()?);
    let Some(base) = flags.services.base(&process).await? else { return Ok(()) };
    tracing::info!("the matchmaker is pairing");
    let routers = base.routers(&process, dialer, Cargo::Hints, BATCH_WAIT);
    base.matchmaker(routers, &flags.widening, &flags.records).run(process.stop).await;
    Ok(())
}

pub async fn analyst(process: Process, flags: flags::Analyst) -> Result<()> {
    let engine = flags.engine.settings();
    ensure!(
        engine.is_installed(),
        "there is no engine {}: install Stockfish, or name one with --engine",
        engine.program.display()
    );
    ensure!(
        flags.services.databases()?.further.is_none(),
        "analysts run in the first cell, and serve all others: run none here"
    );
    let Some(base) = flags.services.base(&process).await? else { return Ok(()) };
    tracing::info!("the analyst is at work");
    base.analyst(engine).run(process.stop).await;
    Ok(())
}

pub async fn fanout(process: Process, flags: flags::Fanout) -> Result<()> {
    let serving = process.readiness.condition("listener");
    let listener = listen(flags.listener.listen, "--listen")?;
    let bus = Arc::new(flags.services.watched_kafka(&process)?.subscriber().context("cannot use Kafka")?);
    let Some(base) = flags.services.base(&process).await? else { return Ok(()) };
    let fanout = base.fanout(bus, base.settings(flags.audience.clone()).await, &flags.listener);
    let keeper = fanout.clone();
    let services = flags.services.clone();
    let _others = base.cells.for_each_other(move |cell, _| {
        let subscriber = || anyhow::Ok(services.at(&cell.settings.stores).kafka()?.subscriber()?);
        let bus = subscriber().inspect_err(|error| warn_rarely!(%error, "cannot use another cell's Kafka")).ok()?;
        Some(AbortOnDropHandle::new(tokio::spawn(keeper.clone().keep_cell(cell.id, Arc::new(bus)))))
    });
    tracing::info!(address = %listener.local_addr()?, "the fanout is serving");
    serving.met();
    serve(&process, listener, &flags.listener, flagfall_fanout::router(fanout.clone())).await;
    fanout.hand_off_sockets().await;
    Ok(())
}

pub fn memory_broker(flags: &flags::MemoryBroker) -> Result<()> {
    // Each fetch walks all the batches that each partition keeps, so more and smaller ones cost it dearly.
    let broker = MemoryBroker::start(&flags.kafka_topic, 1)?;
    println!("{}", broker.address());
    loop {
        std::thread::park();
    }
}
