//! `flagfall migrate`: the schema, the format level and the topic that a cluster needs.

use std::time::Duration;

use anyhow::{Context, Result};
use flagfall_bus::Topic;
use flagfall_store::{Access, FORMAT_LEVEL};
use tokio::time::{Instant, sleep};

use crate::flags::{self, Services};

#[tokio::main(flavor = "current_thread")]
pub async fn run(flags: &flags::Migrate) -> Result<()> {
    let database = flags.services.database(Access::Write)?;
    let kafka = flags.services.kafka()?;
    let deadline = Instant::now() + Duration::from_secs(flags.wait_s.into());
    patiently(deadline, "the database", || async { database.schema_version().await.map(drop) })
        .await
        .context("cannot reach the database")?;
    database.migrate().await.context("cannot migrate the database")?;
    if let Some(level) = flags.format_level {
        let raised = patiently(deadline, "the rollout", || database.raise_format_level(level)).await;
        raised.with_context(|| format!("the schema is current, but the format level cannot be raised to {level}"))?;
    }
    let retention = Duration::from_secs(flags.kafka_retention_s.into());
    let topic = Topic { partitions: flags.kafka_partitions, replicas: flags.kafka_replicas, retention };
    let Services { kafka_topic, kafka_brokers, .. } = &flags.services;
    patiently(deadline, "Kafka", || kafka.create_topic(topic)).await.with_context(|| {
        format!("the schema is current, but the topic {kafka_topic} cannot be created at {kafka_brokers}")
    })?;
    println!("The schema is current, and the topic {kafka_topic} exists.");
    if let level @ ..FORMAT_LEVEL = database.format_level().await? {
        println!(
            "The format level is {level}, so you can still roll back. When every process runs this release, and you \
             mean to keep it, run this again with --format-level {FORMAT_LEVEL}."
        );
    }
    Ok(())
}

/// Tries until the deadline, and says each new reason once.
async fn patiently<E: ToString, F: Future<Output = Result<(), E>>>(
    deadline: Instant,
    what: &str,
    attempt: impl Fn() -> F,
) -> Result<(), E> {
    let mut said = String::new();
    loop {
        match attempt().await {
            Err(error) if Instant::now() < deadline => {
                if std::mem::replace(&mut said, error.to_string()) != said {
                    eprintln!("waiting for {what}: {said}");
                }
            }
            done => return done,
        }
        sleep(Duration::from_millis(500)).await;
    }
}
