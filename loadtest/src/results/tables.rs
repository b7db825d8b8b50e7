//! The tables of a report, as text in cells.

use std::collections::BTreeMap;

use super::figures::rounded;
use super::{Cost, Results, Second};
use crate::chaos::{self, Deck, Effect};

pub struct Table {
    pub title: &'static str,
    pub head: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}

impl Results {
    /// Those that have a row.
    pub fn tables(&self) -> impl Iterator<Item = Table> {
        let effects = chaos::effects(&self.faults, &self.tally.seconds);
        let tables =
            [self.processes(), self.endings(), self.steps(), each_fault(&effects), kinds(&effects), self.problems()];
        tables.into_iter().filter(|table| !table.rows.is_empty())
    }

    fn processes(&self) -> Table {
        let moves = Second::sum(&self.tally.seconds).moves;
        let (head, units): (&[_], _) = match self.tally.joins.count() {
            joins if moves == 0 => (&["Process", "Cores", "CPU µs a join", "Idle MiB", "Peak MiB"], joins),
            _ => (&["Process", "Cores", "CPU µs a move", "Idle MiB", "Peak MiB"], moves),
        };
        let row = |cost: &Cost| {
            let cores = cost.cpu_ms as f64 / 1_000.0 / self.seconds();
            let cpu_us = rounded(cost.cpu_ms as f64 * 1_000.0 / units as f64);
            let peak_kib = cost.memory_kib.iter().max().unwrap_or(&0);
            row![cost.name, format!("{cores:.2}"), cpu_us, cost.idle_memory_kib / 1_024, peak_kib / 1_024]
        };
        Table { title: "Processes", head: head.to_vec(), rows: self.costs.iter().map(row).collect() }
    }

    fn endings(&self) -> Table {
        let rows = self.tally.endings.iter().map(|(reason, count)| row![reason, count]).collect();
        Table { title: "Endings", head: vec!["Reason", "Games"], rows }
    }

    fn steps(&self) -> Table {
        let steps = self.ramp.iter();
        let rows = steps.map(|step| row![step.rate, rounded(step.p95_ms), step.miss.as_deref().unwrap_or("met")]);
        Table { title: "Steps of the ramp", head: vec!["Moves/s", "p95 ms", "Goal"], rows: rows.collect() }
    }

    fn problems(&self) -> Table {
        let rows = self.tally.problems.iter().map(|(kind, problem)| row![kind, problem.count, problem.example]);
        Table { title: "Errors", head: vec!["Error", "Times", "First"], rows: rows.collect() }
    }
}

fn each_fault(effects: &[Effect]) -> Table {
    let is_wide = is_wide(effects);
    let row = |effect: &Effect| {
        let Effect { fault, during, .. } = effect;
        let met = effect.meets_target().map_or("", |met| if met { "met" } else { "MISSED" });
        let worst_bill = during.worst_bill.as_ref().filter(|_| !effect.billed_fairly()).map_or("", |(_, ply)| ply);
        let harm = harm(during, effect.stall_ms, is_wide);
        [row![fault.kind, fault.victim, fault.at_s], harm, row![met, worst_bill]].concat()
    };
    let head = [
        &["Fault", "Process", "At s", "Stall ms", "Reconnects", "Lost", "Forked", "Billed ms"],
        wide_head(is_wide),
        &["Target", "Billed"],
    ]
    .concat();
    Table { title: "Each fault", head, rows: effects.iter().map(row).collect() }
}

fn kinds(effects: &[Effect]) -> Table {
    let is_wide = is_wide(effects);
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    effects.iter().for_each(|effect| by_kind.entry(effect.fault.kind).or_default().push(effect));
    let row = |(kind, effects): (chaos::Kind, Vec<&Effect>)| {
        let during = Second::sum(effects.iter().map(|effect| &effect.during));
        let stall_ms = effects.iter().map(|effect| effect.stall_ms).max().unwrap_or(0);
        let met = effects.iter().filter(|effect| effect.meets_target() == Some(true)).count();
        let target = kind.target().map_or_else(String::new, |target| format!("{target}: met by {met}"));
        [row![kind, effects.len()], harm(&during, stall_ms, is_wide), row![target]].concat()
    };
    let head = ["Fault", "Times", "Longest stall ms", "Reconnects", "Lost", "Forked", "Wrongly billed ms"];
    let head = [&head, wide_head(is_wide), &["Target"]].concat();
    Table { title: "The worst of each kind of fault", head, rows: by_kind.into_iter().map(row).collect() }
}

/// Faults of hosts and networks get more columns than those of processes.
fn is_wide(effects: &[Effect]) -> bool {
    effects.iter().any(|effect| effect.fault.kind.deck() != Deck::Processes)
}

fn wide_head(is_wide: bool) -> &'static [&'static str] {
    if is_wide { &["Whole stall ms", "Spectators ms"] } else { &[] }
}

fn harm(during: &Second, stall_ms: u64, is_wide: bool) -> Vec<String> {
    let mut cells =
        row![stall_ms, during.most_attempts, during.lost_moves, during.forked_games, during.wrongly_billed_ms()];
    if is_wide {
        cells.extend(row![during.longest_stall_ms, during.spectators_lag_ms()]);
    }
    cells
}
