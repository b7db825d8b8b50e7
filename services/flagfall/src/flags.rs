//! The roles' flags. Every flag is also a variable: `--admin-token` is `FLAGFALL_ADMIN_TOKEN`.

mod club;
mod engine;
mod link;
mod services;
mod sign_in;
pub mod values;

use std::{net::SocketAddr, num::NonZeroUsize, path::PathBuf, time::Duration};

use axum::http::HeaderName;
use clap::{
    ArgAction, Args, ValueEnum,
    builder::{BoolishValueParser, NonEmptyStringValueParser},
    value_parser,
};
use flagfall_api::Region;
use flagfall_game::Fairness;
use flagfall_pairing::{Schedule, Windows};
use ipnet::IpNet;

use self::values::{host_and_port, network, origin, socket_address, topic};
pub use self::{
    engine::Engine,
    services::{Services, opener, postgres},
};

#[derive(Args)]
pub struct Standalone {
    /// The folder for the database, created if it is missing
    #[arg(long, env = "FLAGFALL_DATA_DIR", default_value = crate::folder::DEFAULT, value_name = "DIR")]
    pub data_dir: PathBuf,
    #[command(flatten)]
    pub listener: Listener,
    #[command(flatten)]
    pub site: Box<Site>,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub widening: Widening,
    #[command(flatten)]
    pub records: Records,
    #[command(flatten)]
    pub engine: Engine,
    /// Whether to analyse finished games, if there is an engine
    #[arg(long, env = "FLAGFALL_ANALYST", default_value = "on", action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true, value_name = "on|off")]
    pub analyst: bool,
    #[command(flatten)]
    pub process: Process,
}

#[derive(Args)]
pub struct Gateway {
    #[command(flatten)]
    pub listener: Listener,
    #[command(flatten)]
    pub site: Box<Site>,
    #[command(flatten)]
    pub widening: Widening,
    #[command(flatten)]
    pub services: Services,
    #[command(flatten)]
    pub link: link::Link,
    #[command(flatten)]
    pub process: Process,
}

#[derive(Args)]
pub struct Shard {
    /// Where to take gateways' gRPC streams
    #[arg(long, env = "FLAGFALL_LISTEN", default_value = "127.0.0.1:7070", value_parser = socket_address, value_name = "ADDRESS")]
    pub listen: SocketAddr,
    /// Where gateways should dial this shard [default: the address that it listens on]
    #[arg(long, env = "FLAGFALL_ADVERTISE", value_parser = host_and_port, value_name = "HOST:PORT")]
    pub advertise: Option<String>,
    /// Its place on the ring, unique among shards. A name that survives restarts gets the same games back
    /// [default: its advertised address]
    #[arg(long, env = "FLAGFALL_NAME", value_parser = NonEmptyStringValueParser::new())]
    pub name: Option<String>,
    #[command(flatten)]
    pub play: Play,
    #[command(flatten)]
    pub services: Services,
    #[command(flatten)]
    pub link: link::Link,
    #[command(flatten)]
    pub process: Process,
}

#[derive(Args)]
pub struct Matchmaker {
    #[command(flatten)]
    pub widening: Widening,
    #[command(flatten)]
    pub records: Records,
    #[command(flatten)]
    pub services: Services,
    #[command(flatten)]
    pub link: link::Link,
    #[command(flatten)]
    pub process: Process,
}

#[derive(Args)]
pub struct Analyst {
    #[command(flatten)]
    pub engine: Engine,
    #[command(flatten)]
    pub services: Services,
    #[command(flatten)]
    pub process: Process,
}

#[derive(Args)]
pub struct Fanout {
    #[command(flatten)]
    pub audience: club::Audience,
    #[command(flatten)]
    pub listener: Listener,
    #[command(flatten)]
    pub services: Services,
    #[command(flatten)]
    pub process: Process,
}

#[derive(Args)]
pub struct MemoryBroker {
    /// The topic to create
    #[arg(long, env = "FLAGFALL_KAFKA_TOPIC", default_value = services::DEFAULT_TOPIC, value_parser = topic)]
    pub kafka_topic: String,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Public listener")]
pub struct Listener {
    /// Where to serve. Use 0.0.0.0:8080 to be reached from other machines
    #[arg(long, env = "FLAGFALL_LISTEN", default_value = "127.0.0.1:8080", value_parser = socket_address, value_name = "ADDRESS")]
    pub listen: SocketAddr,
    /// The proxies whose X-Forwarded-For and region header are believed
    #[arg(long, env = "FLAGFALL_TRUSTED_PROXIES", value_delimiter = ',', value_parser = network, value_name = "CIDR,…")]
    pub trusted_proxies: Vec<IpNet>,
    /// The most players' sockets from one address, and likewise spectators'
    #[arg(long, env = "FLAGFALL_MAX_SOCKETS_PER_ADDRESS", default_value = "1000", value_name = "COUNT")]
    pub max_sockets_per_address: NonZeroUsize,
    /// The most players' sockets in this process, and likewise spectators'
    #[arg(long, env = "FLAGFALL_MAX_SOCKETS", default_value = "100000", value_name = "COUNT")]
    pub max_sockets: NonZeroUsize,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Site")]
pub struct Site {
    /// The token for the admin routes [standalone's default: one kept in the data folder]
    #[arg(long, env = "FLAGFALL_ADMIN_TOKEN", hide_env_values = true, value_parser = NonEmptyStringValueParser::new(), value_name = "TOKEN")]
    pub admin_token: Option<String>,
    /// How players reach the site, such as https://chess.example. Invitation links start with it
    #[arg(long, env = "FLAGFALL_PUBLIC_URL", value_parser = origin, value_name = "URL")]
    pub public_url: Option<String>,
    /// Where players queue unless they, or a trusted proxy, name another region
    #[arg(long, env = "FLAGFALL_REGION", default_value = "local")]
    pub region: Region,
    /// A header in which a trusted proxy names the player's region
    #[arg(long, env = "FLAGFALL_REGION_HEADER", value_name = "NAME")]
    pub region_header: Option<HeaderName>,
    /// On a stop, the most time over which players' sockets are handed off
    #[arg(long, env = "FLAGFALL_HANDOFF_MS", default_value_t = 10_000, value_name = "MS")]
    pub handoff_ms: u64,
    /// Where the console's backups go. A cluster's gateways must share it [standalone's default: backups, in the data folder]
    #[arg(long, env = "FLAGFALL_BACKUP_DIR", value_name = "DIR")]
    pub backup_dir: Option<PathBuf>,
    #[command(flatten)]
    pub club: club::Club,
    #[command(flatten)]
    pub sign_in: sign_in::SignIn,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Play")]
pub struct Play {
    /// The most lag credit for one move. 0 switches it off
    #[arg(long, env = "FLAGFALL_LAG_CREDIT_MS", default_value_t = Fairness::default().lag_cap_ms, value_name = "MS")]
    pub lag_credit_ms: u16,
    /// The same in bullet, if that is less
    #[arg(long, env = "FLAGFALL_BULLET_LAG_CREDIT_MS", default_value_t = Fairness::default().bullet_lag_cap_ms, value_name = "MS")]
    pub bullet_lag_credit_ms: u16,
    /// Whether time in which the service could not take a move is given back
    #[arg(long, env = "FLAGFALL_OUTAGE_CREDIT", default_value = "on", action = ArgAction::Set, value_parser = BoolishValueParser::new(), hide_possible_values = true, value_name = "on|off")]
    pub outage_credit: bool,
    /// Under load, the least time between two commits. One of several shards stretches it, up to 28 ms
    #[arg(long, env = "FLAGFALL_COMMIT_INTERVAL_MS", default_value_t = 15, value_parser = value_parser!(u64).range(..=50), value_name = "MS")]
    pub commit_interval_ms: u64,
    /// How often the journal is moved into games' logs. More saves writes, and gives a takeover more to read
    #[arg(long, env = "FLAGFALL_CHECKPOINT_EVERY_S", default_value_t = 60, value_parser = value_parser!(u64).range(1..=600), value_name = "SECONDS")]
    pub checkpoint_every_s: u64,
    /// How long a shard may miss its heartbeat before another takes its games. All shards need the same
    #[arg(long, env = "FLAGFALL_TAKEOVER_AFTER_MS", default_value_t = 2_000, value_parser = value_parser!(u64).range(1_000..=60_000), value_name = "MS")]
    pub takeover_after_ms: u64,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Queue (the same on gateways and matchmakers)")]
pub struct Widening {
    /// How far an opponent's rating may be from one's own, and after how many seconds of waiting
    #[arg(long, env = "FLAGFALL_RATING_WINDOWS", default_value = Windows::DEFAULT, value_name = "POINTS@SECONDS,…")]
    pub rating_windows: Windows,
    /// When other regions open
    #[arg(long, env = "FLAGFALL_WORLD_AFTER_S", default_value_t = 3, value_name = "SECONDS")]
    pub world_after_s: u16,
    /// When, in casual games only, any rating will do
    #[arg(long, env = "FLAGFALL_ANYONE_AFTER_S", default_value_t = 30, value_name = "SECONDS")]
    pub anyone_after_s: u16,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Records")]
pub struct Records {
    /// The broadcast delay of games from the queue
    #[arg(long, env = "FLAGFALL_QUEUE_DELAY_S", default_value_t = 0, value_parser = value_parser!(u16).range(..=3_600), value_name = "SECONDS")]
    pub queue_delay_s: u16,
    /// How long after a game's end its log is packed into one row
    #[arg(long, env = "FLAGFALL_PACK_AFTER_S", default_value_t = 600, value_parser = value_parser!(u64).range(..=2_592_000), value_name = "SECONDS")]
    pub pack_after_s: u64,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Process")]
pub struct Process {
    /// Where to serve /healthz, /readyz, /metrics and any admin routes. Never make it public
    #[arg(long, env = "FLAGFALL_ADMIN_LISTEN", default_value = "127.0.0.1:8081", value_parser = socket_address, value_name = "ADDRESS")]
    pub admin_listen: SocketAddr,
    /// After SIGTERM, how long to go on serving while unready, for load balancers to notice
    #[arg(long, env = "FLAGFALL_STOP_DELAY_MS", default_value_t = 0, value_name = "MS")]
    pub stop_delay_ms: u64,
    /// Threads for sockets and games. One is the cheapest for each move
    #[arg(long, env = "FLAGFALL_THREADS", default_value = "1", value_name = "COUNT")]
    pub threads: NonZeroUsize,
    #[arg(long, env = "FLAGFALL_LOG_FORMAT", default_value = "text", help = "How to write logs, which go to stderr")]
    pub log_format: LogFormat,
    /// A level, or directives such as info,flagfall_shard=debug
    #[arg(long, env = "FLAGFALL_LOG", default_value = "info", value_name = "FILTER")]
    pub log: String,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

impl Play {
    pub fn shard_config(&self, name: String, address: String) -> flagfall_shard::Config {
        let fairness = Fairness {
            lag_cap_ms: self.lag_credit_ms,
            bullet_lag_cap_ms: self.bullet_lag_credit_ms.min(self.lag_credit_ms),
            outage_credit: self.outage_credit,
        };
        flagfall_shard::Config {
            name,
            address,
            fairness,
            overdue_after: Duration::from_millis(self.takeover_after_ms),
            commit_interval: Duration::from_millis(self.commit_interval_ms),
            checkpoint_every: Duration::from_secs(self.checkpoint_every_s),
            ends_a_commit: 250,
            entropy: rand::random(),
        }
    }
}

impl Widening {
    pub fn schedule(&self) -> Schedule {
        Schedule {
            windows: self.rating_windows.clone(),
            world_after_ms: u32::from(self.world_after_s) * 1_000,
            anyone_after_ms: u32::from(self.anyone_after_s) * 1_000,
        }
    }
}
