//! Short spells in which this shard, or a gateway, could not take a move.
//!
//! Crediting every game at once would turn a hiccup under load into a storm of writes. So a stall is only noted, and
//! each game is credited when it is next touched, which is before any of its alarms can ring.

use std::collections::VecDeque;

use flagfall_api::SYNC_EVERY_MS;
use flagfall_game::{Cause, DEFERRED_DELAY_MS, GatewayId, Moment, UNLOGGED_DELAY_MS};

/// A longer pause than this is a stall.
pub(crate) const STALL_MS: u32 = 120;
/// Every running clock is touched once in this time, so an older stall has been credited.
const OWED_FOR_MS: u32 = SYNC_EVERY_MS + 1_000;
const KEPT_FOR_MS: u32 = 60_000;

#[derive(Debug, Clone, Copy)]
struct Stall {
    from: Moment,
    to: Moment,
    /// `None` if it was the shard's own.
    gateway: Option<GatewayId>,
}

#[derive(Debug, Default)]
pub(crate) struct Stalls {
    /// In the order in which they ended.
    noted: VecDeque<Stall>,
    /// The longest delay by a commit that a running clock may not have logged yet, and until when.
    deferred: (u32, Moment),
}

impl Stalls {
    /// `to` is the present.
    pub fn note(&mut self, mut from: Moment, to: Moment, gateway: Option<GatewayId>) {
        if let Some(index) = self.noted.iter().rposition(|stall| stall.gateway == gateway && stall.to >= from) {
            from = from.min(self.noted.remove(index).expect("it was found").from);
        }
        self.noted.push_back(Stall { from, to, gateway });
        while self.noted.pop_front_if(|stall| stall.to + KEPT_FOR_MS < to).is_some() {}
    }

    pub fn note_commit(&mut self, took_ms: u32, now: Moment) {
        if took_ms > UNLOGGED_DELAY_MS {
            self.deferred = (took_ms.min(DEFERRED_DELAY_MS).max(self.deferred_ms(now)), now + OWED_FOR_MS);
        }
    }

    fn deferred_ms(&self, now: Moment) -> u32 {
        let (delay_ms, until) = self.deferred;
        if now <= until { delay_ms } else { 0 }
    }

    /// What a clock that has been billed since then is owed, if its player is connected through this gateway.
    pub fn owed(&self, since: Moment, gateway: Option<GatewayId>) -> (u32, Cause) {
        let own_ms = self.covered_ms(since, |stall| stall.gateway.is_none());
        let all_ms = self.covered_ms(since, |stall| stall.gateway.is_none() || stall.gateway == gateway);
        (all_ms, if 2 * own_ms >= all_ms { Cause::Stall } else { Cause::Gateway })
    }

    /// The most that any clock is still owed. A successor must give it back if this shard dies.
    pub fn most_owed_ms(&self, now: Moment) -> u32 {
        let oldest = self.noted.iter().filter(|stall| stall.to + OWED_FOR_MS >= now).map(|stall| stall.from).min();
        oldest.map_or(0, |since| self.covered_ms(since, |_| true)) + self.deferred_ms(now)
    }

    /// The length of the union of some stalls, from `since` on.
    fn covered_ms(&self, since: Moment, counts: impl Fn(&Stall) -> bool) -> u32 {
        let mut total_ms = 0;
        let mut counted_from = Moment(i64::MAX);
        for stall in self.noted.iter().rev().take_while(|stall| stall.to > since).filter(|stall| counts(stall)) {
            let from = stall.from.max(since);
            total_ms += stall.to.min(counted_from).ms_since(from);
            counted_from = counted_from.min(from);
        }
        total_ms
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_owed_the_union_of_its_shards_and_its_own_gateways_stalls_in_its_turn() {
        let mut stalls = Stalls::default();
        for (from, to, gateway) in [(100, 300, None), (200, 900, Some(1)), (0, 950, Some(2)), (1_000, 1_200, None)] {
            stalls.note(Moment(from), Moment(to), gateway);
        }
        assert_eq!(stalls.owed(Moment(0), None), (400, Cause::Stall));
        assert_eq!(stalls.owed(Moment(0), Some(1)), (1_000, Cause::Gateway));
        assert_eq!(stalls.owed(Moment(1_100), Some(1)), (100, Cause::Stall));
        assert_eq!(stalls.most_owed_ms(Moment(1_200)), 1_150);
        assert_eq!(stalls.most_owed_ms(Moment(20_000)), 0);
    }

    #[test]
    fn a_successor_owes_a_slow_commit_until_every_long_think_has_logged_it() {
        let mut stalls = Stalls::default();
        for (took_ms, at) in [(400, 1_000), (200, 2_000), (100, 3_000)] {
            stalls.note_commit(took_ms, Moment(at));
        }
        assert_eq!([3_000, 13_000, 13_001].map(|at| stalls.most_owed_ms(Moment(at))), [400, 400, 0]);
        assert_eq!(stalls.owed(Moment(0), None).0, 0);
    }
}
