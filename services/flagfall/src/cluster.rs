//! One role of a cluster, on Postgres, Redis and Kafka.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};
use flagfall_bus::MemoryBroker;
use flagfall_link::GrpcDialer;
use flagfall_shard::Shard;
use flagfall_store::Cell;
use tokio::{sync::mpsc, time::sleep};

use crate::{
    flags::{self, Services},
    process::{Process, listen},
    roles::{Base, serve},
};

/// Under load, how long requests wait to travel to a shard together.
const BATCH_WAIT: Duration = Duration::from_millis(4);
/// How long a stopping process stays, so that its last batches leave.
const LAST_BATCHES: Duration = Duration::from_millis(50);
const QUEUED_LINKS: usize = 256;

impl Services {
    async fn base(&self, process: &Process) -> Result<Option<Base>> {
        Ok(Base::start(process, self.database()?, Arc::new(self.cache()?)).await)
    }
}

pub async fn gateway(process: Process, flags: flags::Gateway) -> Result<()> {
    let dialer = GrpcDialer(flags.link.tokens()?);
    let listener = listen(flags.listener.listen, "--listen")?;
    let Some(base) = flags.services.base(&process).await? else { return Ok(()) };
    let gateway =
        base.gateway(&process, base.shards(dialer, BATCH_WAIT), &flags.listener, &flags.site, &flags.widening);
    tracing::info!(address = %listener.local_addr()?, "the gateway is serving");
    let router = flagfall_gateway::public_router(gateway.clone()).merge(flagfall_web::router());
    serve(&process, listener, &flags.listener, router).await;
    flagfall_gateway::hand_off_sockets(&gateway, Duration::from_millis(flags.site.handoff_ms)).await;
    sleep(LAST_BATCHES).await;
    Ok(())
}

pub async fn shard(process: Process, flags: flags::Shard) -> Result<()> {
    let ready = process.readiness.condition("shard");
    let tokens = flags.link.tokens()?;
    ensure!(
        tokens.is_some() || flags.listen.ip().is_loopback(),
        "whoever reaches {} could move for any player: set --cluster-token here and on gateways and matchmakers",
        flags.listen
    );
    let listener = listen(flags.listen, "--listen")?;
    let bound = listener.local_addr()?;
    ensure!(flags.advertise.is_some() || !bound.ip().is_unspecified(), "gateways cannot dial {bound}: set --advertise");
    let address = flags.advertise.unwrap_or(bound.to_string());
    let publisher = Arc::new(flags.services.kafka()?.publisher().context("the settings for Kafka are not valid")?);
    let cache = Arc::new(flags.services.cache()?);
    let Some(base) = Base::start(&process, flags.services.database()?, cache.clone()).await else { return Ok(()) };

    let config = flags.play.shard_config(flags.name.unwrap_or(address.clone()), address);
    let shard = Shard { config, cell: Arc::new(Cell::on(&base.database)), snapshots: Some(cache), publisher };
    let (opened, links) = mpsc::channel(QUEUED_LINKS);
    let mut grpc = tokio::spawn(flagfall_link::serve_grpc(listener, opened, tokens));
    tokio::select! {
        stopped = tokio::spawn(shard.run(links, ready, process.stop)) => stopped?,
        served = &mut grpc => served?.context("the gRPC listener failed")?,
    }
    sleep(LAST_BATCHES).await;
    Ok(())
}

pub async fn matchmaker(process: Process, flags: flags::Matchmaker) -> Result<()> {
    let dialer = GrpcDialer(flags.link.tokens()?);
    let Some(base) = flags.services.base(&process).await? else { return Ok(()) };
    tracing::info!("the matchmaker is pairing");
    base.matchmaker(base.shards(dialer, BATCH_WAIT), &flags.widening, &flags.records).run(process.stop).await;
    Ok(())
}

pub async fn fanout(process: Process, flags: flags::Fanout) -> Result<()> {
    let listener = listen(flags.listener.listen, "--listen")?;
    let bus = Arc::new(flags.services.kafka()?.subscriber().context("the settings for Kafka are not valid")?);
    let Some(base) = flags.services.base(&process).await? else { return Ok(()) };
    let fanout = base.fanout(bus, &flags.listener);
    tracing::info!(address = %listener.local_addr()?, "the fanout is serving");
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
