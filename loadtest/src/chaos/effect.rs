//! What each fault cost the players, against what it may.

use std::fmt;

use super::Fault;
use crate::results::{Group, Moves, Second};

const MOST_WRONGLY_BILLED_MS: u64 = 100;

/// Besides this, nothing may be lost, forked or wrongly billed.
#[derive(Clone, Copy)]
pub enum Target {
    StallUnder {
        ms: u64,
    },
    /// Counted from when the victim is back, or replaced.
    ResumesWithin {
        ms: u64,
        of: &'static str,
    },
    OnlySpectatorsWait {
        stall_ms: u64,
        lag_ms: u64,
    },
    /// Players lose their sockets, and the first attempt of each succeeds.
    OneReconnect,
    /// For the games of the regions whose database was not hit.
    OtherCellsStallUnder {
        ms: u64,
    },
    /// The games across the cut wait for as long as it lasts.
    AnyStall,
}

pub struct Effect<'a> {
    pub fault: &'a Fault,
    pub during: Second,
    /// Counted as the fault's target counts it.
    pub stall_ms: u64,
}

pub fn effects<'a>(faults: &'a [Fault], seconds: &[Second]) -> Vec<Effect<'a>> {
    let ends = faults.iter().skip(1).map(|next| next.at_s as usize).chain([seconds.len()]);
    let effect = |(fault, end): (&'a Fault, usize)| {
        let during = Second::sum(seconds.iter().take(end).skip(fault.at_s as usize));
        let stall_ms = match fault.kind.target() {
            Some(Target::ResumesWithin { .. }) => during.outage_end_ms.saturating_sub(fault.back_at_ms),
            Some(Target::OtherCellsStallUnder { .. }) => in_other_regions(fault, &during).longest_stall_ms,
            _ => during.longest_stall_ms,
        };
        Effect { fault, during, stall_ms }
    };
    faults.iter().zip(ends).map(effect).collect()
}

fn in_other_regions(fault: &Fault, during: &Second) -> Moves {
    let is_other = |group: &Group| matches!(group, Group::Region(name) if Some(name) != fault.region.as_ref());
    let mut sum = Moves::default();
    during.groups.iter().filter(|(group, _)| is_other(group)).for_each(|(_, moves)| sum.merge(moves));
    sum
}

impl Effect<'_> {
    /// Nothing, for a kind of fault that has no target.
    pub fn meets_target(&self) -> Option<bool> {
        let in_time = match self.fault.kind.target()? {
            Target::StallUnder { ms } | Target::ResumesWithin { ms, .. } => self.stall_ms < ms,
            Target::OnlySpectatorsWait { stall_ms, lag_ms } => {
                self.stall_ms < stall_ms && self.during.spectators_lag_ms() < lag_ms
            }
            Target::OneReconnect => self.during.most_attempts == 1,
            Target::OtherCellsStallUnder { ms } => {
                self.stall_ms < ms && in_other_regions(self.fault, &self.during).moves > 0
            }
            Target::AnyStall => true,
        };
        let Second { moves, lost_moves, forked_games, errors, .. } = self.during;
        Some(in_time && self.billed_fairly() && moves > 0 && lost_moves + forked_games + errors == 0)
    }

    pub fn billed_fairly(&self) -> bool {
        self.during.wrongly_billed_ms() < MOST_WRONGLY_BILLED_MS
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::StallUnder { ms } => write!(f, "under {ms} ms"),
            Self::ResumesWithin { ms, of } => write!(f, "under {ms} ms after {of}"),
            Self::OnlySpectatorsWait { stall_ms, lag_ms } => {
                write!(f, "under {stall_ms} ms, and spectators under {lag_ms} ms")
            }
            Self::OneReconnect => write!(f, "one reconnect"),
            Self::OtherCellsStallUnder { ms } => write!(f, "under {ms} ms in the other cells"),
            Self::AnyStall => write!(f, "any stall"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chaos::Kind;

    #[test]
    fn each_fault_answers_for_the_seconds_until_the_next() {
        let fault = |kind, at_s| Fault { kind, victim: String::new(), at_s, back_at_ms: 5_000, region: None };
        let faults = [fault(Kind::RedisKilled, 1), fault(Kind::PostgresKilled, 3), fault(Kind::GatewayKilled, 7)];
        let mut seconds = vec![Second { moves: 1, ..Second::default() }; 9];
        seconds[0].lost_moves = 1;
        seconds[2].longest_stall_ms = 200;
        (seconds[6].longest_stall_ms, seconds[6].outage_end_ms) = (3_400, 6_400);
        (seconds[8].most_attempts, seconds[8].worst_bill) = (1, Some((100, String::new())));
        let judged: Vec<_> =
            effects(&faults, &seconds).iter().map(|each| (each.stall_ms, each.meets_target())).collect();
        assert_eq!(judged, [(200, Some(false)), (1_400, Some(true)), (0, Some(false))]);
    }

    #[test]
    fn a_killed_database_answers_for_the_games_of_the_other_regions() {
        let region = Some("cell-1".to_owned());
        let faults = [Fault { kind: Kind::DirectoryKilled, victim: String::new(), at_s: 0, back_at_ms: 0, region }];
        let met = |in_cell_2: Option<u64>| {
            let stalled = |longest_stall_ms| Moves { moves: 1, longest_stall_ms, ..Moves::default() };
            let hit = [Group::Region("cell-1".into()), Group::Across, Group::Displaced].map(|it| (it, stalled(7_000)));
            let other = in_cell_2.map(|ms| (Group::Region("cell-2".into()), stalled(ms)));
            let second = Second { moves: 1, groups: hit.into_iter().chain(other).collect(), ..Second::default() };
            effects(&faults, &[second])[0].meets_target()
        };
        assert_eq!([Some(40), Some(200), None].map(met), [Some(true), Some(false), Some(false)]);
    }

    #[test]
    fn kafkas_leader_may_hold_up_spectators_but_not_for_long() {
        let faults =
            [Fault { kind: Kind::KafkaLeaderKilled, victim: String::new(), at_s: 0, back_at_ms: 0, region: None }];
        let met = |lag_ms: u64| {
            let mut second = Second { moves: 1, ..Second::default() };
            second.views.record_value(lag_ms * 1_000);
            effects(&faults, &[second])[0].meets_target()
        };
        assert_eq!([2_500, 3_500].map(met), [Some(true), Some(false)]);
    }
}
