//! The kinds of fault, with the recipe and the target of each.

use std::fmt;
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::cells::CellFault;
use super::effect::Target;
use super::partition::{Side, Sides};
use super::stores::Loss;

/// A deck starts in this order, so a seed's faults depend on it.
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
    PrimaryKilled,
    PrimarySilent,
    PrimaryFrozen,
    PrimaryCrashed,
    Switchover,
    StandbyLost,
    StandbyThenPrimaryLost,
    KafkaLeaderKilled,
    ShardDatabaseCut,
    ShardDatabaseOneWay,
    ShardGatewaysCut,
    ShardGatewaysOneWay,
    Partition,
    PartitionOneWay,
    CellDatabaseKilled,
    DirectoryKilled,
    CellLinkCut,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Deck {
    Processes,
    Failovers,
    Kafka,
    Partitions,
    Cells,
}

#[derive(Clone, Copy)]
pub(super) enum Recipe {
    /// For a process with this role.
    Signal(&'static str, Blow),
    Store(Loss),
    Cell(CellFault),
    Cut {
        /// Without these, the seed chooses.
        sides: Option<Sides>,
        one_way: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Blow {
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

impl Kind {
    /// Each as often as its deck is named.
    pub fn in_decks(decks: &[Deck]) -> Vec<Self> {
        let copies = |&kind: &Self| decks.iter().filter(move |&&deck| deck == kind.deck()).map(move |_| kind);
        Self::value_variants().iter().flat_map(copies).collect()
    }

    pub fn deck(self) -> Deck {
        match self.recipe() {
            Recipe::Signal(..) => Deck::Processes,
            Recipe::Store(Loss::KafkaLeader) => Deck::Kafka,
            Recipe::Store(_) => Deck::Failovers,
            Recipe::Cut { .. } => Deck::Partitions,
            Recipe::Cell(_) => Deck::Cells,
        }
    }

    pub(super) fn recipe(self) -> Recipe {
        let shard_from = |rest, one_way| Recipe::Cut { sides: Some(Sides { one: Side::Shard, rest }), one_way };
        match self {
            Self::ShardKilled => Recipe::Signal("shard", Blow::Kill),
            Self::ShardFrozen => Recipe::Signal("shard", Blow::Freeze),
            Self::ShardStopped => Recipe::Signal("shard", Blow::Stop),
            Self::ShardAdded => Recipe::Signal("shard", Blow::Add),
            Self::GatewayKilled => Recipe::Signal("gateway", Blow::Kill),
            Self::GatewayFrozen => Recipe::Signal("gateway", Blow::Freeze),
            Self::GatewayStopped => Recipe::Signal("gateway", Blow::Stop),
            Self::MatchmakerKilled => Recipe::Signal("matchmaker", Blow::Kill),
            Self::MatchmakerFrozen => Recipe::Signal("matchmaker", Blow::Freeze),
            Self::FanoutKilled => Recipe::Signal("fanout", Blow::Kill),
            Self::FanoutFrozen => Recipe::Signal("fanout", Blow::Freeze),
            Self::RedisKilled => Recipe::Signal("redis", Blow::Kill),
            Self::RedisFrozen => Recipe::Signal("redis", Blow::Freeze),
            Self::BrokerKilled => Recipe::Signal("kafka", Blow::Kill),
            Self::BrokerFrozen => Recipe::Signal("kafka", Blow::Freeze),
            Self::PostgresKilled => Recipe::Signal("postgres", Blow::Kill),
            Self::PostgresFrozen => Recipe::Signal("postgres", Blow::Freeze),
            Self::RollingRestart => Recipe::Signal("shard", Blow::Roll),
            Self::PrimaryKilled => Recipe::Store(Loss::Primary { blow: "kill" }),
            Self::PrimarySilent => Recipe::Store(Loss::Primary { blow: "cut" }),
            Self::PrimaryFrozen => Recipe::Store(Loss::Primary { blow: "freeze" }),
            Self::PrimaryCrashed => Recipe::Store(Loss::Crash),
            Self::Switchover => Recipe::Store(Loss::Switchover),
            Self::StandbyLost => Recipe::Store(Loss::Standbys),
            Self::StandbyThenPrimaryLost => Recipe::Store(Loss::StandbysThenPrimary),
            Self::KafkaLeaderKilled => Recipe::Store(Loss::KafkaLeader),
            Self::ShardDatabaseCut => shard_from(Side::Postgres, false),
            Self::ShardDatabaseOneWay => shard_from(Side::Postgres, true),
            Self::ShardGatewaysCut => shard_from(Side::Gateway, false),
            Self::ShardGatewaysOneWay => shard_from(Side::Gateway, true),
            Self::Partition => Recipe::Cut { sides: None, one_way: false },
            Self::PartitionOneWay => Recipe::Cut { sides: None, one_way: true },
            Self::CellDatabaseKilled => Recipe::Cell(CellFault::DatabaseKilled),
            Self::DirectoryKilled => Recipe::Cell(CellFault::DirectoryKilled),
            Self::CellLinkCut => Recipe::Cell(CellFault::LinkCut),
        }
    }

    /// What has a successor stays away for longer than its target, so that its return cannot stand in for a takeover.
    pub(super) fn least_absence(self) -> Duration {
        Duration::from_millis(match self {
            Self::ShardKilled | Self::ShardFrozen => 3_000,
            Self::PostgresKilled | Self::PostgresFrozen => 1_500,
            Self::CellLinkCut => 60_000,
            _ if self.deck() == Deck::Processes => 800,
            _ => 6_000,
        })
    }

    pub fn target(self) -> Option<Target> {
        match self {
            Self::ShardKilled
            | Self::ShardFrozen
            | Self::ShardDatabaseCut
            | Self::ShardDatabaseOneWay
            | Self::ShardGatewaysCut
            | Self::ShardGatewaysOneWay => Some(Target::StallUnder { ms: 3_000 }),
            Self::ShardStopped | Self::ShardAdded => Some(Target::StallUnder { ms: 300 }),
            Self::GatewayKilled | Self::GatewayStopped | Self::RollingRestart => Some(Target::OneReconnect),
            Self::RedisKilled | Self::BrokerKilled => Some(Target::StallUnder { ms: 150 }),
            Self::PostgresKilled | Self::PrimaryCrashed | Self::StandbyLost | Self::StandbyThenPrimaryLost => {
                Some(Target::ResumesWithin { ms: 3_000, of: "it is back" })
            }
            Self::PrimaryKilled | Self::Switchover => Some(Target::ResumesWithin { ms: 3_000, of: "the promotion" }),
            Self::PrimarySilent | Self::PrimaryFrozen => Some(Target::ResumesWithin { ms: 5_000, of: "the promotion" }),
            Self::KafkaLeaderKilled => Some(Target::OnlySpectatorsWait { stall_ms: 150, lag_ms: 3_000 }),
            Self::CellDatabaseKilled | Self::DirectoryKilled => Some(Target::OtherCellsStallUnder { ms: 150 }),
            Self::CellLinkCut => Some(Target::AnyStall),
            _ => None,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().expect("none is skipped").get_name().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deck_that_is_named_twice_has_its_kinds_twice() {
        assert_eq!(
            Kind::in_decks(&[Deck::Kafka, Deck::Cells, Deck::Kafka])[..3],
            [Kind::KafkaLeaderKilled, Kind::KafkaLeaderKilled, Kind::CellDatabaseKilled]
        );
    }

    #[test]
    fn a_fault_is_not_healed_before_its_target_has_passed() {
        for kind in Kind::in_decks(&[Deck::Failovers, Deck::Kafka, Deck::Partitions]) {
            if let Some(
                Target::StallUnder { ms }
                | Target::ResumesWithin { ms, .. }
                | Target::OnlySpectatorsWait { lag_ms: ms, .. },
            ) = kind.target()
            {
                assert!(kind.least_absence() > Duration::from_millis(ms), "{kind}");
            }
        }
    }
}
