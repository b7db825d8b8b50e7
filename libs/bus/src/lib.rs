//! Committed events on their way from shards to fanout processes.
//!
//! The bus is transport, not truth: it may lose, repeat and reorder. Publishing never waits.

#[cfg_attr(not(feature = "kafka"), path = "without_kafka.rs")]
mod kafka;
mod memory;
mod topic;

use std::collections::HashSet;

use flagfall_game::{Event, GameId};
use flagfall_telemetry::TraceParent;
use futures::stream::BoxStream;
pub use kafka::MemoryBroker;
pub use memory::MemoryBus;
use tokio::sync::watch;
pub use topic::{BusError, Kafka, Topic};

/// What one commit added to one game.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Published {
    pub game: GameId,
    pub events: Vec<Event>,
    /// If a sampled move is among them.
    pub trace: Option<TraceParent>,
}

/// How a commit is cut into records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    /// The only one that release 0.1.0 reads.
    ByGame,
    ByPartition,
}

pub trait Publisher: Send + Sync {
    fn publish(&self, commit: Vec<Published>, framing: Framing);
}

/// The games that a follower wants at present.
pub type Wanted = watch::Receiver<HashSet<GameId>>;

pub trait Subscriber: Send + Sync {
    /// All that is published of each game from about when it is wanted, and perhaps a little from before. It goes on
    /// after an outage.
    fn follow(&self, wanted: Wanted) -> BoxStream<'static, Vec<Published>>;
}
