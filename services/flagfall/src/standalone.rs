//! All four roles in one process, on SQLite, with the cache, the bus and the shard's link in memory.

use std::{
    fs::{self, File, TryLockError},
    io::{ErrorKind, Write},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::Path,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result, bail};
use flagfall_bus::MemoryBus;
use flagfall_cache::MemoryCache;
use flagfall_link::LocalDialer;
use flagfall_shard::Shard;
use flagfall_store::{Ledger, Store};
use tokio::{sync::mpsc, time::timeout};
use tokio_util::sync::CancellationToken;

use crate::{
    flags,
    process::{Process, listen},
    roles::{Base, serve},
};

const ADMIN_TOKEN_FILE: &str = "admin-token";

pub async fn run(process: Process, mut flags: flags::Standalone) -> Result<()> {
    let (serving, shard_ready) = (process.readiness.condition("listener"), process.readiness.condition("shard"));
    let folder = std::path::absolute(&flags.data_dir)?;
    let _lock = lock_folder(&folder)?;
    let listener = listen(flags.listener.listen, "--listen")?;
    let token_place = match flags.site.admin_token {
        Some(_) => "the token that you gave".into(),
        None => {
            flags.site.admin_token = Some(admin_token(&folder)?);
            format!("the token in {}", folder.join(ADMIN_TOKEN_FILE).display())
        }
    };
    let store =
        open_database(&folder).await.with_context(|| format!("cannot open the database in {}", folder.display()))?;
    let Some(base) = Base::start(&process, store, Arc::new(MemoryCache::default())).await else { return Ok(()) };

    let (bus, (opened, links), shard_stop) =
        (Arc::new(MemoryBus::default()), mpsc::channel(4), CancellationToken::new());
    let config = flags.play.shard_config("standalone".into(), String::new());
    let shard =
        Shard { config, ledger: Arc::new(base.store.clone()), cache: base.cache.clone(), publisher: bus.clone() };
    let shard = tokio::spawn(shard.run(links, shard_ready, shard_stop.clone()));
    // Passing a request on in memory costs too little to be worth waiting for company.
    let shards = base.shards(LocalDialer(opened), Duration::ZERO);
    let matchmaker =
        tokio::spawn(base.matchmaker(shards.clone(), &flags.widening, &flags.records).run(process.stop.clone()));
    let gateway = base.gateway(&process, shards, &flags.listener, &flags.site, &flags.widening);
    let fanout = base.fanout(bus, &flags.listener);

    let address = listener.local_addr()?;
    let host = if address.ip().is_loopback() || address.ip().is_unspecified() {
        "localhost".into()
    } else {
        address.ip().to_string()
    };
    println!("flagfall is at http://{host}:{}", address.port());
    println!("Its data is in {}", folder.display());
    println!("Administer it at http://{} with {token_place}", process.admin_address);
    serving.met();
    let router = flagfall_gateway::public_router(gateway.clone()).merge(flagfall_fanout::router(fanout.clone()));
    serve(&process, listener, &flags.listener, router.merge(flagfall_web::router())).await;

    // There is no other gateway to spare, so all sockets go at once. The shard stays to hold their clocks.
    tokio::join!(gateway.hand_off_sockets(Duration::ZERO), fanout.hand_off_sockets());
    shard_stop.cancel();
    tokio::try_join!(shard, matchmaker)?;
    timeout(Duration::from_secs(2), base.store.close()).await.ok();
    Ok(())
}

/// Two processes on one folder would each depose the other's shard. The lock lasts until the process ends.
fn lock_folder(folder: &Path) -> Result<File> {
    let open = || {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
        File::create(folder.join("lock"))
    };
    let lock = open()
        .with_context(|| format!("cannot write to {} (choose another folder with --data-dir)", folder.display()))?;
    match lock.try_lock() {
        Ok(()) => Ok(lock),
        Err(TryLockError::WouldBlock) => {
            bail!("another flagfall is using {}: stop it, or choose another --data-dir", folder.display())
        }
        Err(TryLockError::Error(error)) => Err(error).with_context(|| format!("cannot lock {}", folder.display())),
    }
}

fn admin_token(folder: &Path) -> Result<String> {
    let path = folder.join(ADMIN_TOKEN_FILE);
    let read_or_make = || match fs::read_to_string(&path) {
        Ok(token) if !token.trim().is_empty() => Ok(token.trim().to_owned()),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => {
            let token = hex::encode(rand::random::<[u8; 24]>());
            writeln!(File::options().write(true).create(true).truncate(true).mode(0o600).open(&path)?, "{token}")?;
            Ok(token)
        }
    };
    read_or_make().with_context(|| format!("cannot keep the admin token in {}", path.display()))
}

async fn open_database(folder: &Path) -> flagfall_store::Result<Store> {
    let store = Store::sqlite(&folder.join("flagfall.db")).await?;
    store.migrate().await?;
    store.retire_all_runs(store.now().await?).await?;
    Ok(store)
}
