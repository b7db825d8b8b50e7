//! Committed events on their way from shards to fanout processes.
//!
//! The bus is transport, not truth: it may lose, repeat and reorder. Publishing never waits.

#[cfg_attr(not(feature = "kafka"), path = "without_kafka.rs")]
mod kafka;
mod memory;
mod topic;

use flagfall_game::{Event, GameId};
use flagfall_telemetry::TraceParent;
use futures::stream::BoxStream;
pub use kafka::MemoryBroker;
pub use memory::MemoryBus;
pub use topic::{BusError, Kafka, Topic};

/// What one commit added to one game.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Published {
    pub game: GameId,
    pub events: Vec<Event>,
    /// If a sampled move is among them.
    pub trace: Option<TraceParent>,
}

pub trait Publisher: Send + Sync {
    fn publish(&self, commit: Vec<Published>);
}

pub trait Subscriber: Send + Sync {
    /// All that is published from about now on. It goes on after an outage.
    fn follow(&self) -> BoxStream<'static, Vec<Published>>;
}
