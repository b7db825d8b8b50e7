//! The life around games: pairing the queue, running tournaments, settling ratings, keeping leaderboards and packing logs.
//!
//! Any number of matchmakers is safe, because every change is claimed in a transaction. They divide the pools between
//! them only so that each pool is seen whole by one.

mod accounts;
mod courier;
mod leaderboards;
mod pairing;
mod records;
mod repeat;
mod tournaments;

use std::{sync::Arc, time::Duration};

use flagfall_cache::{Cache, Notice, RedisCache};
use flagfall_link::{Ask, Routers};
use flagfall_pairing::Schedule;
use flagfall_store::{Bridge, CellId, Cells, Clock, Directory, PerCell, Role, RunId, Share, StartedGame};
use flagfall_telemetry::warn_rarely;
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

const HEARTBEAT_EVERY: Duration = Duration::from_secs(1);
const ANNOUNCE_PATIENCE: Duration = Duration::from_millis(100);

#[derive(Debug, Clone)]
pub struct Config {
    pub schedule: Schedule,
    /// Of games from the queue.
    pub broadcast_delay_s: u16,
    /// How long after its end has become public a game's log is packed.
    pub pack_after: Duration,
}

pub struct Matchmaker {
    pub config: Config,
    pub directory: Directory,
    pub bridge: Bridge,
    pub cache: Arc<dyn Cache>,
    pub other_caches: PerCell<RedisCache>,
    pub cells: Cells,
    pub clock: Clock,
    pub routers: Routers,
}

impl Matchmaker {
    /// It runs in the first cell, near the directory, and serves every cell.
    pub async fn run(self: Arc<Self>, stop: CancellationToken) {
        let this = self.clone();
        let _couriers = self.cells.for_each_other(move |cell, _| {
            Some(AbortOnDropHandle::new(tokio::spawn(this.clone().serve_cell(cell.id))))
        });
        let run = RunId::from_entropy(rand::random());
        let (share, _) = watch::channel(None);
        let work = async {
            tokio::join!(
                self.keep_share(&run, &share),
                self.pair(share.subscribe()),
                self.keep_leaderboards(share.subscribe()),
                self.keep_others_leaderboards(share.subscribe()),
                self.run_tournaments(share.subscribe()),
                self.keep_records(),
                self.keep_accounts(),
                self.keep_logs(CellId::FIRST),
            )
        };
        stop.run_until_cancelled(work).await;
        // So that the others take our pools at once. If it fails, they do so when our heartbeat is missed.
        timeout(HEARTBEAT_EVERY, self.directory.retire(&run, self.clock.now())).await.ok();
    }

    async fn keep_share(&self, run: &RunId, share: &watch::Sender<Option<Share>>) {
        loop {
            let beat = async {
                self.directory.beat(run, Role::Matchmaker).await?;
                self.directory.runs(Role::Matchmaker).await
            };
            match beat.await {
                Ok(runs) => {
                    let ours = runs.iter().position(|each| each == run).map(|index| Share { index, count: runs.len() });
                    share.send_if_modified(|share| std::mem::replace(share, ours) != ours);
                }
                Err(error) => warn_rarely!(%error, "cannot send a heartbeat"),
            }
            sleep(HEARTBEAT_EVERY).await;
        }
    }

    /// Tells their players, and their owners.
    async fn announce_games(&self, cell: CellId, games: &[StartedGame]) {
        let started = |game: &StartedGame| Notice::Started {
            game: game.id,
            players: [game.players.white, game.players.black],
            cell: cell.0,
        };
        self.announce(&Vec::from_iter(games.iter().map(started))).await;
        let Some(shards) = self.routers.to(cell) else { return };
        for game in games {
            shards.tell(game.id, Ask::Load).await;
        }
    }

    async fn announce(&self, notices: &[Notice]) {
        if !notices.is_empty()
            && let Ok(Err(error)) = timeout(ANNOUNCE_PATIENCE, self.cache.announce(notices)).await
        {
            warn_rarely!(%error, "cannot tell the gateways; they will find new games in the database");
        }
    }
}
