//! How much time a game has, and the speed that this amounts to.

use std::{fmt, str::FromStr};

const BASE_MS: std::ops::RangeInclusive<u32> = 1_000..=3 * 3_600_000;
const MAX_INCREMENT_MS: u32 = 180_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimeControl {
    base_ms: u32,
    increment_ms: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum InvalidTimeControl {
    #[error("write a time control as minutes + seconds, such as \"5+3\"")]
    Form,
    #[error("the base time must be from 1 second to 3 hours")]
    Base,
    #[error("the increment must be from 0 to 180 seconds")]
    Increment,
}

impl TimeControl {
    pub fn new(base_ms: u32, increment_ms: u32) -> Result<Self, InvalidTimeControl> {
        if !BASE_MS.contains(&base_ms) {
            Err(InvalidTimeControl::Base)
        } else if increment_ms > MAX_INCREMENT_MS {
            Err(InvalidTimeControl::Increment)
        } else {
            Ok(Self { base_ms, increment_ms })
        }
    }

    pub fn base_ms(self) -> u32 {
        self.base_ms
    }

    pub fn increment_ms(self) -> u32 {
        self.increment_ms
    }

    pub fn speed(self) -> Speed {
        match self.base_ms + 40 * self.increment_ms {
            ..180_000 => Speed::Bullet,
            180_000..480_000 => Speed::Blitz,
            480_000..1_500_000 => Speed::Rapid,
            _ => Speed::Classical,
        }
    }
}

/// Reads minutes plus seconds: `5+3`, `0.5 + 0`.
impl FromStr for TimeControl {
    type Err = InvalidTimeControl;

    fn from_str(text: &str) -> Result<Self, InvalidTimeControl> {
        let ms = |number: &str, unit_ms: f64| match number.trim().parse::<f64>() {
            Ok(count) if count.is_finite() && count >= 0.0 => Ok((count * unit_ms).round() as u32),
            _ => Err(InvalidTimeControl::Form),
        };
        let (minutes, seconds) = text.split_once('+').ok_or(InvalidTimeControl::Form)?;
        Self::new(ms(minutes, 60_000.0)?, ms(seconds, 1_000.0)?)
    }
}

/// Each speed has a rating of its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Speed {
    Bullet,
    Blitz,
    Rapid,
    Classical,
}

impl Speed {
    pub const ALL: [Speed; 4] = [Speed::Bullet, Speed::Blitz, Speed::Rapid, Speed::Classical];

    pub fn name(self) -> &'static str {
        match self {
            Speed::Bullet => "bullet",
            Speed::Blitz => "blitz",
            Speed::Rapid => "rapid",
            Speed::Classical => "classical",
        }
    }

    /// How long the side to move must be away before the other may claim the game.
    pub(crate) fn claim_after_ms(self) -> u32 {
        match self {
            Speed::Bullet => 15_000,
            Speed::Blitz => 30_000,
            Speed::Rapid | Speed::Classical => 60_000,
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
