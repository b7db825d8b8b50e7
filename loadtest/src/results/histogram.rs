//! A sparse histogram. A run keeps several for every second, and sends, stores and adds them up as they are.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Values are rounded up to this many bits, so a percentile is never too low, and under 1.6% too high.
const SIGNIFICANT_BITS: u32 = 7;

/// Counts by value. Times are in microseconds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Histogram(BTreeMap<u64, u64>);

impl Histogram {
    pub fn record(&mut self, time: Duration) {
        self.record_value(time.as_micros() as u64);
    }

    pub fn record_value(&mut self, value: u64) {
        let step = 1 << (u64::BITS - value.leading_zeros()).saturating_sub(SIGNIFICANT_BITS);
        *self.0.entry(value.next_multiple_of(step)).or_default() += 1;
    }

    pub fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&value, count)| *self.0.entry(value).or_default() += count);
    }

    pub fn count(&self) -> u64 {
        self.0.values().sum()
    }

    /// Zero if nothing was recorded.
    pub fn percentile(&self, percent: f64) -> f64 {
        let rank = (self.count() as f64 * percent / 100.0).ceil() as u64;
        let mut at_or_below = 0;
        let reaches_rank = |&(_, count): &(&u64, &u64)| {
            at_or_below += count;
            at_or_below >= rank
        };
        self.0.iter().find(reaches_rank).map_or(0.0, |(&value, _)| value as f64)
    }

    pub fn percentile_ms(&self, percent: f64) -> f64 {
        self.percentile(percent) / 1_000.0
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn merged_percentiles_are_those_of_all_values(mut values in prop::collection::vec(0..100_000_000u64, 100)) {
            let mut halves = [Histogram::default(), Histogram::default()];
            values.iter().enumerate().for_each(|(index, &value)| halves[index % 2].record_value(value));
            let [mut whole, half] = halves;
            whole.merge(&serde_json::from_str(&serde_json::to_string(&half).unwrap()).unwrap());
            values.sort_unstable();
            for percent in [1, 50, 95, 100] {
                let exact = values[percent - 1] as f64;
                prop_assert!((exact..=exact * 1.016).contains(&whole.percentile(percent as f64)));
            }
        }
    }
}
