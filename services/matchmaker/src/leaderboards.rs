//! Keeping each cell's leaderboards equal to the database's ratings.
//!
//! The cache itself records up to when its boards are complete. So one loop serves a new game's result, a cache that
//! was away or restored from an old copy, and one that was emptied.

use std::{collections::BTreeMap, error::Error, time::Duration};

use flagfall_cache::{Cache, Scores, board};
use flagfall_game::PlayerId;
use flagfall_store::Share;
use flagfall_telemetry::warn_rarely;
use futures::future::join_all;
use tokio::{sync::watch, time::sleep};

use crate::Matchmaker;

const ROUND_EVERY: Duration = Duration::from_secs(1);
const PLAYERS_AT_ONCE: usize = 500;

type Failure = Box<dyn Error + Send + Sync>;

/// One matchmaker does it, so that two cannot write the same player's scores out of order.
async fn is_our_turn(share: &mut watch::Receiver<Option<Share>>) -> bool {
    share.wait_for(|share| share.is_some_and(|share| share.index == 0)).await.is_ok()
}

impl Matchmaker {
    pub(crate) async fn keep_leaderboards(&self, mut share: watch::Receiver<Option<Share>>) {
        while is_our_turn(&mut share).await {
            self.try_updating(&*self.cache).await;
            sleep(ROUND_EVERY).await;
        }
    }

    /// Apart from our own, which a far cache must not hold up.
    pub(crate) async fn keep_others_leaderboards(&self, mut share: watch::Receiver<Option<Share>>) {
        while is_our_turn(&mut share).await {
            join_all(self.other_caches.all().iter().map(|cache| self.try_updating(&**cache))).await;
            sleep(ROUND_EVERY).await;
        }
    }

    async fn try_updating(&self, cache: &dyn Cache) {
        if let Err(error) = self.update_leaderboards(cache).await {
            warn_rarely!(%error, "cannot update the leaderboards");
        }
    }

    async fn update_leaderboards(&self, cache: &dyn Cache) -> Result<(), Failure> {
        let round = cache.begin_ranking().await?;
        let began = self.clock.now();
        let horizon = self.directory.horizon().await?;
        if let Some(until) = cache.ranked_until().await? {
            for players in self.directory.leaders_changed_since(until.min(horizon)).await?.chunks(PLAYERS_AT_ONCE) {
                self.rank(cache, players).await?;
            }
        } else {
            let mut page = self.directory.leaders_after(None).await?;
            while let Some(&last) = page.last() {
                self.rank(cache, &page).await?;
                page = self.directory.leaders_after(Some(last)).await?;
            }
            tracing::debug!(took_ms = self.clock.now().ms_since(began), "built the leaderboards");
        }
        Ok(cache.finish_ranking(round, horizon).await?)
    }

    async fn rank(&self, cache: &dyn Cache, players: &[PlayerId]) -> Result<(), Failure> {
        // Whoever has no standing, such as a banned player, leaves every board.
        let mut scores = BTreeMap::from_iter(players.iter().map(|&player| (player, Scores::new())));
        for standing in self.directory.standings(players).await? {
            let key = standing.key;
            let boards = scores.entry(standing.player).or_default();
            boards.push((board::global(key), standing.rating));
            boards.extend(standing.region.map(|region| (board::regional(key, &region), standing.rating)));
            boards.extend(standing.gains.iter().map(|&(season, gain)| (board::seasonal(key, season), gain)));
        }
        Ok(cache.rank(&Vec::from_iter(scores)).await?)
    }
}
