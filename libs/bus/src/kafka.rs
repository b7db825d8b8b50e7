//! The bus of a cluster: one topic, keyed by game, whose values are runs of events in the log's own format.

use std::{collections::BTreeMap, time::Duration};

use flagfall_proto::{decode_log, encode_log};
use flagfall_telemetry::warn_rarely;
use futures::{StreamExt, stream::BoxStream};
use rdkafka::{
    ClientConfig, ClientContext, Message, Offset, TopicPartitionList,
    admin::{AdminClient, AdminOptions, NewTopic, TopicReplication},
    config::RDKafkaLogLevel,
    consumer::{BaseConsumer, Consumer, ConsumerContext},
    error::{KafkaError, RDKafkaErrorCode},
    mocking::MockCluster,
    producer::{BaseProducer, BaseRecord, DefaultProducerContext, DeliveryResult, ProducerContext},
};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use crate::{Published, Publisher, Subscriber};

const PATIENCE: Duration = Duration::from_secs(5);
/// The most records that the consumer hands on at once, and how many such batches may wait.
const BATCH: usize = 1_000;
const QUEUED_BATCHES: usize = 16;

#[derive(Debug, thiserror::Error)]
#[error("Kafka: {0}")]
pub struct BusError(#[from] KafkaError);

/// How to reach the topic.
#[derive(Debug, Clone)]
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

/// Keeps a dead broker from filling the log.
struct Quiet;

impl ClientContext for Quiet {
    fn log(&self, _: RDKafkaLogLevel, _: &str, line: &str) {
        tracing::debug!(line, "librdkafka");
    }

    fn error(&self, _: KafkaError, reason: &str) {
        warn_rarely!(reason, "Kafka is failing; spectators are served from the log meanwhile");
    }
}

impl ConsumerContext for Quiet {}

impl ProducerContext for Quiet {
    type DeliveryOpaque = ();

    fn delivery(&self, result: &DeliveryResult<'_>, (): ()) {
        if result.is_err() {
            metrics::counter!("flagfall_bus_dropped_total").increment(1);
        }
    }
}

impl Kafka {
    fn config(&self, ours: &[(&str, &str)]) -> ClientConfig {
        let mut config = ClientConfig::new();
        config.set("bootstrap.servers", &self.brokers).set("reconnect.backoff.max.ms", "500");
        config.set("socket.nagle.disable", "true").set("client.id", "flagfall");
        let theirs = self.settings.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        for (key, value) in ours.iter().copied().chain(theirs) {
            config.set(key, value);
        }
        config
    }

    /// Leaves a topic that exists as it is.
    pub async fn create_topic(&self, topic: Topic) -> Result<(), BusError> {
        let admin: AdminClient<Quiet> = self.config(&[]).create_with_context(Quiet)?;
        // Asking for all topics, because asking for one can create it with the broker's defaults.
        if admin.inner().fetch_metadata(None, PATIENCE)?.topics().iter().any(|found| found.name() == self.topic) {
            return Ok(());
        }
        let retention_ms = topic.retention.as_millis().to_string();
        let new = NewTopic::new(&self.topic, topic.partitions, TopicReplication::Fixed(topic.replicas))
            .set("retention.ms", &retention_ms);
        match admin.create_topics([&new], &AdminOptions::new().request_timeout(Some(PATIENCE))).await?.pop() {
            Some(Err((_, code))) if code != RDKafkaErrorCode::TopicAlreadyExists => {
                Err(KafkaError::AdminOp(code).into())
            }
            _ => Ok(()),
        }
    }

    /// Connects in the background.
    pub fn publisher(&self) -> Result<KafkaPublisher, BusError> {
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
        Ok(KafkaPublisher { producer: config.create_with_context(Quiet)?, topic: self.topic.clone() })
    }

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
        config.create_with_context(Quiet)
    }

    /// Reads the whole topic from its end, until nobody listens.
    fn consume(&self, batches: &mpsc::Sender<Vec<Published>>) -> Result<(), KafkaError> {
        let consumer = self.consumer()?;
        let mut assignment = TopicPartitionList::new();
        for partition in
            consumer.fetch_metadata(Some(&self.topic), PATIENCE)?.topics().iter().flat_map(|t| t.partitions())
        {
            assignment.add_partition_offset(&self.topic, partition.id(), Offset::End)?;
        }
        if assignment.count() == 0 {
            return Err(KafkaError::MetadataFetch(RDKafkaErrorCode::UnknownTopic));
        }
        consumer.assign(&assignment)?;
        while !batches.is_closed() {
            let waits = std::iter::once(Duration::from_millis(200)).chain(std::iter::repeat(Duration::ZERO));
            let records = waits.map_while(|wait| consumer.poll(wait)).take(BATCH).flatten();
            let batch = Vec::from_iter(records.filter_map(|record| {
                Some(Published { game: record.key()?.try_into().ok()?, events: decode_log(record.payload()?).ok()? })
            }));
            if !batch.is_empty() {
                batches.blocking_send(batch).ok();
            }
        }
        Ok(())
    }
}

pub struct KafkaPublisher {
    producer: BaseProducer<Quiet>,
    topic: String,
}

impl Publisher for KafkaPublisher {
    fn publish(&self, commit: Vec<Published>) {
        for Published { game, events } in commit {
            let payload = encode_log(&events);
            if self.producer.send(BaseRecord::to(&self.topic).key(game.as_str()).payload(&payload)).is_err() {
                metrics::counter!("flagfall_bus_dropped_total").increment(1);
            }
        }
        self.producer.poll(Duration::ZERO);
    }
}

struct KafkaSubscriber(Kafka);

impl Subscriber for KafkaSubscriber {
    fn follow(&self) -> BoxStream<'static, Vec<Published>> {
        let (kafka, (sender, batches)) = (self.0.clone(), mpsc::channel(QUEUED_BATCHES));
        std::thread::spawn(move || {
            while let Err(error) = kafka.consume(&sender)
                && !sender.is_closed()
            {
                warn_rarely!(%error, topic = kafka.topic, "cannot read the topic; spectators are served from the log");
                std::thread::sleep(Duration::from_secs(1));
            }
        });
        ReceiverStream::new(batches).boxed()
    }
}

/// librdkafka's own broker, which keeps a few MiB in memory and costs almost nothing. It is for benchmarks.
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
