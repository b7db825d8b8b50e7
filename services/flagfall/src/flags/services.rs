//! The flags that say where a cluster's services are and how to sign in to them, and the adapters that they open.

use std::{collections::BTreeMap, fs::File};

use anyhow::{Context, Result, ensure};
use clap::{ArgAction, Args, ValueEnum, builder::BoolishValueParser, value_parser};
use flagfall_bus::Kafka;
use flagfall_cache::RedisCache;
use flagfall_store::{Access, CellStores, Database, OpenDatabase};

use super::values::{brokers, cell_name, given, topic};

pub const DEFAULT_TOPIC: &str = "flagfall.events";

#[derive(Args, Clone)]
#[command(next_help_heading = "Services")]
pub struct Services {
    /// Postgres, as postgres://USER@HOST/DATABASE. Of several hosts, as HOST:PORT,HOST:PORT, the primary is used.
    /// Add ?sslmode=verify-full to insist on TLS
    #[arg(long, env = "FLAGFALL_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    pub database_url: String,
    /// Postgres's password, if it is not in the URL
    #[arg(long, env = "FLAGFALL_DATABASE_PASSWORD", hide_env_values = true, value_name = "PASSWORD")]
    pub database_password: Option<String>,
    /// The most connections that this process opens to Postgres. A shard has one more, for its commits
    #[arg(long, env = "FLAGFALL_DATABASE_CONNECTIONS", default_value_t = 8, value_parser = value_parser!(u32).range(6..))]
    pub database_connections: u32,
    /// Redis, as redis://HOST:PORT, or rediss://HOST:PORT for TLS
    #[arg(
        long,
        env = "FLAGFALL_REDIS_URL",
        hide_env_values = true,
        default_value = "redis://127.0.0.1:6379",
        value_name = "URL"
    )]
    pub redis_url: String,
    /// Redis's password, if it is not in the URL
    #[arg(long, env = "FLAGFALL_REDIS_PASSWORD", hide_env_values = true, value_name = "PASSWORD")]
    pub redis_password: Option<String>,
    /// Kafka's bootstrap servers
    #[arg(long, env = "FLAGFALL_KAFKA_BROKERS", default_value = "127.0.0.1:9092", value_parser = brokers, value_name = "HOST:PORT,…")]
    pub kafka_brokers: String,
    /// The topic that carries events to the fanout
    #[arg(long, env = "FLAGFALL_KAFKA_TOPIC", default_value = DEFAULT_TOPIC, value_parser = topic)]
    pub kafka_topic: String,
    /// Whether to reach Kafka by TLS
    #[arg(long, env = "FLAGFALL_KAFKA_TLS", default_value_t = false, action = ArgAction::Set, value_parser = BoolishValueParser::new(), value_name = "BOOL")]
    pub kafka_tls: bool,
    /// The user for SASL. Without one, Kafka is reached unauthenticated
    #[arg(long, env = "FLAGFALL_KAFKA_USERNAME", value_name = "NAME")]
    pub kafka_username: Option<String>,
    /// That user's password
    #[arg(long, env = "FLAGFALL_KAFKA_PASSWORD", hide_env_values = true, value_name = "PASSWORD")]
    pub kafka_password: Option<String>,
    /// How that user signs in
    #[arg(long, env = "FLAGFALL_KAFKA_MECHANISM", default_value = "SCRAM-SHA-512", ignore_case = true)]
    pub kafka_mechanism: Mechanism,
    /// librdkafka's own settings, which override all others, such as ssl.certificate.location=/tls/client.pem
    #[arg(long, env = "FLAGFALL_KAFKA_SETTINGS", hide_env_values = true, value_name = "KEY=VALUE;…")]
    pub kafka_settings: Option<String>,
    /// On a site of several cells, the one that this process is in. Redis and Kafka are then that cell's own
    #[arg(long, env = "FLAGFALL_CELL", value_parser = cell_name, value_name = "NAME", help_heading = "Cells")]
    pub cell: Option<String>,
    /// In any cell but the first, that cell's own Postgres. --database-url is then the first cell's, the directory
    #[arg(
        long,
        env = "FLAGFALL_CELL_DATABASE_URL",
        hide_env_values = true,
        value_name = "URL",
        help_heading = "Cells"
    )]
    pub cell_database_url: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Mechanism {
    #[value(name = "PLAIN")]
    Plain,
    #[value(name = "SCRAM-SHA-256")]
    ScramSha256,
    #[value(name = "SCRAM-SHA-512")]
    ScramSha512,
}

/// Reaches any cell's database as this process does its own.
pub fn opener(password: &Option<String>, connections: u32, access: Access) -> Box<OpenDatabase> {
    let password = given(password).map(String::from);
    Box::new(move |url| Database::postgres(url, password.as_deref(), connections, access))
}

pub fn postgres(url: &str, password: &Option<String>, connections: u32, access: Access) -> Result<Database> {
    postgres_at("--database-url", url, password, connections, access)
}

fn postgres_at(flag: &str, url: &str, password: &Option<String>, connections: u32, access: Access) -> Result<Database> {
    // OpenSSL would ignore a missing file, and then trust none of the servers.
    if let Some(path) = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty()) {
        File::open(&path).with_context(|| format!("cannot read SSL_CERT_FILE, {}", path.display()))?;
    }
    let url = url.trim();
    ensure!(
        url.starts_with("postgres://") || url.starts_with("postgresql://"),
        "{flag} is not valid: write postgres://USER@HOST/DATABASE"
    );
    Database::postgres(url, given(password), connections, access).with_context(|| format!("{flag} is not valid"))
}

impl Services {
    pub fn database(&self, access: Access) -> Result<Database> {
        postgres(&self.database_url, &self.database_password, self.database_connections, access)
    }

    pub fn cell(&self) -> Option<&str> {
        given(&self.cell)
    }

    /// `None` in the first cell.
    pub fn cell_database(&self, access: Access) -> Result<Option<Database>> {
        let Some(url) = given(&self.cell_database_url) else { return Ok(None) };
        ensure!(self.cell().is_some(), "--cell-database-url needs --cell, the cell's name");
        postgres_at("--cell-database-url", url, &self.database_password, self.database_connections, access).map(Some)
    }

    /// The same login, at another cell's addresses.
    pub fn at(&self, stores: &CellStores) -> Self {
        let CellStores { redis_url, kafka_brokers, kafka_topic, .. } = stores.clone();
        Self { redis_url, kafka_brokers, kafka_topic, ..self.clone() }
    }

    pub fn another_cells_cache(&self) -> Result<RedisCache> {
        Ok(RedisCache::of_another_cell(&self.redis_url, given(&self.redis_password))?)
    }

    pub fn cache(&self) -> Result<RedisCache> {
        RedisCache::with_password(self.redis_url.trim(), given(&self.redis_password))
            .context("--redis-url is not valid")
    }

    pub fn kafka(&self) -> Result<Kafka> {
        let username = given(&self.kafka_username);
        let password = given(&self.kafka_password);
        let sasl = username.zip(password);
        ensure!(
            username.is_some() == password.is_some(),
            "give both --kafka-username and --kafka-password, or neither"
        );
        let protocol = match (sasl, self.kafka_tls) {
            (None, false) => "plaintext",
            (None, true) => "ssl",
            (Some(_), false) => "sasl_plaintext",
            (Some(_), true) => "sasl_ssl",
        };
        let mut settings = BTreeMap::new();
        let mut set = |key: &str, value: &str| settings.insert(key.to_owned(), value.to_owned());
        set("security.protocol", protocol);
        if let Some((username, password)) = sasl {
            set("sasl.mechanism", self.kafka_mechanism.to_possible_value().expect("none is skipped").get_name());
            set("sasl.username", username);
            set("sasl.password", password);
        }
        let theirs = self.kafka_settings.as_deref().unwrap_or_default().split([';', '\n']).map(str::trim);
        for setting in theirs.filter(|setting| !setting.is_empty()) {
            let (key, value) = setting.split_once('=').context("--kafka-settings is not valid: write KEY=VALUE;…")?;
            set(key.trim(), value.trim());
        }
        let kafka = Kafka { brokers: self.kafka_brokers.clone(), topic: self.kafka_topic.clone(), settings };
        kafka.check_settings().context("--kafka-settings is not valid")?;
        Ok(kafka)
    }
}
