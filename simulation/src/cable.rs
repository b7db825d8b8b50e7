//! A way through the network that can be cut. Nothing is refused meanwhile: it all waits.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::{Instant, sleep_until};

#[derive(Default)]
pub struct Cable {
    cut_until: Mutex<Option<Instant>>,
}

impl Cable {
    pub fn cut(&self, spell: Duration) {
        *self.cut_until.lock() = Some(Instant::now() + spell);
    }

    pub async fn whole(&self) {
        let mended_at = || self.cut_until.lock().filter(|&until| until > Instant::now());
        while let Some(until) = mended_at() {
            sleep_until(until).await;
        }
    }
}
