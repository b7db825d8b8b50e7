//! The bus of a cluster: one topic, whose records are commits in the journal's own format, keyed by their games.

mod client;
mod consumer;
mod producer;

use rdkafka::{mocking::MockCluster, producer::DefaultProducerContext};

use crate::topic::BusError;

/// librdkafka's own broker, which keeps a few MiB in memory and costs little. It is for benchmarks.
pub struct MemoryBroker(MockCluster<'static, DefaultProducerContext>);

impl MemoryBroker {
    pub fn start(topic: &str, partitions: i32) -> Result<Self, BusError> {
        let cluster = MockCluster::new(1)?;
        cluster.create_topic(topic, partitions, 1)?;
        Ok(Self(cluster))
    }

    pub fn address(&self) -> String {
        self.0.bootstrap_servers()
    }
}
