//! What producers and consumers share: settings, complaints and the topic itself.

use std::time::Duration;

use flagfall_game::GameId;
use flagfall_telemetry::{Condition, warn_rarely};
use parking_lot::Mutex;
use rdkafka::{
    ClientConfig, ClientContext,
    admin::{AdminClient, AdminOptions, NewTopic, TopicReplication},
    client::Client,
    config::RDKafkaLogLevel,
    consumer::ConsumerContext,
    error::{KafkaError, RDKafkaErrorCode},
    producer::{BaseProducer, DeliveryResult, Producer, ProducerContext},
};

use crate::topic::{BusError, Kafka, Topic};

const PATIENCE: Duration = Duration::from_secs(5);
const LOOK_EVERY: Duration = Duration::from_secs(2);
pub(super) const TRACE_HEADER: &str = "traceparent";

/// As Kafka's own partitioner places a record whose key is this id.
pub(super) fn partition_of(game: GameId, partitions: u32) -> i32 {
    ((murmur2::murmur2(game.as_str().as_bytes(), murmur2::KAFKA_SEED) & 0x7fff_ffff) % partitions).cast_signed()
}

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
pub(super) struct Quiet(Mutex<Option<String>>);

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
    pub(super) fn config(&self, ours: &[(&str, &str)]) -> ClientConfig {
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

    pub(super) fn count_partitions(&self, client: &Client<Quiet>) -> Result<u32, KafkaError> {
        let found = client.fetch_metadata(Some(&self.topic), PATIENCE)?;
        match found.topics().iter().map(|topic| topic.partitions().len() as u32).sum() {
            0 => Err(KafkaError::MetadataFetch(RDKafkaErrorCode::UnknownTopic)),
            count => Ok(count),
        }
    }
}
