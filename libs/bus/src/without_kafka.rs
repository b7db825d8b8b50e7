//! What a build for one machine says when it is asked to be part of a cluster.

use std::sync::Arc;

use flagfall_telemetry::Condition;

use crate::{
    Publisher,
    memory::MemoryBus,
    topic::{BusError, Kafka, Topic},
};

fn left_out<T>() -> Result<T, BusError> {
    Err(BusError("this build leaves it out, and a cluster needs one from `make build`".into()))
}

impl Kafka {
    pub fn check_settings(&self) -> Result<(), BusError> {
        Ok(())
    }

    pub fn watch(&self, _: Condition) -> Result<(), BusError> {
        left_out()
    }

    pub async fn create_topic(&self, _: Topic) -> Result<(), BusError> {
        left_out()
    }

    pub fn publisher(&self) -> Result<Arc<dyn Publisher>, BusError> {
        left_out()
    }

    pub fn subscriber(&self) -> Result<MemoryBus, BusError> {
        left_out()
    }
}

pub enum MemoryBroker {}

impl MemoryBroker {
    pub fn start(_topic: &str, _partitions: i32) -> Result<Self, BusError> {
        left_out()
    }

    pub fn address(&self) -> String {
        match *self {}
    }
}
