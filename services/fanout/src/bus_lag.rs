//! Telling a bus that has fallen behind for good from one that brings a burst of old news after a pause.
//!
//! A broker that can only just keep up never makes good a backlog, and spectators would stay behind for ever.

use flagfall_game::Moment;

/// News of this age is no better than asking the log.
const STALE_AFTER_MS: u32 = 1_000;
/// Stale news that keeps coming for this long will not end by itself.
const PATIENCE_MS: u32 = 2_000;
/// Fresh news does not end the lag, because only one partition may be behind. This long without stale news does.
const OVER_AFTER_MS: u32 = 1_000;

/// When stale news began to come, and when it last did.
#[derive(Debug, Default)]
pub(crate) struct BusLag(Option<(Moment, Moment)>);

impl BusLag {
    /// Notes the arrival of news from `at`, and says whether the bus should be given up.
    pub fn note(&mut self, at: Moment, now: Moment) -> bool {
        if now.ms_since(at) <= STALE_AFTER_MS {
            return false;
        }
        let began = self.0.filter(|&(_, last)| now.ms_since(last) <= OVER_AFTER_MS).map_or(now, |(began, _)| began);
        self.0 = Some((began, now));
        now.ms_since(began) >= PATIENCE_MS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When a bus is given up that brings news every 100 ms, of the age that `age_ms` gives for that time.
    fn given_up_at(age_ms: impl Fn(i64) -> u32) -> Option<i64> {
        let mut bus_lag = BusLag::default();
        (0..600).map(|step| step * 100).find(|&now| bus_lag.note(Moment(now) - age_ms(now), Moment(now)))
    }

    #[test]
    fn a_bus_is_given_up_if_it_stays_behind_even_in_part_but_not_for_bursts() {
        assert_eq!(given_up_at(|_| 1_500), Some(2_000));
        assert_eq!(given_up_at(|now| if now % 500 == 0 { 5_000 } else { 30 }), Some(2_000));
        assert_eq!(given_up_at(|now| if now % 3_000 < 1_000 { 5_000 } else { 30 }), None);
        assert_eq!(given_up_at(|_| 900), None);
    }
}
