//! `ramp`: doubles the rate until the goal is missed, then closes in on the highest rate that meets it.

use anyhow::{Result, ensure};
use clap::Args;

use super::conditions::{Conditions, stop_on_interrupt};
use crate::results::RampStep;
use crate::scenario::{Players, Scenario};

const USUAL_GOAL: &str = "p95_ms < 150";
const USUAL_STEP_SECONDS: u32 = 10;
/// The search ends when the lowest miss is within this factor of the highest pass.
const PRECISION: f64 = 1.1;

#[derive(Args)]
#[command(mut_arg("rate", |rate| rate.help("The first rate to try [default: a move a second in each game]")))]
pub struct Ramp {
    #[command(flatten)]
    players: Players,
    /// The highest rate to try
    #[arg(long, default_value_t = 100_000.0)]
    max_rate: f64,
    #[command(flatten)]
    conditions: Conditions,
}

impl Ramp {
    /// Reports on the highest rate that passed, or else on the run that ended the search.
    pub async fn execute(self) -> Result<bool> {
        let base = Scenario { seconds: Some(USUAL_STEP_SECONDS), ..Scenario::default() };
        let mut base = self.conditions.adjust(base);
        if base.require.is_empty() {
            base.require.push(USUAL_GOAL.into());
        }
        let mut rate = self.players.rate.unwrap_or(self.players.games as f64);
        let max_rate = self.max_rate.min(self.players.highest_rate());
        ensure!(rate <= max_rate, "the first rate, {rate}, is above the highest, {max_rate}");
        let stop = stop_on_interrupt()?;
        let mut steps = Vec::new();
        let mut best = None;
        let mut results = loop {
            eprintln!("Trying {rate} moves/s");
            let players = Some(Players { rate: Some(rate), ..self.players.clone() });
            let results = self.conditions.measure(Scenario { players, ..base.clone() }, &stop).await?;
            let blame = if results.kept_schedule() { "" } else { " (the tool itself fell behind)" };
            let miss = results.failures().into_iter().chain(results.rate_shortfall()).next().map(|miss| miss + blame);
            let passed = miss.is_none();
            let broke_a_promise = !results.broken_promises().is_empty();
            steps.push(RampStep { rate, p95_ms: results.figure("p95_ms").unwrap_or_default(), miss });
            let shown = best.filter(|_| !passed && !broke_a_promise).unwrap_or(results);
            match next_rate(&steps, max_rate) {
                Some(next) if !broke_a_promise && !stop.is_cancelled() => (rate, best) = (next, Some(shown)),
                _ => break shown,
            }
        };
        results.ramp = steps;
        results.scenario.require.push("highest_rate > 0".into());
        self.conditions.conclude(&results).await
    }
}

fn next_rate(steps: &[RampStep], max_rate: f64) -> Option<f64> {
    let rates = |passed| steps.iter().filter(move |step| step.miss.is_none() == passed).map(|step| step.rate);
    let passed = rates(true).reduce(f64::max)?;
    let next = match rates(false).reduce(f64::min) {
        None => max_rate.min(2.0 * passed),
        Some(missed) if missed > passed * PRECISION => passed.midpoint(missed).floor(),
        Some(_) => return None,
    };
    (next > passed).then_some(next)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rates_tried(capacity: f64, max_rate: f64) -> Vec<f64> {
        let mut steps = Vec::new();
        let mut next = Some(1_000.0);
        while let Some(rate) = next {
            steps.push(RampStep { rate, p95_ms: 0.0, miss: (rate > capacity).then(String::new) });
            next = next_rate(&steps, max_rate);
        }
        steps.iter().map(|step| step.rate).collect()
    }

    #[test]
    fn the_ramp_closes_in_on_the_capacity_and_stays_within_its_bounds() {
        assert_eq!(rates_tried(2_600.0, 1e5), [1_000.0, 2_000.0, 4_000.0, 3_000.0, 2_500.0, 2_750.0]);
        assert_eq!(rates_tried(1e9, 3_000.0), [1_000.0, 2_000.0, 3_000.0]);
        assert_eq!(rates_tried(10.0, 1e5), [1_000.0]);
    }
}
