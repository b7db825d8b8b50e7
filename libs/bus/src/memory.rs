//! The bus of a single process.

use futures::{StreamExt, stream::BoxStream};
use tokio::sync::broadcast;
use tokio_stream::wrappers::BroadcastStream;

use crate::{Framing, Published, Publisher, Subscriber, Wanted};

/// A reader that falls further behind than this many commits misses some.
const QUEUED_COMMITS: usize = 256;

pub struct MemoryBus(broadcast::Sender<Vec<Published>>);

impl Default for MemoryBus {
    fn default() -> Self {
        Self(broadcast::Sender::new(QUEUED_COMMITS))
    }
}

impl Publisher for MemoryBus {
    fn publish(&self, commit: Vec<Published>, _: Framing) {
        // It fails only if nobody follows.
        self.0.send(commit).ok();
    }
}

impl Subscriber for MemoryBus {
    fn follow(&self, wanted: Wanted) -> BoxStream<'static, Vec<Published>> {
        let select = move |commit: Result<Vec<Published>, _>| {
            let wanted = wanted.borrow();
            commit.into_iter().flatten().filter(|each| wanted.contains(&each.game)).collect()
        };
        BroadcastStream::new(self.0.subscribe()).map(select).boxed()
    }
}
