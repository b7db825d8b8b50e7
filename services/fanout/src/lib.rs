//! Spectators' sockets. A fanout process reads the bus and the log, and never talks to a shard, so no crowd can slow
//! a game.

mod bus_lag;
mod feed;
mod feeds;
mod programme;
mod spectator;

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::{Router, extract::State, response::Response};
use flagfall_api::{ApiError, Tag};
use flagfall_cache::Cache;
use flagfall_game::GameId;
use flagfall_http::{
    Payer, Peer, Rate, Readers, Reply, Route, Routes, Segment, Shows, SocketLimits, TIDY_RATES_EVERY, Upgrade,
};
use flagfall_store::{Bridge, Cells, Clock, Directory};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::{
    feeds::Feeds,
    programme::{Channel, Programmes},
    spectator::{Spectator, Watching},
};

#[derive(Debug, Clone, Copy)]
pub struct Config {
    pub max_sockets_per_address: usize,
    pub max_sockets: usize,
}

pub struct Fanout {
    directory: Directory,
    bridge: Bridge,
    cache: Arc<dyn Cache>,
    clock: Clock,
    readers: Arc<Readers>,
    feeds: Feeds,
    programmes: Programmes,
    sockets: Arc<SocketLimits>,
    /// Each may cost a read of the log.
    arrivals: Rate<IpAddr>,
    stopping: CancellationToken,
}

type App = Arc<Fanout>;

impl Fanout {
    pub fn new(config: Config, cells: &Cells, cache: Arc<dyn Cache>, clock: Clock, readers: Arc<Readers>) -> Arc<Self> {
        let crowd = config.max_sockets_per_address.clamp(1_000, 10_000_000) as u32;
        Arc::new(Self {
            directory: cells.directory(),
            bridge: Bridge::between(cells),
            cache,
            clock,
            readers,
            feeds: Feeds::default(),
            programmes: Programmes::default(),
            sockets: SocketLimits::new("spectator", config.max_sockets_per_address, config.max_sockets),
            arrivals: Rate::new("new sockets from this address", 3 * crowd, 30 * crowd),
            stopping: CancellationToken::new(),
        })
    }

    /// It never ends. Each cell needs [`Self::keep_cell`] beside it.
    pub async fn run(self: Arc<Self>) {
        tokio::join!(
            self.show_when_due(),
            self.follow_names(),
            self.count_viewers(),
            self.keep_programmes(),
            self.tidy_arrivals()
        );
    }

    async fn tidy_arrivals(&self) {
        loop {
            sleep(TIDY_RATES_EVERY).await;
            self.arrivals.tidy();
            self.readers.tidy();
        }
    }

    /// Asks all spectators to reconnect elsewhere.
    pub async fn hand_off_sockets(&self) {
        self.stopping.cancel();
        let deadline = Instant::now() + Duration::from_secs(2);
        while self.sockets.open() > 0 && Instant::now() < deadline {
            sleep(Duration::from_millis(20)).await;
        }
    }
}

fn routes() -> Routes<App> {
    Routes::default()
        .get("/ws/watch/{game}", Shows::PublicGames, watch_game)
        .get("/ws/watch/tv", Shows::PublicGames, watch_tv)
        .get("/ws/watch/event/{tag}", Shows::PublicGames, watch_event)
}

pub fn declared_routes() -> Vec<Route> {
    routes().declared
}

pub fn router(app: App) -> Router {
    routes().router.with_state(app)
}

async fn watch_game(
    State(app): State<App>,
    peer: Peer,
    Segment(game): Segment<GameId>,
    upgrade: Upgrade,
) -> Reply<Response> {
    admit(&app, peer, upgrade, async { app.feed(game, Some(Payer::Address(peer.address))).await.map(Watching::Game) })
        .await
}

async fn watch_tv(State(app): State<App>, peer: Peer, upgrade: Upgrade) -> Reply<Response> {
    admit(&app, peer, upgrade, async { app.programme(Channel::Tv).await.map(Watching::Programme) }).await
}

async fn watch_event(
    State(app): State<App>,
    peer: Peer,
    Segment(tag): Segment<Tag>,
    upgrade: Upgrade,
) -> Reply<Response> {
    admit(&app, peer, upgrade, async { app.programme(Channel::Event(tag)).await.map(Watching::Programme) }).await
}

/// The limits come first, so that they also bound how many loads one address can have under way.
async fn admit(
    app: &App,
    peer: Peer,
    upgrade: Upgrade,
    find: impl Future<Output = Result<Watching, ApiError>>,
) -> Reply<Response> {
    app.arrivals.take(&peer.address)?;
    let permit = app.sockets.admit(Some(peer.address))?;
    let app = app.clone();
    let watching = find.await?;
    Ok(upgrade.run(async |socket| Spectator { app, socket, _permit: permit }.spawn(watching)))
}
