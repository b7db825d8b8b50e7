//! Reading the partitions of the wanted games, and no others.

use std::{
    collections::BTreeSet,
    time::{Duration, Instant},
};

use flagfall_proto::decode_commit;
use flagfall_telemetry::{TraceParent, warn_rarely};
use futures::{StreamExt, stream::BoxStream};
use rdkafka::{
    Message, Offset, TopicPartitionList,
    consumer::{BaseConsumer, Consumer},
    error::KafkaError,
    message::{BorrowedMessage, Headers},
};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use super::client::{Quiet, TRACE_HEADER, partition_of};
use crate::{
    Published, Subscriber, Wanted,
    topic::{BusError, Kafka},
};

/// The most records that the consumer hands on at once, and how many such batches may wait.
const BATCH: usize = 1_000;
const QUEUED_BATCHES: usize = 16;
/// How long a newly wanted game may wait to be noticed.
const POLL_WAIT: Duration = Duration::from_millis(50);
/// A partition is taken up this many records before its end, for what came while that was being arranged.
const REPLAYED: i64 = 200;
/// Partitions can be added to a topic, which moves games between them.
const COUNT_EVERY: Duration = Duration::from_secs(10);

/// The partitions that one consumer reads. A fanout has a consumer for each cell, and the gauge is their sum.
#[derive(Default)]
struct Assigned(BTreeSet<i32>);

impl Assigned {
    fn new(partitions: BTreeSet<i32>) -> Self {
        metrics::gauge!("flagfall_fanout_partitions").increment(partitions.len() as f64);
        Self(partitions)
    }
}

impl Drop for Assigned {
    fn drop(&mut self) {
        metrics::gauge!("flagfall_fanout_partitions").decrement(self.0.len() as f64);
    }
}

impl Kafka {
    /// Fails now for settings that librdkafka refuses, rather than when someone follows.
    pub fn subscriber(&self) -> Result<impl Subscriber + use<>, BusError> {
        self.consumer()?;
        Ok(KafkaSubscriber(self.clone()))
    }

    fn consumer(&self) -> Result<BaseConsumer<Quiet>, KafkaError> {
        let config = self.config(&[
            // Needed to assign partitions, although no group is joined and no offset stored.
            ("group.id", "flagfall-fanout"),
            ("enable.auto.commit", "false"),
            ("enable.auto.offset.store", "false"),
            ("auto.offset.reset", "latest"),
            ("fetch.wait.max.ms", "100"),
            ("queued.max.messages.kbytes", "16384"),
        ]);
        config.create_with_context(Quiet::default())
    }

    /// Reads until nobody listens.
    fn consume(&self, wanted: &mut Wanted, batches: &mpsc::Sender<Vec<Published>>) -> Result<(), KafkaError> {
        let consumer = self.consumer()?;
        let mut partitions = self.count_partitions(consumer.client())?;
        let mut counted_at = Instant::now();
        let mut assigned = Assigned::default();
        // A follower that starts anew has been behind, and must not start behind again.
        let mut start = Offset::End;
        wanted.mark_changed();
        while !batches.is_closed() {
            if counted_at.elapsed() >= COUNT_EVERY {
                partitions = self.count_partitions(consumer.client()).unwrap_or(partitions);
                counted_at = Instant::now();
                wanted.mark_changed();
            }
            if wanted.has_changed().unwrap_or(false) {
                let needed = wanted.borrow_and_update().iter().map(|&game| partition_of(game, partitions)).collect();
                self.reassign(&consumer, &assigned.0, &needed, start)?;
                assigned = Assigned::new(needed);
                start = Offset::OffsetTail(REPLAYED);
            }
            let waits = std::iter::once(POLL_WAIT).chain(std::iter::repeat(Duration::ZERO));
            let records = waits.map_while(|wait| consumer.poll(wait)).take(BATCH).flatten();
            let batch = Vec::from_iter(records.filter_map(|record| read(&record, wanted)).flatten());
            if !batch.is_empty() {
                batches.blocking_send(batch).ok();
            }
        }
        Ok(())
    }

    fn reassign(
        &self,
        consumer: &BaseConsumer<Quiet>,
        from: &BTreeSet<i32>,
        to: &BTreeSet<i32>,
        start: Offset,
    ) -> Result<(), KafkaError> {
        let only_in = |one: &BTreeSet<i32>, other| {
            let mut list = TopicPartitionList::new();
            for &partition in one.difference(other) {
                list.add_partition_offset(&self.topic, partition, start)?;
            }
            Ok::<_, KafkaError>(list)
        };
        if from != to {
            consumer.incremental_unassign(&only_in(from, to)?)?;
            consumer.incremental_assign(&only_in(to, from)?)?;
        }
        Ok(())
    }
}

fn read(record: &BorrowedMessage<'_>, wanted: &Wanted) -> Option<impl Iterator<Item = Published> + use<>> {
    let header = record.headers().and_then(|all| all.iter().find(|header| header.key == TRACE_HEADER));
    let trace = header.and_then(|header| TraceParent::read(header.value?));
    let wanted = wanted.borrow();
    let runs = decode_commit(record.key()?, record.payload()?, |game| wanted.contains(&game)).ok()?;
    Some(runs.into_iter().map(move |(game, events)| Published { game, events, trace }))
}

struct KafkaSubscriber(Kafka);

impl Subscriber for KafkaSubscriber {
    fn follow(&self, mut wanted: Wanted) -> BoxStream<'static, Vec<Published>> {
        let kafka = self.0.clone();
        let (sender, batches) = mpsc::channel(QUEUED_BATCHES);
        std::thread::spawn(move || {
            while let Err(error) = kafka.consume(&mut wanted, &sender)
                && !sender.is_closed()
            {
                warn_rarely!(%error, topic = kafka.topic, "cannot read the topic; spectators are served from the log");
                std::thread::sleep(Duration::from_secs(1));
            }
        });
        ReceiverStream::new(batches).boxed()
    }
}
