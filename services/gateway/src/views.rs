//! Games as their readers may see them. A crowd that asks for the same thing shares one read of the database, and
//! never reaches a shard.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use flagfall_api::{ApiError, GameView, Record, Viewer, VisibleGame};
use flagfall_game::GameId;
use flagfall_store::StoreError;
use moka::future::Cache;
use tokio::sync::Semaphore;

use crate::Gateway;

const RECORD_CACHED_FOR: Duration = Duration::from_millis(300);
const MAX_CACHED_EVENTS: u64 = 500_000;
const LIST_CACHED_FOR: Duration = Duration::from_secs(1);
const MAX_CACHED_LIST_BYTES: u64 = 32 << 20;
const REPLAYS_AT_ONCE: usize = 2;
/// Moves get their turn between steps.
const GAMES_A_STEP: usize = 25;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum List {
    Bots,
    TopGames,
    Events,
    Event(String),
    EventGames(String),
    EventPgn(String),
}

pub(crate) struct Views {
    records: Cache<GameId, Arc<Record>>,
    lists: Cache<List, Bytes>,
    /// Replaying games shares a thread with moves, so however many ask for public lists, few are served at once.
    replaying: Semaphore,
}

impl Default for Views {
    fn default() -> Self {
        let records = Cache::builder().time_to_live(RECORD_CACHED_FOR).max_capacity(MAX_CACHED_EVENTS);
        let lists = Cache::builder().time_to_live(LIST_CACHED_FOR).max_capacity(MAX_CACHED_LIST_BYTES);
        Self {
            records: records.weigher(|_, record: &Arc<Record>| 10 + record.events.len() as u32).build(),
            lists: lists.weigher(|_, body: &Bytes| 500 + body.len() as u32).build(),
            replaying: Semaphore::new(REPLAYS_AT_ONCE),
        }
    }
}

impl Gateway {
    async fn record(&self, id: GameId) -> Result<Arc<Record>, ApiError> {
        self.store.record(id).await?.map(Arc::new).ok_or_else(ApiError::no_such_game)
    }

    /// Current for the game's players: whatever they have been told of is in the log.
    pub(crate) async fn visible(&self, id: GameId, viewer: Viewer) -> Result<VisibleGame, ApiError> {
        let record = match viewer {
            Viewer::Player(_) => self.record(id).await?,
            Viewer::Public => {
                self.views.records.try_get_with(id, self.record(id)).await.map_err(Arc::unwrap_or_clone)?
            }
        };
        Ok(record.seen_by(viewer, self.clock.now()).map_err(StoreError::from)?)
    }

    /// A game that cannot be read is left out.
    pub(crate) async fn visible_games(&self, ids: &[GameId], viewer: Viewer) -> Result<Vec<VisibleGame>, ApiError> {
        let mut visible_games = Vec::with_capacity(ids.len());
        let _turn = if viewer == Viewer::Public { self.views.replaying.acquire().await.ok() } else { None };
        for some in ids.chunks(GAMES_A_STEP) {
            let records = self.store.records(some).await?;
            visible_games.extend(records.iter().filter_map(|record| record.seen_by(viewer, self.clock.now()).ok()));
        }
        Ok(visible_games)
    }

    pub(crate) async fn game_views(&self, ids: &[GameId], viewer: Viewer) -> Result<Vec<GameView>, ApiError> {
        let visible_games = self.visible_games(ids, viewer).await?;
        let now = self.clock.now();
        Ok(visible_games.iter().map(|visible| visible.view(now)).collect())
    }

    /// A body that is the same for everyone, as it was up to a second ago.
    pub(crate) async fn list(
        &self,
        list: List,
        make: impl Future<Output = Result<Bytes, ApiError>>,
    ) -> Result<Bytes, ApiError> {
        self.views.lists.try_get_with(list, make).await.map_err(Arc::unwrap_or_clone)
    }
}
