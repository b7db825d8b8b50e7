//! The bus of a cluster: one topic, keyed by game, whose values are runs of events in the log's own format.

use std::time::Duration;

use flagfall_proto::{decode_log, encode_log};
use flagfall_telemetry::{Condition, TraceParent, warn_rarely};
use futures::{StreamExt, stream::BoxStream};
use parking_lot::Mutex;
use rdkafka::{
    ClientConfig, ClientContext, Message, Offset, TopicPartitionList,
    admin::{AdminClient, AdminOptions, NewTopic, TopicReplication},
    config::RDKafkaLogLevel,
    consumer::{BaseConsumer, Consumer, ConsumerContext},
    error::{KafkaError, RDKafkaErrorCode},
    message::{Header, Headers, OwnedHeaders},
    mocking::MockCluster,
    producer::{BaseProducer, BaseRecord, DefaultProducerContext, DeliveryResult, Producer, ProducerContext},
};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;

use crate::{
    Published, Publisher, Subscriber,
    topic::{BusError, Kafka, Topic},
};

const PATIENCE: Duration = Duration::from_secs(5);
/// The most records that the consumer hands on at once, and how many such batches may wait.
const BATCH: usize = 1_000;
const QUEUED_BATCHES: usize = 16;
const LOOK_EVERY: Duration = Duration::from_secs(2);
const TRACE_HEADER: &str = "traceparent";

impl From<KafkaError> for BusError {
    fn from(error: KafkaError) -> Self {
        match error {
            // Its own text would add the setting's value, which may be a password under a misspelt key.
            KafkaError::ClientConfig(_, why, ..) => Self(why),
            other => Self(other.to_string()),
        }
    }
}

/// Keeps a dead broker from filling the log, and remembers why it failed: a request only says that it timed out.
#[derive(Default)]
struct Quiet(Mutex<Option<String>>);

impl ClientContext for Quiet {
    fn log(&self, _: RDKafkaLogLevel, _: &str, line: &str) {
        tracing::debug!(line, "librdkafka");
    }

    fn error(&self, error: KafkaError, reason: &str) {
        // This follows the error that has the cause, and would hide it.
        if error.rdkafka_error_code() == Some(RDKafkaErrorCode::AllBrokersDown) {
            return;
        }
        *self.0.lock() = Some(reason.into());
        warn_rarely!(reason, "Kafka is failing; spectators are served from the log meanwhile");
    }
}

fn settings_at_fault(cause: &str) -> &'static str {
    if cause.contains("SASL") {
        "--kafka-username, --kafka-password and --kafka-mechanism"
    } else if cause.contains("SSL") {
        "--kafka-tls, and the authority in SSL_CERT_FILE or ssl.ca.location"
    } else {
        "--kafka-brokers, and whether they want --kafka-tls or a login"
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
        // It would get the broker's defaults, and not those that `migrate` is given.
        config.set("allow.auto.create.topics", "false");
        let theirs = self.settings.iter().map(|(key, value)| (key.as_str(), value.as_str()));
        for (key, value) in ours.iter().copied().chain(theirs) {
            config.set(key, value);
        }
        config
    }

    pub fn check_settings(&self) -> Result<(), BusError> {
        Ok(self.config(&[]).create_native_config().map(drop)?)
    }

    fn probe(&self) -> Result<BaseProducer<Quiet>, BusError> {
        Ok(self.config(&[]).create_with_context(Quiet::default())?)
    }

    fn has_topic(&self, probe: &BaseProducer<Quiet>) -> Result<bool, BusError> {
        let found = probe.client().fetch_metadata(None, PATIENCE);
        probe.poll(Duration::from_millis(100));
        let cause = probe.context().0.lock().take();
        let found = found.map_err(|error| cause.map_or(error.into(), BusError))?;
        Ok(found.topics().iter().any(|topic| topic.name() == self.topic))
    }

    /// Keeps `condition` saying what is wrong with Kafka, for as long as the process runs.
    pub fn watch(&self, condition: Condition) -> Result<(), BusError> {
        let kafka = self.clone();
        let probe = self.probe()?;
        condition.met();
        std::thread::spawn(move || {
            let mut said = None;
            loop {
                let trouble = match kafka.has_topic(&probe) {
                    Ok(true) => None,
                    Ok(false) => Some(format!("there is no topic {}: run `flagfall migrate`", kafka.topic)),
                    Err(BusError(cause)) => Some(format!("{cause}: check {}", settings_at_fault(&cause))),
                };
                metrics::gauge!("flagfall_kafka_up").set(u8::from(trouble.is_none()));
                match &trouble {
                    Some(trouble) if said.is_none() => tracing::warn!("cannot use Kafka: {trouble}"),
                    None if said.is_some() => tracing::info!("Kafka is back"),
                    _ => {}
                }
                trouble.as_ref().map_or_else(|| condition.met(), |trouble| condition.falter(trouble));
                said = trouble;
                std::thread::sleep(LOOK_EVERY);
            }
        });
        Ok(())
    }

    /// Leaves a topic that exists as it is.
    pub async fn create_topic(&self, topic: Topic) -> Result<(), BusError> {
        if self.has_topic(&self.probe()?)? {
            return Ok(());
        }
        let admin: AdminClient<Quiet> = self.config(&[]).create_with_context(Quiet::default())?;
        let retention_ms = topic.retention.as_millis().to_string();
        let new = NewTopic::new(&self.topic, topic.partitions, TopicReplication::Fixed(topic.replicas))
            .set("retention.ms", &retention_ms)
            // Kafka deletes only whole segments, which by default last a week.
            .set("segment.ms", &retention_ms);
        match admin.create_topics([&new], &AdminOptions::new().request_timeout(Some(PATIENCE))).await?.pop() {
            Some(Err((_, code))) if code != RDKafkaErrorCode::TopicAlreadyExists => {
                Err(KafkaError::AdminOp(code).into())
            }
            _ => Ok(()),
        }
    }

    /// Connects in the background.
    pub fn publisher(&self) -> Result<impl Publisher + use<>, BusError> {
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
        Ok(KafkaPublisher { producer: config.create_with_context(Quiet::default())?, topic: self.topic.clone() })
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
        config.create_with_context(Quiet::default())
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
                let header = record.headers().and_then(|all| all.iter().find(|header| header.key == TRACE_HEADER));
                Some(Published {
                    game: record.key()?.try_into().ok()?,
                    events: decode_log(record.payload()?).ok()?,
                    trace: header.and_then(|header| TraceParent::read(header.value?)),
                })
            }));
            if !batch.is_empty() {
                batches.blocking_send(batch).ok();
            }
        }
        Ok(())
    }
}

struct KafkaPublisher {
    producer: BaseProducer<Quiet>,
    topic: String,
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
}

impl Publisher for KafkaPublisher {
    fn publish(&self, commit: Vec<Published>) {
        for Published { game, events, trace } in commit {
            let payload = encode_log(&events);
            let mut record = BaseRecord::to(&self.topic).key(game.as_str()).payload(&payload);
            let span = trace.map(|parent| parent.adopt(self.span()));
            // A shard that exports nothing passes the trace on as it came.
            if let Some(parent) = span.as_ref().and_then(TraceParent::of).or(trace) {
                let value = parent.to_string();
                record = record.headers(OwnedHeaders::new().insert(Header { key: TRACE_HEADER, value: Some(&value) }));
            }
            if self.producer.send(record).is_err() {
                metrics::counter!("flagfall_bus_dropped_total").increment(1);
            }
        }
        self.producer.poll(Duration::ZERO);
    }
}

struct KafkaSubscriber(Kafka);

impl Subscriber for KafkaSubscriber {
    fn follow(&self) -> BoxStream<'static, Vec<Published>> {
        let kafka = self.0.clone();
        let (sender, batches) = mpsc::channel(QUEUED_BATCHES);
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
