//! Keeping this matchmaker's pools in memory, and turning their pairs into games.

use std::time::Duration;

use flagfall_game::{GameId, Moment};
use flagfall_pairing::Queue;
use flagfall_store::{CellId, Result, Share};
use flagfall_telemetry::warn_rarely;
use tokio::{sync::watch, time::sleep};

use crate::Matchmaker;

const ROUND_EVERY: Duration = Duration::from_millis(50);
const PAIRS_AT_ONCE: usize = 250;
/// Reading the pools anew drops the entries that have left, which otherwise cost one failed claim each.
const RELOAD_EVERY_MS: u32 = 30_000;
/// When the pools have been divided anew, another matchmaker may take entries of ours until its next heartbeat.
const RELOAD_AGAIN_MS: u32 = 2_000;

struct Pools {
    share: Share,
    queue: Queue,
    reload_at: Moment,
}

impl Matchmaker {
    pub(crate) async fn pair(&self, share: watch::Receiver<Option<Share>>) {
        let mut pools = None;
        loop {
            sleep(ROUND_EVERY).await;
            let Some(share) = *share.borrow() else { continue };
            // After a failure, what was claimed is unknown, so the pools are read anew.
            match self.round(share, pools.take()).await {
                Ok(kept) => pools = Some(kept),
                Err(error) => warn_rarely!(%error, "cannot pair the queue"),
            }
        }
    }

    async fn round(&self, share: Share, pools: Option<Pools>) -> Result<Pools> {
        let mut pools = match pools.filter(|pools| pools.share == share) {
            Some(pools) if self.clock.now() < pools.reload_at => pools,
            Some(_) => self.load(share, RELOAD_EVERY_MS).await?,
            None => self.load(share, RELOAD_AGAIN_MS).await?,
        };
        self.directory.take_new_entries(share).await?.into_iter().for_each(|entry| pools.queue.join(entry));
        metrics::gauge!("flagfall_queue_entries").set(pools.queue.len() as f64);
        if self.bridge.is_full(self.clock.now()) {
            return Ok(pools);
        }

        let mut pairs = pools.queue.pair(self.clock.now()).into_iter().peekable();
        while pairs.peek().is_some() {
            let some = Vec::from_iter(
                pairs.by_ref().take(PAIRS_AT_ONCE).map(|pair| (GameId::from_entropy(rand::random()), pair)),
            );
            let joined =
                Vec::from_iter(some.iter().map(|(game, pair)| (*game, pair.as_ref().map(|entry| entry.joined_at))));
            let claimed = self.bridge.claim_pairs(some, self.config.broadcast_delay_s, self.clock.now()).await?;
            claimed.unpaired.into_iter().for_each(|entry| pools.queue.join(entry));

            // A further cell's games are announced by its courier.
            let here = claimed.games.iter().filter(|(_, cell)| *cell == CellId::FIRST).map(|&(game, _)| game);
            self.announce_games(CellId::FIRST, &Vec::from_iter(here)).await;
            for (_, joined_at) in
                joined.into_iter().filter(|(id, _)| claimed.games.iter().any(|(game, _)| game.id == *id))
            {
                for at in joined_at {
                    metrics::histogram!("flagfall_match_seconds")
                        .record(f64::from(self.clock.now().ms_since(at)) / 1e3);
                }
            }
        }
        Ok(pools)
    }

    async fn load(&self, share: Share, keep_for_ms: u32) -> Result<Pools> {
        let mut queue = Queue::new(self.config.schedule.clone());
        self.directory.taken_entries(share).await?.into_iter().for_each(|entry| queue.join(entry));
        Ok(Pools { share, queue, reload_at: self.clock.now() + keep_for_ms })
    }
}
