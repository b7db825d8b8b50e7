//! The way between two cells. It is long, and it can be cut.

use std::{sync::Arc, time::Duration};

use async_trait::async_trait;
use flagfall_link::{Dialer, GatewayEnd, duplex};
use flagfall_store::{Result, Roster, ShardRun};
use futures::{StreamExt, stream::BoxStream};
use tokio::{
    sync::mpsc,
    time::{Instant, sleep, sleep_until},
};

use crate::{cable::Cable, database::Connection, network::Network, world::World};

pub const ONE_WAY: Duration = Duration::from_millis(75);
/// How many batches can be on their way at once.
const WINDOW: usize = 256;

/// A cell's database and shards, as the other cell's gateways reach them.
#[derive(Clone)]
pub struct Overseas {
    pub database: Connection,
    pub network: Arc<Network>,
    pub cable: Arc<Cable>,
}

pub async fn cut_now_and_then(world: Arc<World>, cable: Arc<Cable>) {
    let misfortune = world.misfortune();
    loop {
        misfortune.strikes().await;
        let spell = world.roll_spell();
        world.fault(format_args!("the cells are cut off from each other for {spell:?}"));
        cable.cut(spell);
    }
}

impl Overseas {
    async fn there_and_back<T>(&self, call: impl Future<Output = T>) -> T {
        sleep(ONE_WAY).await;
        self.cable.whole().await;
        let answer = call.await;
        sleep(ONE_WAY).await;
        self.cable.whole().await;
        answer
    }
}

#[async_trait]
impl Roster for Overseas {
    async fn roster(&self) -> Result<Vec<ShardRun>> {
        self.there_and_back(self.database.roster()).await
    }

    async fn complain(&self, shard: &str) -> Result<()> {
        self.there_and_back(self.database.complain(shard)).await
    }
}

#[async_trait]
impl Dialer for Overseas {
    async fn dial(&self, address: &str) -> Result<GatewayEnd, String> {
        let landed = self.there_and_back(self.network.dial(address)).await?;
        let (gateways, shore) = duplex();
        let cable = self.cable.clone();
        tokio::spawn(async move {
            tokio::select! {
                biased;
                _ = carry(shore.receiver, landed.sender, &cable) => {}
                _ = carry(landed.receiver, shore.sender, &cable) => {}
            }
        });
        Ok(gateways)
    }
}

/// Returns when the link's end has crossed too.
async fn carry<T>(mut from: BoxStream<'static, T>, to: mpsc::Sender<T>, cable: &Cable) {
    let (sender, mut on_the_way) = mpsc::channel(WINDOW);
    let send = async move {
        while let Some(batch) = from.next().await
            && sender.send((Instant::now() + ONE_WAY, batch)).await.is_ok()
        {}
    };
    let land = async move {
        while let Some((at, batch)) = on_the_way.recv().await {
            sleep_until(at).await;
            cable.whole().await;
            to.send(batch).await.ok()?;
        }
        cable.whole().await;
        Some(())
    };
    tokio::join!(biased; send, land);
}
