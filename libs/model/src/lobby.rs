//! Ways into a game: challenges, and entries in the queue.

use flagfall_game::{Color, DeviceId, GameId, Moment, Terms};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Person;

/// An offer of a game, to one player or to whoever has the link.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Challenge {
    pub id: GameId,
    pub challenger: Person,
    pub challenger_device: DeviceId,
    pub challenger_rating: i32,
    pub is_provisional: bool,
    pub opponent: Option<Person>,
    /// Whether the lobby shows it while it is open.
    pub is_public: bool,
    pub range: RatingRange,
    pub terms: Terms,
    pub color_choice: ColorChoice,
    /// Drawn at once if the choice is random.
    pub challenger_color: Color,
    pub status: ChallengeStatus,
    pub expires_at: Moment,
    /// An offer of a rematch can be seen as a challenge. It is not stored as one.
    pub rematch_of: Option<GameId>,
}

/// What a search asks of its game, beyond the terms.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Wish {
    /// Of the opponent's rating.
    pub range: RatingRange,
    pub color: Option<Color>,
}

/// Whose rating may accept a challenge. The bounds are inside it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct RatingRange {
    pub min: Option<i32>,
    pub max: Option<i32>,
}

impl RatingRange {
    pub fn admits(self, rating: i32) -> bool {
        self.min.is_none_or(|min| min <= rating) && self.max.is_none_or(|max| rating <= max)
    }
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ColorChoice {
    White,
    Black,
    Random,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ChallengeStatus {
    Open,
    Accepted,
    Declined,
    Cancelled,
    Expired,
}

impl From<Option<Color>> for ColorChoice {
    fn from(color: Option<Color>) -> Self {
        color.map_or(Self::Random, |color| color.fold_wb(Self::White, Self::Black))
    }
}

impl ColorChoice {
    pub fn color(self) -> Option<Color> {
        (self != Self::Random).then(|| Color::from_white(self == Self::White))
    }
}

/// Why a challenge was declined. A bot's matchmaking learns from it what not to offer again.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum DeclineReason {
    #[default]
    Generic,
    Later,
    TooFast,
    TooSlow,
    TimeControl,
    Rated,
    Casual,
    Standard,
    Variant,
    NoBot,
    OnlyBot,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, strum::IntoStaticStr, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EntryStatus {
    Waiting,
    Matched,
    Cancelled,
    Expired,
}
