//! All roles in one process, on SQLite, with the cache, the bus and the shard's link in memory.

use std::{sync::Arc, time::Duration};

use anyhow::{Context, Result};
use flagfall_bus::MemoryBus;
use flagfall_cache::MemoryCache;
use flagfall_link::{Cargo, LocalDialer};
use flagfall_shard::Shard;
use flagfall_store::{Cell, Database, Directory};
use tokio::{
    signal::unix::{SignalKind, signal},
    sync::mpsc,
};
use tokio_util::sync::CancellationToken;

use crate::{
    backup::Place,
    database::Databases,
    flags,
    folder::Folder,
    greeting::Greeting,
    process::{Process, listen},
    roles::{Base, Optional, serve},
};

const SIGXFSZ: i32 = 25;

pub async fn run(process: Process, mut flags: flags::Standalone) -> Result<()> {
    let serving = process.readiness.condition("listener");
    let shard_ready = process.readiness.condition("shard");
    let folder = Folder::at(&flags.data_dir)?;
    flags.site.backup_dir.get_or_insert(folder.path().join("backups"));
    let optional = Optional::open(&flags.site, Place::folder(&folder))?;
    let _lock = folder.lock()?;
    // Unheard, this signal kills a process that meets its limit on file sizes. Heard, the write fails as on a full disk.
    let _file_too_large = signal(SignalKind::from_raw(SIGXFSZ))?;
    let listener = listen(flags.listener.listen, "--listen")?;
    let is_token_given = flags.site.admin_token.is_some();
    if !is_token_given {
        flags.site.admin_token = Some(folder.make_admin_token()?);
    }
    folder.note_admin_address(process.admin_address)?;
    let database = open_database(&folder).await.with_context(|| format!("cannot open the database in {folder}"))?;
    let databases = Databases { directory: database, cell: None, further: None };
    let Some(base) = Base::start(&process, databases, Arc::new(MemoryCache::default())).await? else { return Ok(()) };
    let settings = base.settings(flags.site.club.clone()).await;

    let bus = Arc::new(MemoryBus::default());
    let (opened, links) = mpsc::channel(4);
    let shard_stop = CancellationToken::new();
    let config = flags.play.shard_config("standalone".into(), String::new());
    let shard = Shard {
        config,
        cell: Arc::new(Cell::on(&base.database.in_own_lane())),
        snapshots: None,
        publisher: bus.clone(),
    };
    let shard = tokio::spawn(shard.run(links, shard_ready, shard_stop.clone()));
    // Passing a request on in memory costs too little to be worth waiting for company.
    let routers = base.routers(&process, LocalDialer(opened), Cargo::Moves, Duration::ZERO);
    let matchmaker =
        tokio::spawn(base.matchmaker(routers.clone(), &flags.widening, &flags.records).run(process.stop.clone()));
    let gateway =
        base.gateway(&process, routers, (settings.clone(), optional), &flags.listener, &flags.site, &flags.widening);
    let fanout = base.fanout(bus, settings, &flags.listener);

    let engine = Some(flags.engine.settings()).filter(|_| flags.analyst);
    if let Some(missing) = engine.as_ref().filter(|engine| !engine.is_installed()) {
        tracing::info!("there is no engine {}, so no game is analysed", missing.program.display());
    }
    let analyst = engine
        .filter(|engine| engine.is_installed())
        .map(|it| tokio::spawn(base.analyst(it).run(process.stop.clone())));

    let greeting = Greeting {
        address: listener.local_addr()?,
        public_url: flags.site.public_url.as_deref(),
        admin_address: process.admin_address,
        folder: &folder,
        is_token_given,
        // On a full disk there is no link, and games are served all the same.
        setup_path: flagfall_gateway::first_setup_link(&gateway).await.ok().flatten(),
    };
    print!("{greeting}");
    serving.met();
    let router = flagfall_gateway::public_router(gateway.clone()).merge(flagfall_fanout::router(fanout.clone()));
    serve(&process, listener, &flags.listener, router.merge(base.page())).await;

    // There is no other gateway to spare, so all sockets go at once. The shard stays to hold their clocks.
    tokio::join!(flagfall_gateway::hand_off_sockets(&gateway, Duration::ZERO), fanout.hand_off_sockets());
    shard_stop.cancel();
    tokio::try_join!(shard, matchmaker)?;
    if let Some(analyst) = analyst {
        analyst.await?;
    }
    base.close().await;
    Ok(())
}

async fn open_database(folder: &Folder) -> flagfall_store::Result<Database> {
    let database = Database::sqlite(&folder.database()).await?;
    database.migrate().await?;
    database.take_newest_format().await?;
    Directory::on(&database).retire_all_runs(database.now().await?).await?;
    Ok(database)
}
