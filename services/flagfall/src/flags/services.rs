//! The flags that say where a cluster's services are and how to sign in to them, and the adapters that they open.

use std::{collections::BTreeMap, fs::File, path::PathBuf, sync::Arc};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::{ArgAction, Args, ValueEnum, builder::BoolishValueParser, value_parser};
use flagfall_api::Region;
use flagfall_bus::Kafka;
use flagfall_cache::RedisCache;
use flagfall_link::{ClusterTls, Credentials, TlsFiles};
use flagfall_store::{Access, CellSettings, CellStores, Database, FORMAT_LEVEL, OpenDatabase};
use reqwest::Url;

const DEFAULT_TOPIC: &str = "flagfall.events";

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

#[derive(Args, Clone)]
#[command(next_help_heading = "Links to shards")]
pub struct Link {
    /// The secret that gateways and matchmakers show to shards. Of several, the first is shown and all are accepted
    #[arg(long, env = "FLAGFALL_CLUSTER_TOKEN", hide_env_values = true, value_name = "TOKEN,…")]
    pub cluster_token: Option<String>,
    /// For mutual TLS between the roles: this process's certificate chain, as PEM. It is read again for each new link
    #[arg(long, env = "FLAGFALL_CLUSTER_TLS_CERT", value_name = "FILE")]
    pub cluster_tls_cert: Option<String>,
    /// That certificate's key
    #[arg(long, env = "FLAGFALL_CLUSTER_TLS_KEY", value_name = "FILE")]
    pub cluster_tls_key: Option<String>,
    /// The authorities that sign the cluster's certificates, and no others
    #[arg(long, env = "FLAGFALL_CLUSTER_TLS_CA", value_name = "FILE")]
    pub cluster_tls_ca: Option<String>,
    /// The DNS name in every role's certificate
    #[arg(long, env = "FLAGFALL_CLUSTER_TLS_NAME", default_value = "flagfall", value_name = "NAME")]
    pub cluster_tls_name: String,
}

#[derive(Args)]
pub struct Migrate {
    /// How many partitions a new topic gets
    #[arg(long, env = "FLAGFALL_KAFKA_PARTITIONS", default_value_t = 12, value_parser = value_parser!(i32).range(1..))]
    pub kafka_partitions: i32,
    /// How many copies a new topic keeps. The log is the truth, so one is safe
    #[arg(long, env = "FLAGFALL_KAFKA_REPLICAS", default_value_t = 1, value_parser = value_parser!(i32).range(1..))]
    pub kafka_replicas: i32,
    /// How long a new topic keeps its records
    #[arg(long, env = "FLAGFALL_KAFKA_RETENTION_S", default_value_t = 3_600, value_parser = value_parser!(u32).range(1..))]
    pub kafka_retention_s: u32,
    /// Once a rollout has ended, let its processes write this format. It ends the rollback to older releases
    /// [default: leave it as it is]
    #[arg(long, env = "FLAGFALL_FORMAT_LEVEL", value_parser = value_parser!(u32).range(1..=i64::from(FORMAT_LEVEL)), value_name = "LEVEL")]
    pub format_level: Option<u32>,
    /// How long to go on trying while Postgres or Kafka is not up yet, or an older release is still connected
    #[arg(long, env = "FLAGFALL_WAIT_S", default_value_t = 0, value_name = "SECONDS")]
    pub wait_s: u32,
    /// With --cell: the region whose games it gets. Its gateways need the same
    #[arg(long, env = "FLAGFALL_REGION", default_value = "local", help_heading = "Cells")]
    pub region: String,
    /// With --cell: how browsers reach this cell's gateways and fanouts, such as https://sydney.chess.example
    #[arg(long, env = "FLAGFALL_CELL_URL", value_name = "URL", help_heading = "Cells")]
    pub cell_url: Option<String>,
    #[command(flatten)]
    pub services: Services,
}

#[derive(Args)]
pub struct Status {
    /// Print one JSON object instead
    #[arg(long, env = "FLAGFALL_JSON")]
    pub json: bool,
    #[command(flatten)]
    pub services: Services,
}

#[derive(Args)]
pub struct MemoryBroker {
    /// The topic to create
    #[arg(long, env = "FLAGFALL_KAFKA_TOPIC", default_value = DEFAULT_TOPIC, value_parser = topic)]
    pub kafka_topic: String,
}

/// Whether this is a host, a colon and a port.
pub fn is_host_and_port(text: &str) -> bool {
    let address = text.parse::<axum::http::uri::Authority>();
    address.is_ok_and(|address| !address.host().is_empty() && address.port_u16().is_some())
}

/// As a browser writes it in `Origin`: in lower case and ASCII, and without the scheme's default port.
pub fn origin(text: &str) -> Result<String, &'static str> {
    let is_site = |url: &Url| matches!(url.scheme(), "http" | "https") && url.path() == "/" && url.query().is_none();
    let url = Url::parse(text.trim()).ok().filter(is_site);
    url.map(|url| url.origin().ascii_serialization())
        .ok_or("write the site's address without a path, such as https://chess.example")
}

fn brokers(text: &str) -> Result<String, &'static str> {
    let each = text.split([',', ' ']).filter(|broker| !broker.is_empty());
    // Consoles of managed brokers show addresses such as SASL_SSL://host:9092.
    let addresses = Vec::from_iter(each.map(|broker| broker.split_once("://").map_or(broker, |(_, address)| address)));
    let is_valid = !addresses.is_empty() && addresses.iter().all(|address| is_host_and_port(address));
    is_valid.then(|| addresses.join(",")).ok_or("write HOST:PORT, or several with commas between them")
}

fn topic(text: &str) -> Result<String, &'static str> {
    let text = text.trim();
    let is_valid = (1..=249).contains(&text.len())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    is_valid.then(|| text.into()).ok_or("write 1 to 249 letters, digits, dots, dashes or underscores")
}

/// Nothing passes too, and means no cell.
fn cell_name(text: &str) -> Result<String, &'static str> {
    let name = text.trim().to_ascii_lowercase();
    let is_valid = name.len() <= 32 && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    is_valid.then_some(name).ok_or("write up to 32 letters, digits or dashes")
}

/// Templates set a variable to nothing when they have no value for it.
pub(super) fn given(setting: &Option<String>) -> Option<&str> {
    setting.as_deref().filter(|text| !text.is_empty())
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

impl Migrate {
    /// What the directory is to say of this cell, if it has a name.
    pub fn cell_settings(&self) -> Result<Option<CellSettings>> {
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

impl Link {
    pub fn credentials(&self) -> Result<Credentials> {
        let tokens = self.cluster_token.as_deref().map(str::parse).transpose();
        let tokens = tokens.map_err(|remedy| anyhow!("--cluster-token is not valid: {remedy}"))?;
        let files = [&self.cluster_tls_cert, &self.cluster_tls_key, &self.cluster_tls_ca];
        let tls = match files.map(|file| given(file).map(PathBuf::from)) {
            [None, None, None] => None,
            [Some(cert), Some(key), Some(ca)] => {
                let name = self.cluster_tls_name.trim().to_owned();
                Some(Arc::new(ClusterTls::load(TlsFiles { cert, key, ca }, name).map_err(|why| anyhow!(why))?))
            }
            _ => bail!("give all of --cluster-tls-cert, --cluster-tls-key and --cluster-tls-ca, or none"),
        };
        Ok(Credentials { tokens, tls })
    }
}

#[cfg(test)]
mod tests {
    use super::origin;

    #[test]
    fn a_sites_address_becomes_the_origin_that_browsers_send() {
        for (written, sent) in [
            ("https://chess.example:443", "https://chess.example"),
            (" HTTP://Chess.Example:80/ ", "http://chess.example"),
            ("http://chess.example:443", "http://chess.example:443"),
            ("https://échecs.example:08443", "https://xn--checs-9ra.example:8443"),
            ("https://[2001:DB8:0::1]:443", "https://[2001:db8::1]"),
        ] {
            assert_eq!(origin(written).as_deref(), Ok(sent));
        }
        for written in ["chess.example:443", "wss://chess.example", "https://chess.example/club", "http://a:99999"] {
            assert!(origin(written).is_err(), "{written}");
        }
    }
}
