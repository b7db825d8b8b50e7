//! All that a gateway holds. What is not public here, only use cases can reach.

use std::sync::Arc;

use flagfall_cache::Cache;
use flagfall_game::{GameId, PlayerId};
use flagfall_http::{Readers, SocketLimits};
use flagfall_link::Shards;
use flagfall_store::{Bridge, Clock, Database, Directory, NewEntry, QueueEntry, RunId};

use super::{
    batcher::Batcher, guesses::Guesses, hub::Hub, limits::Limits, passwords::Passwords, sessions::Sessions,
    streams::Streams, views::Views,
};
use crate::config::Config;

pub type App = Arc<Gateway>;

/// What a gateway works with, in a cluster or on one machine.
pub struct Adapters {
    pub database: Database,
    pub cache: Arc<dyn Cache>,
    pub clock: Clock,
    pub shards: Shards,
    pub readers: Arc<Readers>,
}

pub struct Gateway {
    pub(crate) config: Config,
    pub(crate) clock: Clock,
    pub(crate) limits: Limits,
    pub(crate) sockets: Arc<SocketLimits>,
    pub(crate) streams: Streams,
    pub(super) directory: Directory,
    pub(super) bridge: Bridge,
    pub(super) cache: Arc<dyn Cache>,
    pub(super) shards: Shards,
    pub(super) readers: Arc<Readers>,
    pub(super) run: RunId,
    pub(super) hub: Hub,
    pub(super) guesses: Guesses,
    pub(super) sessions: Sessions,
    pub(super) passwords: Passwords,
    pub(super) views: Views,
    pub(super) running_games: Batcher<PlayerId, Vec<GameId>>,
    pub(super) joins: Batcher<NewEntry, Option<QueueEntry>>,
}

impl Gateway {
    pub fn new(config: Config, Adapters { database, cache, clock, shards, readers }: Adapters) -> App {
        let directory = Directory::on(&database);
        let running_games = Batcher::new(directory.clone(), |directory, players: Vec<PlayerId>| async move {
            let games = directory.running_games(&players).await?;
            Ok(players.iter().map(|player| games.get(player).cloned().unwrap_or_default()).collect())
        });
        let joins =
            Batcher::new((directory.clone(), clock.clone()), |(directory, clock), entries: Vec<NewEntry>| async move {
                let latest = directory.join_queue(&entries, clock.now()).await?;
                Ok(entries.iter().map(|entry| latest.get(&entry.player).cloned()).collect())
            });
        Arc::new(Self {
            limits: Limits::default(),
            sockets: SocketLimits::new("player", config.max_sockets_per_address, config.max_sockets),
            streams: Streams::default(),
            bridge: Bridge::on(&database).asking(shards.clone()),
            run: RunId::from_entropy(rand::random()),
            hub: Hub::default(),
            guesses: Guesses::default(),
            sessions: Sessions::new(directory.clone(), config.club.guests),
            passwords: Passwords::default(),
            views: Views::default(),
            config,
            clock,
            directory,
            cache,
            shards,
            readers,
            running_games,
            joins,
        })
    }
}
