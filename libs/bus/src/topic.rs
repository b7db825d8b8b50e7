//! Where a cluster's topic is, and how it is made.

use std::{collections::BTreeMap, time::Duration};

#[derive(Debug, thiserror::Error)]
#[error("Kafka: {0}")]
pub struct BusError(pub(crate) String);

/// How to reach the topic.
#[derive(Clone)]
pub struct Kafka {
    pub brokers: String,
    pub topic: String,
    /// librdkafka's own settings, which override ours.
    pub settings: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Topic {
    pub partitions: i32,
    pub replicas: i32,
    pub retention: Duration,
}
