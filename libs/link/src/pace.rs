//! When to send a batch: at once when little is going on, and after a short wait to fill when much is.

use std::time::Duration;

use tokio::time::Instant;

/// The load at which waiting starts to pay.
const BUSY_ITEMS_PER_S: f32 = 500.0;
/// No wait is stretched beyond this, which is far from a stall.
const MOST_STRETCHED: Duration = Duration::from_millis(28);
const WINDOW: Duration = Duration::from_millis(50);

#[derive(Debug)]
pub struct Pace {
    usual_wait: Duration,
    wait: Duration,
    last_sent: Instant,
    window_began: Instant,
    items_in_window: usize,
    is_busy: bool,
}

impl Pace {
    pub fn new(wait: Duration) -> Self {
        let now = Instant::now();
        Self { usual_wait: wait, wait, last_sent: now, window_began: now, items_in_window: 0, is_busy: false }
    }

    /// The site's moves are divided into this many streams, and each pays for its own batches. Waiting as many times
    /// longer would make them cost what one stream does. The root of that splits the loss between CPU and latency.
    pub fn divide(&mut self, streams: f32) {
        let stretched = self.usual_wait.mul_f32(streams.clamp(1.0, 4.0).sqrt());
        self.wait = stretched.min(MOST_STRETCHED).max(self.usual_wait);
    }

    /// When the next batch may go.
    pub fn next(&self) -> Instant {
        if self.is_busy { self.last_sent + self.wait } else { self.last_sent }
    }

    pub fn sent(&mut self, items: usize, now: Instant) {
        self.last_sent = now;
        self.items_in_window += items;
        let window = now - self.window_began;
        if window >= WINDOW {
            self.is_busy = self.items_in_window as f32 / window.as_secs_f32() >= BUSY_ITEMS_PER_S;
            (self.window_began, self.items_in_window) = (now, 0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_busy_stream_waits_and_one_of_several_waits_longer() {
        let wait_ms = |usual_ms, streams, items| {
            let mut pace = Pace::new(Duration::from_millis(usual_ms));
            pace.divide(streams);
            let now = Instant::now() + Duration::from_secs(1);
            pace.sent(items, now);
            (pace.next() - now).as_secs_f32().mul_add(1e3, 0.5) as u32
        };
        let cases =
            [(15, 4.0, 10), (15, 1.0, 9_000), (15, 2.0, 9_000), (15, 9.0, 9_000), (4, 9.0, 9_000), (50, 4.0, 9_000)];
        assert_eq!(cases.map(|(usual_ms, streams, items)| wait_ms(usual_ms, streams, items)), [0, 15, 21, 28, 8, 50]);
    }
}
