//! The players' door: HTTP routes and `/ws/chess`.
//!
//! A gateway holds nothing that cannot be lost. It turns text into types, checks who is asking, and passes commands
//! to the game's owner. It never decides a rule of play.

mod auth;
mod batcher;
mod club;
mod hub;
mod limits;
mod notices;
mod owner;
mod passwords;
mod routes;
mod socket;
mod starting;
mod streams;
mod views;

use std::{sync::Arc, time::Duration};

use axum::http::HeaderName;
pub use club::Club;
use flagfall_api::Region;
use flagfall_cache::Cache;
use flagfall_game::{GameId, PlayerId};
use flagfall_http::SocketLimits;
use flagfall_link::Shards;
use flagfall_pairing::Schedule;
use flagfall_store::{Clock, NewEntry, QueueEntry, RunId, Store};
pub use routes::{admin_router, declared_routes, public_router};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::{
    auth::Sessions, batcher::Batcher, hub::Hub, limits::Limits, notices::Announced, passwords::Passwords,
    streams::Streams, views::Views,
};

#[derive(Debug, Clone)]
pub struct Config {
    /// Without one, the admin routes refuse everyone.
    pub admin_token: Option<String>,
    /// How players reach the site, without a trailing slash. Links start with it, and it is an allowed `Origin`.
    pub public_url: Option<String>,
    /// Where players queue unless they, or a trusted proxy in `region_header`, name another region.
    pub region: Region,
    pub region_header: Option<HeaderName>,
    /// The matchmakers' schedule, to tell players how far their search reaches.
    pub schedule: Schedule,
    pub max_sockets_per_address: usize,
    pub max_sockets: usize,
    pub club: Club,
    /// Ends the streamed replies, which a stopping listener would otherwise wait for.
    pub stop: CancellationToken,
}

pub struct Gateway {
    config: Config,
    store: Store,
    cache: Arc<dyn Cache>,
    clock: Clock,
    shards: Shards,
    run: RunId,
    hub: Hub,
    announced: Announced,
    sessions: Sessions,
    passwords: Passwords,
    limits: Limits,
    sockets: Arc<SocketLimits>,
    streams: Streams,
    views: Views,
    running_games: Batcher<PlayerId, Vec<GameId>>,
    joins: Batcher<NewEntry, Option<QueueEntry>>,
}

type App = Arc<Gateway>;

impl Gateway {
    pub fn new(config: Config, store: Store, cache: Arc<dyn Cache>, clock: Clock, shards: Shards) -> Arc<Self> {
        let running_games = Batcher::new(store.clone(), |store, players: Vec<PlayerId>| async move {
            let games = store.running_games(&players).await?;
            Ok(players.iter().map(|player| games.get(player).cloned().unwrap_or_default()).collect())
        });
        let joins =
            Batcher::new((store.clone(), clock.clone()), |(store, clock), new_entries: Vec<NewEntry>| async move {
                let latest = store.join_queue(&new_entries, clock.now()).await?;
                Ok(new_entries.iter().map(|new_entry| latest.get(&new_entry.player).cloned()).collect())
            });
        Arc::new(Self {
            run: RunId::from_entropy(rand::random()),
            hub: Hub::default(),
            announced: Announced::default(),
            sessions: Sessions::new(store.clone(), config.club.guests),
            passwords: Passwords::default(),
            limits: Limits::default(),
            sockets: SocketLimits::new("player", config.max_sockets_per_address, config.max_sockets),
            streams: Streams::default(),
            views: Views::default(),
            running_games,
            joins,
            config,
            store,
            cache,
            clock,
            shards,
        })
    }

    /// The work that no request starts. It never ends.
    pub async fn run(self: Arc<Self>) {
        tokio::join!(self.follow_notices(), self.poll_for_missed_notices(), self.report_presence(), self.limits.tidy());
    }

    /// Asks all players to reconnect elsewhere, spread over at most this long so that they do not all come at once.
    /// Their clocks wait for them.
    pub async fn hand_off_sockets(&self, spread: Duration) {
        const STEP: Duration = Duration::from_millis(20);
        const LEAST_A_STEP: usize = 4;
        let clients = self.hub.all_clients();
        let steps = (spread.as_millis() / STEP.as_millis()).max(1) as usize;
        for some in clients.chunks(clients.len().div_ceil(steps).max(LEAST_A_STEP)) {
            some.iter().for_each(|client| client.offer(flagfall_link::Delivery::Evicted));
            sleep(STEP).await;
        }
        let deadline = Instant::now() + Duration::from_secs(1);
        while self.sockets.open() > 0 && Instant::now() < deadline {
            sleep(STEP).await;
        }
        // If this fails, a matchmaker retires the run once it has been silent.
        tokio::time::timeout(Duration::from_secs(1), self.store.retire(&self.run, self.clock.now())).await.ok();
    }
}
