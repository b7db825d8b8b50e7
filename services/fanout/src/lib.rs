//! Spectators' sockets. A fanout process reads the bus and the log, and never talks to a shard, so no crowd can slow
//! a game.

mod admission;
mod bus_lag;
mod feed;
mod feeds;
mod programme;
mod spectator;

use std::{net::IpAddr, sync::Arc, time::Duration};

use axum::{Router, extract::State, http::HeaderMap, response::Response};
use flagfall_api::{ApiError, Code, Tag};
use flagfall_cache::Cache;
use flagfall_game::GameId;
use flagfall_http::{
    CloseCode, Params, Payer, Peer, Rate, Readers, Reply, Route, Routes, Segment, Shows, SocketLimits,
    TIDY_RATES_EVERY, Upgrade,
};
use flagfall_store::{Bridge, Cells, Clock, Directory, LiveSettings};
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};
use tokio_util::sync::CancellationToken;

use crate::{
    admission::{Admitted, Credentials},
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
    settings: Arc<LiveSettings>,
    stopping: CancellationToken,
    /// The parent of each spectator's token, and a child of `stopping`.
    audience: Mutex<CancellationToken>,
}

type App = Arc<Fanout>;

impl Fanout {
    pub fn new(
        config: Config,
        cells: &Cells,
        cache: Arc<dyn Cache>,
        clock: Clock,
        readers: Arc<Readers>,
        settings: Arc<LiveSettings>,
    ) -> Arc<Self> {
        let stopping = CancellationToken::new();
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
            settings,
            audience: Mutex::new(stopping.child_token()),
            stopping,
        })
    }

    /// It never ends. Each cell needs [`Self::keep_cell`] beside it.
    pub async fn run(self: Arc<Self>) {
        tokio::join!(
            self.show_when_due(),
            self.follow_names(),
            self.count_viewers(),
            self.keep_programmes(),
            self.follow_visibility(),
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

/// What every request to watch has.
type Knock = (State<App>, Peer, Params<Credentials>, HeaderMap);

async fn watch_game(knock: Knock, Segment(game): Segment<GameId>, upgrade: Upgrade) -> Reply<Response> {
    let app = knock.0.0.clone();
    let payer = Payer::Address(knock.1.address);
    open(knock, upgrade, async move { app.feed(game, Some(payer)).await.map(Watching::Game) }).await
}

async fn watch_tv(knock: Knock, upgrade: Upgrade) -> Reply<Response> {
    let app = knock.0.0.clone();
    open(knock, upgrade, async move { app.programme(Channel::Tv).await.map(Watching::Programme) }).await
}

async fn watch_event(knock: Knock, Segment(tag): Segment<Tag>, upgrade: Upgrade) -> Reply<Response> {
    let app = knock.0.0.clone();
    open(knock, upgrade, async move { app.programme(Channel::Event(tag)).await.map(Watching::Programme) }).await
}

/// The limits come first, so that they also bound how many loads one address can have under way. Nothing is looked
/// for until its spectator is admitted.
async fn open(
    (State(app), peer, Params(credentials), headers): Knock,
    upgrade: Upgrade,
    find: impl Future<Output = Result<Watching, ApiError>> + Send + 'static,
) -> Reply<Response> {
    app.arrivals.take(&peer.address)?;
    let permit = app.sockets.admit(Some(peer.address))?;
    let dismissal = app.dismissal();
    let token = match app.admit(credentials, &headers).await? {
        Admitted::Anyone => None,
        Admitted::Member(token) => Some(token),
        Admitted::OnItsWord => {
            return Ok(upgrade.run(async move |mut socket| {
                match async { Ok::<_, ApiError>((app.hear_token(&mut socket).await?, find.await?)) }.await {
                    Ok((token, watching)) => {
                        Spectator { app, socket, token: Some(token), _permit: permit }.spawn(watching, dismissal);
                    }
                    Err(error) if error.code == Code::Unauthorized => {
                        socket.close(CloseCode::Unauthorized, Some(error)).await
                    }
                    Err(error) => socket.close(CloseCode::TryLater, Some(error)).await,
                }
            }));
        }
    };
    let watching = find.await?;
    Ok(upgrade.run(async |socket| Spectator { app, socket, token, _permit: permit }.spawn(watching, dismissal)))
}
