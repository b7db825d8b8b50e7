//! All that a gateway holds. What is not public here, only use cases can reach.

use std::sync::{Arc, atomic::AtomicBool};

use flagfall_cache::Cache;
use flagfall_game::{GameId, PlayerId, Timing};
use flagfall_http::{Readers, SocketLimits};
use flagfall_link::Routers;
use flagfall_store::{Bridge, CellId, Cells, Clock, Directory, LiveSettings, NewEntry, QueueEntry, RunId, Tournaments};

use super::{
    backup_folder::{BackupFolder, Backups},
    batcher::Batcher,
    editions::Editions,
    guesses::Guesses,
    hub::Hub,
    limits::Limits,
    mailer::Mailer,
    openid::Provider,
    passwords::Passwords,
    sessions::Sessions,
    staff_list::StaffList,
    streams::Streams,
    views::Views,
};
use crate::config::Config;

pub type App = Arc<Gateway>;

/// What a gateway works with, in a cluster or on one machine.
pub struct Adapters {
    pub cells: Cells,
    pub cache: Arc<dyn Cache>,
    pub clock: Clock,
    pub routers: Routers,
    pub readers: Arc<Readers>,
    pub settings: Arc<LiveSettings>,
    pub mailer: Option<Mailer>,
    pub provider: Option<Provider>,
    pub backups: Option<BackupFolder>,
}

pub struct Gateway {
    pub(crate) config: Config,
    pub(crate) clock: Clock,
    pub(crate) limits: Limits,
    pub(crate) sockets: Arc<SocketLimits>,
    pub(crate) lobby_sockets: Arc<SocketLimits>,
    pub(crate) streams: Streams,
    pub(crate) cells: Cells,
    pub(crate) settings: Arc<LiveSettings>,
    pub(crate) mailer: Option<Mailer>,
    pub(crate) provider: Option<Provider>,
    pub(super) backups: Backups,
    pub(super) staff: StaffList,
    pub(super) directory: Directory,
    pub(super) bridge: Bridge,
    pub(super) cache: Arc<dyn Cache>,
    pub(super) routers: Routers,
    pub(super) readers: Arc<Readers>,
    pub(super) run: RunId,
    pub(super) hub: Hub,
    pub(super) guesses: Guesses,
    pub(super) sessions: Sessions,
    pub(super) passwords: Passwords,
    pub(super) views: Views,
    pub(super) lobby: Editions,
    pub(super) tournaments: Tournaments,
    /// Whether the format level has been seen to allow all that this release offers. It is never lowered.
    pub(super) is_level_raised: AtomicBool,
    /// Set once the puzzles that a new site starts with are known to be stored.
    pub(super) has_starter_puzzles: tokio::sync::OnceCell<()>,
    pub(super) running_games: Batcher<PlayerId, Vec<(GameId, Timing)>>,
    pub(super) places: Batcher<GameId, Option<CellId>>,
    pub(super) joins: Batcher<NewEntry, Option<QueueEntry>>,
}

impl Gateway {
    pub fn new(config: Config, adapters: Adapters) -> App {
        let Adapters { cells, cache, clock, routers, readers, settings, mailer, provider, backups } = adapters;
        let directory = cells.directory();
        let bridge = Bridge::between(&cells).asking(routers.clone());
        let running_games = Batcher::new(bridge.clone(), |bridge, players: Vec<PlayerId>| async move {
            let games = bridge.running_games(&players).await?;
            Ok(players.iter().map(|player| games.get(player).cloned().unwrap_or_default()).collect())
        });
        let places = Batcher::new(bridge.clone(), |bridge, games: Vec<GameId>| async move {
            let places = bridge.locate(&games).await;
            Ok(games.iter().map(|game| places.get(game).copied()).collect())
        });
        let joins =
            Batcher::new((directory.clone(), clock.clone()), |(directory, clock), entries: Vec<NewEntry>| async move {
                let latest = directory.join_queue(&entries, clock.now()).await?;
                Ok(entries.iter().map(|entry| latest.get(&entry.player).cloned()).collect())
            });
        Arc::new(Self {
            limits: Limits::default(),
            sockets: SocketLimits::new("player", config.max_sockets_per_address, config.max_sockets),
            lobby_sockets: SocketLimits::new("lobby", config.max_sockets_per_address, config.max_sockets),
            lobby: Editions::default(),
            tournaments: Tournaments::new(bridge.clone()),
            is_level_raised: AtomicBool::new(false),
            has_starter_puzzles: Default::default(),
            streams: Streams::default(),
            run: RunId::from_entropy(rand::random()),
            hub: Hub::default(),
            guesses: Guesses::default(),
            sessions: Sessions::new(bridge.clone(), settings.clone()),
            staff: StaffList::new(directory.clone()),
            backups: Backups::new(backups),
            settings,
            mailer,
            provider,
            passwords: Passwords::default(),
            views: Views::default(),
            config,
            clock,
            directory,
            bridge,
            cells,
            cache,
            routers,
            readers,
            running_games,
            places,
            joins,
        })
    }
}
