//! How long batches are on their way, judged without two clocks that agree.

use flagfall_game::Moment;

#[derive(Debug, Default)]
pub struct Transit {
    /// The least difference between our clock and the sender's that a batch has shown, and when that was.
    quickest: Option<(i64, Moment)>,
}

impl Transit {
    /// The quickest batch's time on its way, plus the difference of the clocks. In the sum of both ends' figures that
    /// difference cancels out.
    pub fn least_ms(&self) -> Option<i64> {
        self.quickest.map(|(least, _)| least)
    }

    /// How much longer than the quickest batch this one took.
    pub fn delay_ms(&mut self, sent_ms: u64, now: Moment) -> u32 {
        let difference = now.0.saturating_sub_unsigned(sent_ms);
        // The two clocks may drift apart by a millisecond each second.
        match self.quickest.map(|(least, at)| difference - least - i64::from(now.ms_since(at) / 1_000)) {
            Some(delay_ms @ 1..) => delay_ms as u32,
            _ => {
                self.quickest = Some((difference, now));
                0
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_is_late_by_what_it_took_beyond_the_quickest_and_drift_is_not_lateness() {
        let mut transit = Transit::default();
        let sent_and_heard = [(9_000, 30), (9_100, 110), (9_200, 460), (9_500, 510), (69_500, 60_560)];
        assert_eq!(sent_and_heard.map(|(sent_ms, at)| transit.delay_ms(sent_ms, Moment(at))), [0, 0, 250, 0, 0]);
    }
}
