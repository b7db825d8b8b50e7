//! How often one side may have its whole game written out or replayed. That is done on the thread that serves every
//! move, and costs as much as the log is long. Only a flood in a very long game meets the limit.

use flagfall_api::{ApiError, Code};
use flagfall_game::{Moment, Seq};

const EVENTS_A_MS: u32 = 50;
const BURST_MS: u32 = 2_000;

#[derive(Default)]
pub(crate) struct Allowance {
    /// When all that has been spent will have been earned again.
    even_at: Moment,
}

impl Allowance {
    pub fn spend(&mut self, events: Seq, now: Moment) -> Result<(), ApiError> {
        if self.even_at > now + BURST_MS {
            return Err(Code::RateLimited.because("Too many reads of this long game. Wait a little, then try again."));
        }
        self.even_at = self.even_at.max(now) + events / EVENTS_A_MS;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_of_reads_is_refused_only_in_a_long_game_and_only_for_a_while() {
        let reads = |events| {
            let mut allowance = Allowance::default();
            let count = (0..1_000).take_while(|_| allowance.spend(events, Moment(0)).is_ok()).count();
            (count, allowance.spend(events, Moment(BURST_MS.into())).is_ok())
        };
        assert_eq!([reads(100), reads(10_000)], [(1_000, true), (11, true)]);
    }
}
