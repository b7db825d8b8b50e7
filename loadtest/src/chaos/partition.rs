//! Cuts one process off from a whole role or service.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;
use tokio::time::sleep;

use super::LocalCluster;

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Side {
    Gateway,
    Shard,
    Matchmaker,
    Fanout,
    Balancer,
    Postgres,
    Redis,
    Kafka,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sides {
    /// One process with this role is the victim.
    pub one: Side,
    pub rest: Side,
}

/// The victim's packets that are dropped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Dropped {
    All,
    Sent,
    Received,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub sides: Sides,
    pub dropped: Dropped,
}

impl Sides {
    /// Every two that talk to each other behind the balancer.
    pub const TALKING: &str = "gateway:shard,gateway:postgres,gateway:redis,\
        shard:gateway,shard:matchmaker,shard:postgres,shard:redis,shard:kafka,\
        matchmaker:shard,matchmaker:postgres,matchmaker:redis,fanout:postgres,fanout:redis,fanout:kafka";
}

impl Cut {
    pub fn describe(self, victim: &str) -> String {
        let rest = self.sides.rest;
        match self.dropped {
            Dropped::All => format!("{victim} and {rest}"),
            Dropped::Sent => format!("{victim} to {rest}"),
            Dropped::Received => format!("{rest} to {victim}"),
        }
    }

    /// It lasts until the cluster is healed, which is due when this returns.
    pub async fn inflict(self, cluster: &LocalCluster, victim: &str, absence: Duration) -> Result<()> {
        let rest = &self.sides.rest.to_string();
        let arguments: &[&str] = match self.dropped {
            Dropped::All => &[victim, rest],
            Dropped::Sent => &[victim, rest, "--one-way"],
            Dropped::Received => &[rest, victim, "--one-way"],
        };
        cluster.call("cut", arguments).await?;
        sleep(absence).await;
        Ok(())
    }
}

impl FromStr for Sides {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let side = |name: &str| {
            let names: Vec<_> = Side::value_variants().iter().map(Side::to_string).collect();
            Side::from_str(name.trim(), true).map_err(|_| anyhow!("{name:?} is none of {}", names.join(", ")))
        };
        let (one, rest) = text.split_once(':').context("write two sides, as in shard:redis")?;
        let sides = Self { one: side(one)?, rest: side(rest)? };
        ensure!(sides.one != sides.rest, "the two sides must differ");
        // One member of these may be idle, so that cutting it off would prove nothing.
        ensure!(!matches!(sides.one, Side::Postgres | Side::Kafka), "put {} second: it is cut off whole", sides.one);
        Ok(sides)
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_possible_value().expect("none is skipped").get_name().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_in_the_sides_is_named() {
        assert_eq!("Fanout: kafka".parse::<Sides>().unwrap(), Sides { one: Side::Fanout, rest: Side::Kafka });
        for (text, message) in [
            ("shard", "as in shard:redis"),
            ("shard:database", "\"database\" is none of gateway, "),
            ("shard:shard", "must differ"),
            ("postgres:shard", "put postgres second"),
        ] {
            let error = text.parse::<Sides>().unwrap_err().to_string();
            assert!(error.contains(message), "{text}: {error}");
        }
    }
}
