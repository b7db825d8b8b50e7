//! Standing aside: a shard that is alive, and that a gateway cannot reach, gives its games to those that it can.

use flagfall_game::Moment;
use flagfall_store::{RunId, ShardRun};

/// A gateway repeats its complaint twice a second.
const COMPLAINT_LASTS_MS: u64 = 2_000;

/// Every shard decides alike, and at least as many stay as stand aside, so no gateway can empty the ring.
pub(crate) fn must_stand_aside(run: &RunId, roster: &[ShardRun], now: Moment) -> bool {
    let (accused, others): (Vec<_>, Vec<_>) = roster
        .iter()
        .partition(|member| member.complained_of_at.is_some_and(|at| at.0.abs_diff(now.0) < COMPLAINT_LASTS_MS));
    accused.iter().take(others.iter().filter(|member| !member.leaving).count()).any(|member| member.run == *run)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn who_stands_aside(complaints: &[Option<i64>]) -> Vec<usize> {
        let roster = Vec::from_iter(complaints.iter().zip(0..).map(|(at, number)| ShardRun {
            run: RunId::from_entropy(number),
            name: number.to_string(),
            address: String::new(),
            leaving: false,
            heartbeat_at: Moment(10_000),
            complained_of_at: at.map(Moment),
        }));
        (0..roster.len()).filter(|&index| must_stand_aside(&roster[index].run, &roster, Moment(10_000))).collect()
    }

    #[test]
    fn only_a_fresh_complaint_counts_and_half_the_ring_stays() {
        assert_eq!(who_stands_aside(&[None, Some(9_000), Some(7_000)]), [1]);
        assert_eq!(who_stands_aside(&[Some(9_000), Some(9_000), None]), [0]);
        assert_eq!(who_stands_aside(&[Some(9_000), Some(9_000)]), [0; 0]);
    }
}
