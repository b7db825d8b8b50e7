//! When to send a batch: at once when little is going on, and after a short wait to fill when much is.

use std::time::Duration;

use tokio::time::Instant;

/// The load at which waiting starts to pay.
const BUSY_ITEMS_PER_S: f32 = 500.0;
const WINDOW: Duration = Duration::from_millis(50);

#[derive(Debug)]
pub struct Pace {
    wait: Duration,
    last_sent: Instant,
    window_began: Instant,
    items_in_window: usize,
    is_busy: bool,
}

impl Pace {
    pub fn new(wait: Duration) -> Self {
        let now = Instant::now();
        Self { wait, last_sent: now, window_began: now, items_in_window: 0, is_busy: false }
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
