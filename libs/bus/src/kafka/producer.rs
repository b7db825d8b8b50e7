//! Publishing a commit as one record for each partition that it touches.

use std::{
    sync::{
        Arc, Weak,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
    time::Duration,
};

use flagfall_proto::{encode_commit, encode_log};
use flagfall_telemetry::TraceParent;
use rdkafka::{
    message::{Header, OwnedHeaders},
    producer::{BaseProducer, BaseRecord, Producer},
};

use super::client::{Quiet, TRACE_HEADER, partition_of};
use crate::{
    Framing, Published, Publisher,
    topic::{BusError, Kafka},
};

/// This keeps a record far below a broker's limit of a megabyte.
const GAMES_A_RECORD: usize = 1_000;
const COUNT_EVERY: Duration = Duration::from_secs(10);

struct KafkaPublisher {
    producer: BaseProducer<Quiet>,
    topic: String,
    /// 0 until a broker has said.
    partitions: AtomicU32,
}

impl Kafka {
    /// Connects in the background.
    pub fn publisher(&self) -> Result<Arc<dyn Publisher>, BusError> {
        let config = self.config(&[
            // Readers drop repeats and repair gaps, so the leader's word is enough, and old news is worthless.
            ("acks", "1"),
            ("message.timeout.ms", "5000"),
            ("linger.ms", "25"),
            ("partitioner", "murmur2_random"),
            ("queue.buffering.max.messages", "100000"),
            ("queue.buffering.max.kbytes", "32768"),
            ("delivery.report.only.error", "true"),
        ]);
        let producer = config.create_with_context(Quiet::default())?;
        let publisher = Arc::new(KafkaPublisher { producer, topic: self.topic.clone(), partitions: AtomicU32::new(0) });
        let kafka = self.clone();
        let weak = Arc::downgrade(&publisher);
        std::thread::spawn(move || kafka.keep_counting(&weak));
        Ok(publisher)
    }

    fn keep_counting(&self, publisher: &Weak<KafkaPublisher>) {
        while let Some(publisher) = publisher.upgrade() {
            if let Ok(count) = self.count_partitions(publisher.producer.client()) {
                publisher.partitions.store(count, Relaxed);
            }
            drop(publisher);
            std::thread::sleep(COUNT_EVERY);
        }
    }
}

impl KafkaPublisher {
    fn span(&self) -> tracing::Span {
        let topic = self.topic.as_str();
        tracing::info_span!(
            "publish",
            otel.kind = "producer",
            messaging.system = "kafka",
            messaging.destination.name = topic
        )
    }

    fn send(&self, record: BaseRecord<'_, str, [u8]>) {
        if self.producer.send(record).is_err() {
            metrics::counter!("flagfall_bus_dropped_total").increment(1);
        }
    }

    fn send_alone(&self, Published { game, events, trace }: &Published) {
        let payload = encode_log(events);
        let mut record = BaseRecord::to(&self.topic).key(game.as_str()).payload(&payload[..]);
        let span = trace.map(|parent| parent.adopt(self.span()));
        // A shard that exports nothing passes the trace on as it came.
        if let Some(parent) = span.as_ref().and_then(TraceParent::of).or(*trace) {
            let value = parent.to_string();
            record = record.headers(OwnedHeaders::new().insert(Header { key: TRACE_HEADER, value: Some(&value) }));
        }
        self.send(record);
    }
}

impl Publisher for KafkaPublisher {
    fn publish(&self, commit: Vec<Published>, framing: Framing) {
        let partitions = self.partitions.load(Relaxed);
        let mut together = Vec::with_capacity(commit.len());
        for each in &commit {
            // A trace belongs to a whole record.
            if framing == Framing::ByGame || partitions == 0 || each.trace.is_some() {
                self.send_alone(each);
            } else {
                together.push((partition_of(each.game, partitions), each));
            }
        }
        together.sort_by_key(|&(partition, _)| partition);
        for some in together.chunk_by(|one, next| one.0 == next.0).flat_map(|all| all.chunks(GAMES_A_RECORD)) {
            let record = encode_commit(some.iter().map(|(_, each)| (each.game, &each.events[..])));
            self.send(
                BaseRecord::to(&self.topic).partition(some[0].0).key(&record.games[..]).payload(&record.body[..]),
            );
        }
        self.producer.poll(Duration::ZERO);
    }
}
