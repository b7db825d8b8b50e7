//! Spectators' sockets. A fanout process reads the bus and the log, and never talks to a shard, so no crowd can slow
//! a game.

mod feed;
mod feeds;
mod programme;
mod viewer;

use std::{sync::Arc, time::Duration};

use axum::{Router, extract::State, response::Response};
use flagfall_api::{ApiError, Tag};
use flagfall_bus::Subscriber;
use flagfall_cache::Cache;
use flagfall_game::GameId;
use flagfall_http::{Peer, Reply, Route, Routes, Segment, Shows, SocketLimits, Upgrade};
use flagfall_store::{Clock, Store};
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::{
    feeds::Feeds,
    programme::{Channel, Programmes},
    viewer::{Viewer, Watching},
};

#[derive(Debug, Clone, Copy)]
pub struct Config {
    pub max_sockets_per_address: usize,
    pub max_sockets: usize,
}

pub struct Fanout {
    store: Store,
    cache: Arc<dyn Cache>,
    clock: Clock,
    feeds: Feeds,
    programmes: Programmes,
    sockets: Arc<SocketLimits>,
    stopping: CancellationToken,
}

type App = Arc<Fanout>;

impl Fanout {
    pub fn new(config: Config, store: Store, cache: Arc<dyn Cache>, clock: Clock) -> Arc<Self> {
        Arc::new(Self {
            store,
            cache,
            clock,
            feeds: Feeds::default(),
            programmes: Programmes::default(),
            sockets: SocketLimits::new("spectator", config.max_sockets_per_address, config.max_sockets),
            stopping: CancellationToken::new(),
        })
    }

    /// Keeps the watched games current. It never ends.
    pub async fn run(self: Arc<Self>, bus: Arc<dyn Subscriber>) {
        tokio::join!(
            self.follow(&*bus),
            self.show_when_due(),
            self.repair(),
            self.count_viewers(),
            self.keep_programmes()
        );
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
    admit(&app, peer, upgrade, async { app.feed(game).await.map(Watching::Game) }).await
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
    let permit = app.sockets.admit(Some(peer.address))?;
    let (app, watching) = (app.clone(), find.await?);
    Ok(upgrade.run(|socket| Viewer { app, socket, _permit: permit }.watch(watching)))
}
