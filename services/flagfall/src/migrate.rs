//! `flagfall migrate`: the schema, the format level and the topic that a cluster needs, and its entry as a cell.

use std::time::Duration;

use anyhow::{Context, Result};
use flagfall_bus::Topic;
use flagfall_store::{Access, Database, FORMAT_LEVEL};
use tokio::time::{Instant, sleep};

use crate::flags::{self, Services};

#[tokio::main(flavor = "current_thread")]
pub async fn run(flags: &flags::Migrate) -> Result<()> {
    let database = flags.services.database(Access::Write)?;
    let further = flags.services.cell_database(Access::Write)?;
    let cell = flags.cell_settings()?;
    let kafka = flags.services.kafka()?;
    let deadline = Instant::now() + Duration::from_secs(flags.wait_s.into());
    prepare(&database, "the database", flags, deadline).await?;
    if let Some(further) = &further {
        prepare(further, "the cell's database", flags, deadline).await?;
    }
    let retention = Duration::from_secs(flags.kafka_retention_s.into());
    let topic = Topic { partitions: flags.kafka_partitions, replicas: flags.kafka_replicas, retention };
    let Services { kafka_topic, kafka_brokers, .. } = &flags.services;
    patiently(deadline, "Kafka", || kafka.create_topic(topic)).await.with_context(|| {
        format!("the schema is current, but the topic {kafka_topic} cannot be created at {kafka_brokers}")
    })?;
    println!("The schema is current, and the topic {kafka_topic} exists.");
    if let Some(cell) = cell {
        let entered = database.enter_cell(&cell, further.as_ref()).await;
        entered.with_context(|| format!("cannot enter the cell {}", cell.name))?;
        println!("The directory knows the cell {}, in the region {}.", cell.name, cell.region);
    }
    if let level @ ..FORMAT_LEVEL = database.format_level().await? {
        println!(
            "The format level is {level}, so you can still roll back. When every process runs this release, and you \
             mean to keep it, run this again with --format-level {FORMAT_LEVEL}."
        );
    }
    Ok(())
}

async fn prepare(database: &Database, what: &str, flags: &flags::Migrate, deadline: Instant) -> Result<()> {
    let reached = patiently(deadline, what, || async { database.schema_version().await.map(drop) }).await;
    reached.with_context(|| format!("cannot reach {what}"))?;
    database.migrate().await.with_context(|| format!("cannot migrate {what}"))?;
    if let Some(level) = flags.format_level {
        let raised = patiently(deadline, "the rollout", || database.raise_format_level(level)).await;
        raised.with_context(|| format!("the schema is current, but the format level cannot be raised to {level}"))?;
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
