//! `flagfall migrate`: the schema, the format level and the topic that a cluster needs, and its entry as a cell.

use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use clap::{Args, value_parser};
use flagfall_api::Region;
use flagfall_bus::Topic;
use flagfall_store::{Access, CellSettings, CellStores, Database, FORMAT_LEVEL};
use tokio::time::{Instant, sleep};

use crate::flags::{
    Services,
    values::{given, origin},
};

#[derive(Args)]
pub struct Migrate {
    /// How many partitions a new topic gets
    #[arg(long, env = "FLAGFALL_KAFKA_PARTITIONS", default_value_t = 12, value_parser = value_parser!(i32).range(1..))]
    kafka_partitions: i32,
    /// How many copies a new topic keeps. The log is the truth, so one is safe
    #[arg(long, env = "FLAGFALL_KAFKA_REPLICAS", default_value_t = 1, value_parser = value_parser!(i32).range(1..))]
    kafka_replicas: i32,
    /// How long a new topic keeps its records
    #[arg(long, env = "FLAGFALL_KAFKA_RETENTION_S", default_value_t = 3_600, value_parser = value_parser!(u32).range(1..))]
    kafka_retention_s: u32,
    /// Once a rollout has ended, let its processes write this format. It ends the rollback to older releases
    /// [default: leave it as it is]
    #[arg(long, env = "FLAGFALL_FORMAT_LEVEL", value_parser = value_parser!(u32).range(1..=i64::from(FORMAT_LEVEL)), value_name = "LEVEL")]
    format_level: Option<u32>,
    /// How long to go on trying while Postgres or Kafka is not up yet, or an older release is still connected
    #[arg(long, env = "FLAGFALL_WAIT_S", default_value_t = 0, value_name = "SECONDS")]
    wait_s: u32,
    /// With --cell: the region whose games it gets. Its gateways need the same
    #[arg(long, env = "FLAGFALL_REGION", default_value = "local", help_heading = "Cells")]
    region: String,
    /// With --cell: how browsers reach this cell's gateways and fanouts, such as https://sydney.chess.example
    #[arg(long, env = "FLAGFALL_CELL_URL", value_name = "URL", help_heading = "Cells")]
    cell_url: Option<String>,
    #[command(flatten)]
    services: Services,
}

impl Migrate {
    /// What the directory is to say of this cell, if it has a name.
    fn cell_settings(&self) -> Result<Option<CellSettings>> {
        let services = &self.services;
        let Some(name) = services.cell() else { return Ok(None) };
        services.cache()?;
        let region = self.region.parse::<Region>().map_err(|why| anyhow!("--region is not valid: {why}"))?;
        let url =
            given(&self.cell_url).map(origin).transpose().map_err(|why| anyhow!("--cell-url is not valid: {why}"))?;
        let stores = CellStores {
            database_url: given(&services.cell_database_url).map(|url| url.trim().into()),
            redis_url: services.redis_url.trim().into(),
            kafka_brokers: services.kafka_brokers.clone(),
            kafka_topic: services.kafka_topic.clone(),
        };
        Ok(Some(CellSettings { name: name.into(), region: region.to_string(), url, stores }))
    }
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(flags: &Migrate) -> Result<()> {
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
        match &cell.url {
            Some(url) => println!("Browsers reach it at {url}."),
            None => println!("It has no URL, even if it had one before. For browsers to reach it, give --cell-url."),
        }
    }
    if let level @ ..FORMAT_LEVEL = database.format_level().await? {
        println!(
            "The format level is {level}, so you can still roll back. When every process runs this release, and you \
             mean to keep it, run this again with --format-level {FORMAT_LEVEL}."
        );
    } else if flags.format_level.is_some() {
        println!("The format level is {FORMAT_LEVEL}. Releases that write an older one can no longer run here.");
    }
    Ok(())
}

async fn prepare(database: &Database, what: &str, flags: &Migrate, deadline: Instant) -> Result<()> {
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
