//! What two players agree on before a game, and which rating that amounts to.

use std::{fmt, str::FromStr};

use crate::{Speed, StartPosition, TimeControl};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Terms {
    pub variant: Variant,
    pub timing: Timing,
    pub mode: Mode,
    pub start: StartPosition,
    pub broadcast_delay_s: u16,
}

/// The rules by which the pieces move and a game ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Variant {
    #[default]
    Standard,
}

/// How time limits a game. Ask it the question that you mean, so that a new kind is added here alone.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Timing {
    Clock(TimeControl),
    #[default]
    Untimed,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Mode {
    #[default]
    Casual,
    Rated,
}

/// Names one of a player's ratings.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RatingKey {
    Standard(Speed),
}

impl Terms {
    /// The rating that a game on these terms could change. Without one it cannot be rated.
    pub fn rating_key(&self) -> Option<RatingKey> {
        let speed = self.timing.speed().filter(|_| self.start.is_standard())?;
        Some(self.variant.rating_key(speed))
    }

    /// The rating that stands beside the players' names. An untimed game shows the slowest speed's.
    pub fn shown_rating(&self) -> RatingKey {
        self.variant.rating_key(self.timing.speed().unwrap_or(Speed::Classical))
    }
}

impl Variant {
    pub fn rating_key(self, speed: Speed) -> RatingKey {
        match self {
            Self::Standard => RatingKey::Standard(speed),
        }
    }
}

impl Timing {
    /// What the clocks are set to, if there are any.
    pub fn control(self) -> Option<TimeControl> {
        match self {
            Self::Clock(control) => Some(control),
            Self::Untimed => None,
        }
    }

    pub fn speed(self) -> Option<Speed> {
        self.control().map(TimeControl::speed)
    }

    /// Whether time alone can end the game, so that its owner must watch it even while nobody else does.
    pub fn has_deadlines(self) -> bool {
        match self {
            Self::Clock(_) => true,
            Self::Untimed => false,
        }
    }

    /// Whether its players must stay at the board, and so stop looking for another game.
    pub fn occupies_players(self) -> bool {
        match self {
            Self::Clock(_) => true,
            Self::Untimed => false,
        }
    }
}

impl From<Option<TimeControl>> for Timing {
    fn from(control: Option<TimeControl>) -> Self {
        control.map_or(Self::Untimed, Self::Clock)
    }
}

impl RatingKey {
    pub fn all() -> impl Iterator<Item = Self> {
        Speed::ALL.into_iter().map(Self::Standard)
    }

    /// As it is stored, and as it names a leaderboard.
    pub fn name(self) -> &'static str {
        match self {
            Self::Standard(speed) => speed.name(),
        }
    }
}

impl fmt::Display for RatingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for RatingKey {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::all().find(|key| key.name() == name).ok_or("this names no rating")
    }
}
