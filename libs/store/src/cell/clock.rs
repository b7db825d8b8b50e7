//! The database's clock, as one process can know it.
//!
//! Between readings it runs on monotonic time, so a host whose own clock is wrong or is being set bills no one.

use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering::Relaxed},
};

use flagfall_game::Moment;
use tokio::time::Instant;

use super::interface::CellStore;
use crate::sql::Result;

/// A difference beyond this is no drift: the database's clock was set, or this machine slept.
const JUMP_MS: i64 = 1_000;

#[derive(Debug, Clone)]
pub struct Clock {
    origin: Instant,
    origin_ms: Arc<AtomicI64>,
}

#[derive(Debug, Clone, Copy, thiserror::Error)]
#[error("the database's clock has jumped by {by_ms} ms")]
pub struct ClockJumped {
    pub by_ms: i64,
}

impl Clock {
    /// Takes the best of a few readings. The result is never ahead of the database.
    pub async fn start(cell: &dyn CellStore) -> Result<Self> {
        let origin = Instant::now();
        let mut origin_ms = i64::MIN;
        for _ in 0..3 {
            origin_ms = origin_ms.max(cell.now().await?.0 - origin.elapsed().as_millis() as i64);
        }
        Ok(Self { origin, origin_ms: Arc::new(origin_ms.into()) })
    }

    pub fn now(&self) -> Moment {
        self.at(Instant::now())
    }

    fn at(&self, instant: Instant) -> Moment {
        Moment(self.origin_ms.load(Relaxed) + instant.saturating_duration_since(self.origin).as_millis() as i64)
    }

    /// Corrects drift by a reading that was asked for at `asked` and has just arrived. After a jump the clock is left
    /// as it was, for the caller to decide what that means.
    pub fn observe(&self, asked: Instant, reading: Moment) -> Result<(), ClockJumped> {
        let by_ms = reading.0 - reading.0.clamp(self.at(asked).0, self.now().0);
        if by_ms.abs() > JUMP_MS {
            return Err(ClockJumped { by_ms });
        }
        self.origin_ms.fetch_add(by_ms.clamp(-2, 2), Relaxed);
        Ok(())
    }

    pub fn follow(&self, jump: ClockJumped) {
        self.origin_ms.fetch_add(jump.by_ms, Relaxed);
    }
}
