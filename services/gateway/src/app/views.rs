//! What a gateway remembers of its latest reads, so that a crowd which asks for the same thing shares one.

use std::{sync::Arc, time::Duration};

use bytes::Bytes;
use flagfall_game::GameId;
use flagfall_model::Record;
use moka::future::Cache;

use super::error::Result;

const RECORD_CACHED_FOR: Duration = Duration::from_millis(300);
const MAX_CACHED_EVENTS: u64 = 500_000;
const LIST_CACHED_FOR: Duration = Duration::from_secs(1);
const MAX_CACHED_LIST_BYTES: u64 = 32 << 20;

/// A body that is the same for everyone: which one, and of which event.
type ListKey = (&'static str, String);

pub struct Views {
    records: Cache<GameId, Arc<Record>>,
    lists: Cache<ListKey, Bytes>,
}

impl Default for Views {
    fn default() -> Self {
        let records = Cache::builder().time_to_live(RECORD_CACHED_FOR).max_capacity(MAX_CACHED_EVENTS);
        let lists = Cache::builder().time_to_live(LIST_CACHED_FOR).max_capacity(MAX_CACHED_LIST_BYTES);
        Self {
            records: records.weigher(|_, record: &Arc<Record>| 10 + record.events.len() as u32).build(),
            lists: lists.weigher(|_, body: &Bytes| 500 + body.len() as u32).build(),
        }
    }
}

impl Views {
    pub async fn record(&self, id: GameId, read: impl Future<Output = Result<Arc<Record>>>) -> Result<Arc<Record>> {
        self.records.try_get_with(id, read).await.map_err(Arc::unwrap_or_clone)
    }

    pub async fn list(&self, key: ListKey, make: impl Future<Output = Result<Bytes>>) -> Result<Bytes> {
        self.lists.try_get_with(key, make).await.map_err(Arc::unwrap_or_clone)
    }
}
