//! Links between routers and shards, which stall, and break with batches still in them.

use std::{collections::HashMap, sync::Arc};

use async_trait::async_trait;
use flagfall_link::{Dialer, GatewayEnd, ShardEnd, duplex};
use futures::{StreamExt, stream::BoxStream};
use parking_lot::Mutex;
use tokio::{
    sync::mpsc,
    time::{Instant, sleep, sleep_until},
};

use crate::{cable::Cable, world::World};

pub struct Network {
    pub world: Arc<World>,
    pub listeners: Mutex<HashMap<String, Listener>>,
}

#[derive(Clone)]
pub struct Listener {
    pub opened: mpsc::Sender<ShardEnd>,
    /// From every gateway to this shard, and back.
    pub inward: Arc<Cable>,
    pub outward: Arc<Cable>,
}

#[async_trait]
impl Dialer for Network {
    async fn dial(&self, address: &str) -> Result<GatewayEnd, String> {
        sleep(self.world.roll_ms(0..5)).await;
        let (gateways, near) = duplex();
        let (far, shards) = duplex();
        let Listener { opened, inward, outward } = self.listeners.lock()[address].clone();
        tokio::join!(inward.whole(), outward.whole());
        opened.try_send(shards).or(Err("connection refused"))?;
        let world = self.world.clone();
        let address = address.to_owned();
        tokio::spawn(async move {
            let stalled_until = Mutex::new(Instant::now());
            tokio::select! {
                biased;
                _ = carry(&world, near.receiver, far.sender, &inward, &stalled_until) => {}
                _ = carry(&world, far.receiver, near.sender, &outward, &stalled_until) => {}
                () = trouble(&world, &address, &stalled_until) => {}
            }
        });
        Ok(gateways)
    }
}

async fn carry<T>(
    world: &World,
    mut from: BoxStream<'static, T>,
    to: mpsc::Sender<T>,
    cable: &Cable,
    stalled_until: &Mutex<Instant>,
) -> Option<()> {
    loop {
        let batch = from.next().await?;
        cable.whole().await;
        let arrives_at = (Instant::now() + world.roll_ms(0..2)).max(*stalled_until.lock());
        if arrives_at > Instant::now() {
            sleep_until(arrives_at).await;
        }
        to.send(batch).await.ok()?;
    }
}

/// Returns when the link breaks.
async fn trouble(world: &World, address: &str, stalled_until: &Mutex<Instant>) {
    let misfortune = world.misfortune();
    loop {
        sleep(world.roll_ms(0..8_000)).await;
        misfortune.strikes().await;
        if world.one_in(3) {
            return world.fault(format_args!("a link to {address} breaks"));
        }
        let spell = world.roll_spell();
        world.fault(format_args!("a link to {address} stalls for {spell:?}"));
        *stalled_until.lock() = Instant::now() + spell;
    }
}
