//! Faults in a local cluster: which there are, how each is inflicted, and what it may cost the players.

mod effect;
mod local_cluster;
mod schedule;

use std::fmt;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use self::effect::Target;
pub use self::effect::{Effect, effects};
pub use self::local_cluster::LocalCluster;
pub use self::schedule::{LONGEST_FAULT_S, inflict, schedule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    ShardKilled,
    ShardFrozen,
    ShardStopped,
    ShardAdded,
    GatewayKilled,
    GatewayFrozen,
    GatewayStopped,
    MatchmakerKilled,
    MatchmakerFrozen,
    FanoutKilled,
    FanoutFrozen,
    RedisKilled,
    RedisFrozen,
    BrokerKilled,
    BrokerFrozen,
    PostgresKilled,
    PostgresFrozen,
    RollingRestart,
}

#[derive(Clone, Copy, PartialEq)]
enum Blow {
    /// SIGKILL, and later a start.
    Kill,
    /// SIGSTOP, and later SIGCONT.
    Freeze,
    /// SIGTERM, and a start once it has gone.
    Stop,
    /// One more, which later gets SIGTERM.
    Add,
    /// `Stop` for every process of flagfall in turn.
    Roll,
}

/// One that was inflicted. It lasts until the next one starts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub kind: Kind,
    pub victim: String,
    pub at_s: u32,
    /// How far into the run the victim was back.
    pub back_at_ms: u64,
}

impl Kind {
    fn recipe(self) -> (&'static str, Blow) {
        match self {
            Self::ShardKilled => ("shard", Blow::Kill),
            Self::ShardFrozen => ("shard", Blow::Freeze),
            Self::ShardStopped => ("shard", Blow::Stop),
            Self::ShardAdded => ("shard", Blow::Add),
            Self::GatewayKilled => ("gateway", Blow::Kill),
            Self::GatewayFrozen => ("gateway", Blow::Freeze),
            Self::GatewayStopped => ("gateway", Blow::Stop),
            Self::MatchmakerKilled => ("matchmaker", Blow::Kill),
            Self::MatchmakerFrozen => ("matchmaker", Blow::Freeze),
            Self::FanoutKilled => ("fanout", Blow::Kill),
            Self::FanoutFrozen => ("fanout", Blow::Freeze),
            Self::RedisKilled => ("redis", Blow::Kill),
            Self::RedisFrozen => ("redis", Blow::Freeze),
            Self::BrokerKilled => ("kafka", Blow::Kill),
            Self::BrokerFrozen => ("kafka", Blow::Freeze),
            Self::PostgresKilled => ("postgres", Blow::Kill),
            Self::PostgresFrozen => ("postgres", Blow::Freeze),
            Self::RollingRestart => ("shard", Blow::Roll),
        }
    }

    /// A shard stays away for longer than its target, so that its return cannot stand in for a takeover.
    fn least_absence(self) -> Duration {
        Duration::from_millis(match self {
            Self::ShardKilled | Self::ShardFrozen => 3_000,
            Self::PostgresKilled | Self::PostgresFrozen => 1_500,
            _ => 800,
        })
    }

    pub fn target(self) -> Option<Target> {
        match self {
            Self::ShardKilled | Self::ShardFrozen => Some(Target::StallUnder { ms: 3_000 }),
            Self::ShardStopped | Self::ShardAdded => Some(Target::StallUnder { ms: 300 }),
            Self::GatewayKilled | Self::GatewayStopped | Self::RollingRestart => Some(Target::OneReconnect),
            Self::RedisKilled | Self::BrokerKilled => Some(Target::StallUnder { ms: 150 }),
            Self::PostgresKilled => Some(Target::ResumesWithin { ms: 3_000 }),
            _ => None,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().expect("none is skipped").get_name().fmt(f)
    }
}
