//! The clock: arithmetic on events. Nothing ticks.

use shakmaty::{ByColor, Color};

use crate::Moment;

/// How long a clock waits for its player after an outage.
const OUTAGE_HOLD_MS: u32 = 15_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Clock {
    /// As of `since`.
    pub left_ms: ByColor<u32>,
    pub since: Moment,
    pub reach: ByColor<Reach>,
    pub credited_ms: ByColor<u32>,
}

/// Whether the game has reached a player. Their clock is held until it has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    NotYet,
    Reached,
    Lost { until: Moment },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ClockReading {
    pub left_ms: ByColor<u32>,
    /// `None` while the clock is held, and after the end.
    pub running: Option<Color>,
}

impl Clock {
    pub fn new(base_ms: u32, at: Moment) -> Self {
        Self {
            left_ms: ByColor::new_with(|_| base_ms),
            since: at,
            reach: ByColor::new_with(|_| Reach::NotYet),
            credited_ms: ByColor::default(),
        }
    }

    pub fn set(&mut self, color: Color, left_ms: u32, at: Moment) {
        self.left_ms[color] = left_ms;
        self.since = at;
    }

    pub fn hold(&mut self, color: Color, at: Moment) {
        if self.reach[color] != Reach::NotYet {
            self.reach[color] = Reach::Lost { until: at + OUTAGE_HOLD_MS };
        }
    }

    pub fn read(&self, running: Option<Color>, now: Moment) -> ClockReading {
        let mut left_ms = self.left_ms;
        if let Some(color) = running {
            left_ms[color] = left_ms[color].saturating_sub(now.ms_since(self.since));
        }
        ClockReading { left_ms, running }
    }
}
