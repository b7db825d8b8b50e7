//! What only a run on a site with cells measures.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Histogram;

/// Games whose moves are reported together.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Group {
    /// The players of the game were in different regions.
    Across,
    /// They were in one, and the game in another.
    Displaced,
    /// They and the game were in this one.
    #[serde(untagged)]
    Region(String),
}

/// Each is as in a `Second`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Moves {
    pub moves: u64,
    pub latency: Histogram,
    pub longest_stall_ms: u64,
}

/// In results, of which a game has one for each player.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Settlement {
    pub checked: u64,
    pub twice: u64,
    pub unsettled: u64,
}

impl Group {
    const FIGURES: [&str; 4] = ["moves", "p50_ms", "p95_ms", "stall_ms"];

    pub(super) fn figure_names(&self) -> [String; 4] {
        let prefix = match self {
            Self::Across => "across".to_owned(),
            Self::Displaced => "displaced".to_owned(),
            Self::Region(name) => format!("in_{}", name.replace('-', "_")),
        };
        Self::FIGURES.map(|figure| format!("{prefix}_{figure}"))
    }

    /// Regions are not known before a run, so any name will do.
    pub(super) fn could_have_figure(name: &str) -> bool {
        let is_of_a_region = name.starts_with("in_") && Self::FIGURES.iter().any(|figure| name.ends_with(figure));
        is_of_a_region || [Self::Across, Self::Displaced].iter().flat_map(Self::figure_names).any(|own| own == name)
    }
}

impl Moves {
    pub fn deliver(&mut self, latency: Duration, stall: Duration, in_time: bool) {
        self.moves += u64::from(in_time);
        self.latency.record(latency);
        self.longest_stall_ms = self.longest_stall_ms.max(stall.as_millis() as u64);
    }

    pub fn merge(&mut self, other: &Self) {
        self.moves += other.moves;
        self.latency.merge(&other.latency);
        self.longest_stall_ms = self.longest_stall_ms.max(other.longest_stall_ms);
    }

    /// In the order of their names.
    pub(super) fn figures(&self) -> [f64; 4] {
        let [p50, p95] = [50.0, 95.0].map(|percent| self.latency.percentile_ms(percent));
        [self.moves as f64, p50, p95, self.longest_stall_ms as f64]
    }
}

impl Settlement {
    pub fn plus(self, other: Self) -> Self {
        Self {
            checked: self.checked + other.checked,
            twice: self.twice + other.twice,
            unsettled: self.unsettled + other.unsettled,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::tests::part;
    use crate::results::{Requirement, Results};

    #[test]
    fn each_group_has_figures_that_survive_saving_and_can_be_required() {
        let mut results = part("1/1", &[8, 80]);
        for (group, ms) in [(Group::Region("cell-2".into()), 8), (Group::Across, 80)] {
            let time = Duration::from_millis(ms);
            results.tally.second(0).groups.entry(group).or_default().deliver(time, time, true);
        }
        let saved = Results::parse(serde_json::to_value(results).unwrap()).unwrap();
        let holds = |text: &str| text.parse::<Requirement>().unwrap().shortfall(&saved).is_none();
        assert_eq!(["in_cell_2_p95_ms<9", "across_stall_ms=80", "in_cell_3_moves=0"].map(holds), [true, true, false]);
    }

    #[test]
    fn a_run_fails_if_a_game_was_not_settled_exactly_once() {
        let mut results = part("1/1", &[8]);
        results.tally.settlement = Some(Settlement { checked: 9, twice: 2, unsettled: 1 });
        assert_eq!(results.failures(), ["settled_twice is 2", "unsettled is 1"]);
    }

    #[test]
    fn a_run_without_cells_saves_nothing_of_them() {
        let saved = serde_json::to_string(&part("1/1", &[8])).unwrap();
        assert!(["groups", "settlement", "across"].iter().all(|key| !saved.contains(key)), "{saved}");
    }
}
