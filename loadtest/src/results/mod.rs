//! What a run measured, the figures that follow from it, and the reports that show them.

mod cells;
mod figures;
mod histogram;
pub mod html;
mod plot;
mod requirement;
mod tables;
mod tally;
pub mod text;
mod tournaments;
mod verdict;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use flagfall_formats::lines::Lines;
use serde::{Deserialize, Serialize};

pub use self::cells::{Group, Moves, Settlement};
pub use self::histogram::Histogram;
pub use self::requirement::Requirement;
pub use self::tally::{Second, Tally};
pub use self::tournaments::Tournaments;
use crate::chaos::Fault;
use crate::scenario::Scenario;
use crate::share::Share;

const FORMAT: &str = "flagfall-results";
const VERSION: u64 = 1;

/// Also the results file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Results {
    format: String,
    version: u64,
    pub scenario: Scenario,
    pub parts: Vec<Share>,
    pub tally: Tally,
    pub costs: Vec<Cost>,
    pub faults: Vec<Fault>,
    pub ramp: Vec<RampStep>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cost {
    pub name: String,
    pub role: String,
    pub cpu_ms: u64,
    /// Before any client connected.
    pub idle_memory_kib: u64,
    /// At the end of each second.
    pub memory_kib: Vec<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RampStep {
    pub rate: f64,
    pub p95_ms: f64,
    /// Why the rate was too high.
    pub miss: Option<String>,
}

impl Results {
    pub fn new(scenario: Scenario, part: Share, tally: Tally, costs: Vec<Cost>) -> Self {
        let format = FORMAT.to_owned();
        let parts = vec![part];
        Self { format, version: VERSION, scenario, parts, tally, costs, faults: Vec::new(), ramp: Vec::new() }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || Self::parse(serde_json::from_reader(Lines::open(path)?.into_reader())?);
        read().with_context(|| format!("{} is not a results file, as --results writes", path.display()))
    }

    fn parse(json: serde_json::Value) -> Result<Self> {
        ensure!(json["format"] == FORMAT, "its `format` is not {FORMAT:?}");
        ensure!(json["version"] == VERSION, "it has version {}, and only {VERSION} can be read", json["version"]);
        let results: Self = serde_json::from_value(json)?;
        ensure!(!results.parts.is_empty() && !results.tally.seconds.is_empty(), "it holds no measurement");
        Ok(results)
    }

    /// Adds another machine's part of the same run.
    pub fn merge(&mut self, other: Self) -> Result<()> {
        let shape = |run: &Self| (run.parts[0].of, run.scenario.games(), run.scenario.viewers(), run.rate());
        ensure!(shape(self) == shape(&other), "it is a part of a different run");
        if let Some(part) = other.parts.iter().find(|part| self.parts.contains(part)) {
            bail!("part {part} is there twice");
        }
        self.parts.extend(other.parts);
        self.tally.merge(other.tally);
        // Parts that ran on the server's machine have each metered the same processes.
        let known: Vec<_> = self.costs.iter().map(|cost| cost.name.clone()).collect();
        self.costs.extend(other.costs.into_iter().filter(|cost| !known.contains(&cost.name)));
        Ok(())
    }

    pub fn seconds(&self) -> f64 {
        self.tally.seconds.len() as f64
    }

    /// The moves a second that were asked of the whole run.
    pub fn rate(&self) -> Option<f64> {
        self.scenario.players.as_ref()?.rate
    }

    /// The memory of the processes with these roles, at the end of each second.
    fn memory_kib(&self, roles: &[&str]) -> Vec<u64> {
        let at = |second| self.costs_of(roles).filter_map(|cost| cost.memory_kib.get(second)).sum();
        (0..self.tally.seconds.len()).map(at).collect()
    }

    fn costs_of(&self, roles: &[&str]) -> impl Iterator<Item = &Cost> {
        self.costs.iter().filter(|cost| roles.contains(&cost.role.as_str()))
    }
}

impl Cost {
    pub const LOAD_ROLE: &str = "load";
    /// A server given by its pid.
    pub const STANDALONE_ROLE: &str = "standalone";
    const FLAGFALL_ROLES: &[&str] = &["gateway", "shard", "matchmaker", "fanout", Self::STANDALONE_ROLE];
    const STORE_ROLES: &[&str] = &["postgres", "redis"];
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::scenario::Players;

    /// One second, with one move for each latency.
    pub fn part(part: &str, latencies_ms: &[u64]) -> Results {
        let mut tally = Tally::default();
        for latency in latencies_ms.iter().map(|&ms| Duration::from_millis(ms)) {
            tally.second(0).deliver(latency, latency, Duration::ZERO, true);
        }
        let scenario = Scenario { players: Some(Players::default()), ..Scenario::default() };
        Results::new(scenario, part.parse().unwrap(), tally, Vec::new())
    }

    #[test]
    fn parts_add_up_to_one_run_but_only_once() {
        let saved = Results::parse(serde_json::to_value(part("2/2", &[64])).unwrap()).unwrap();
        let mut whole = part("1/2", &[8, 8, 8]);
        whole.merge(saved.clone()).unwrap();
        assert_eq!(["moves", "p50_ms", "p99_ms"].map(|name| whole.figure(name).unwrap()), [4.0, 8.0, 64.0]);
        assert_eq!(whole.merge(saved).unwrap_err().to_string(), "part 2/2 is there twice");
        assert!(whole.merge(part("3/3", &[1])).is_err());
    }

    #[test]
    fn a_file_of_another_version_is_refused() {
        let newer = serde_json::to_value(Results { version: 2, ..part("1/1", &[1]) }).unwrap();
        assert!(Results::parse(newer).unwrap_err().to_string().contains("version 2"));
    }
}
