//! What all parts of one run share: its dice, its time, its trace and its verdict.

use std::{fmt::Display, ops::Range, time::Duration};

use parking_lot::Mutex;
use rand::{Rng, SeedableRng, distr::uniform::SampleUniform, rngs::SmallRng};
use tokio::time::{Instant, sleep};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Promise {
    OneTimeline,
    NothingSeenIsLost,
    FairFlag,
    GamesGoOn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Sabotage {
    /// The database takes appends from shards that have been deposed
    NoFence,
    /// Shards hear that an append is committed before it is
    EarlyRelease,
    /// Shards give no outage back
    NoCredit,
    /// A commit whose wait for the standby was cut short passes for a confirmed one
    NoConfirmation,
    /// A tail is closed without saving what it has of games that are not loaded
    NoLeftovers,
}

#[derive(Debug, Default)]
pub struct Report {
    pub broken: Vec<(Promise, String)>,
    pub trace: Vec<String>,
    pub faults: u64,
    pub moves: u64,
    pub most_overbilled_ms: u32,
}

pub struct World {
    pub sabotage: Option<Sabotage>,
    pub report: Mutex<Report>,
    /// No fault begins after this.
    storm: Duration,
    is_traced: bool,
    began: Instant,
    dice: Mutex<SmallRng>,
}

/// When one part of the cluster fails. Each part has its own rate in each run, so that some runs are hard on the
/// database, others on the shards, and others on both.
pub struct Misfortune<'a> {
    world: &'a World,
    most_apart_ms: u64,
}

impl World {
    pub fn new(seed: u64, storm: Duration, sabotage: Option<Sabotage>, is_traced: bool) -> Self {
        let dice = Mutex::new(SmallRng::seed_from_u64(seed));
        Self { sabotage, storm, report: Mutex::default(), is_traced, began: Instant::now(), dice }
    }

    pub fn roll<T: SampleUniform + PartialOrd>(&self, range: Range<T>) -> T {
        self.dice.lock().random_range(range)
    }

    pub fn one_in(&self, times: u32) -> bool {
        self.roll(0..times) == 0
    }

    pub fn roll_ms(&self, range: Range<u64>) -> Duration {
        Duration::from_millis(self.roll(range))
    }

    /// How long a fault lasts: from just over what a shard takes for a stall, to well over a takeover.
    pub fn roll_spell(&self) -> Duration {
        self.roll_ms(if self.one_in(2) { 130..900 } else { 900..4_000 })
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    pub fn misfortune(&self) -> Misfortune<'_> {
        Misfortune { world: self, most_apart_ms: 2_000 << self.roll(0..6) }
    }

    pub fn note(&self, line: impl Display) {
        if self.is_traced {
            let line = format!("{:>6} {line}", self.elapsed().as_millis());
            self.report.lock().trace.push(line);
        }
    }

    pub fn fault(&self, what: impl Display) {
        self.report.lock().faults += 1;
        self.note(format_args!("FAULT {what}"));
    }

    pub fn broke(&self, promise: Promise, how: impl Display) {
        self.note(format_args!("BROKEN {promise:?}: {how}"));
        self.report.lock().broken.push((promise, how.to_string()));
    }
}

impl Misfortune<'_> {
    /// Returns when the next fault is due, and never once the storm is over.
    pub async fn strikes(&self) {
        sleep(self.world.roll_ms(0..self.most_apart_ms)).await;
        if self.world.elapsed() >= self.world.storm {
            std::future::pending().await
        }
    }
}
