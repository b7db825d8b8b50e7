//! Challenges, and the lines of a player's event stream.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Named, OwnGame, Terms};
use crate::{Color, ColorChoice, TimeControl};

#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
#[schema(as = LichessEvent)]
pub enum Event {
    Challenge { challenge: Box<Challenge> },
    ChallengeCanceled { challenge: Box<Challenge> },
    ChallengeDeclined { challenge: Box<Challenge> },
    GameStart { game: Box<OwnGame> },
    GameFinish { game: Box<OwnGame> },
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessChallenge)]
pub struct Challenge {
    /// Becomes the game's id.
    pub id: String,
    pub url: String,
    /// `created`, `accepted`, `declined` or `canceled`.
    pub status: &'static str,
    pub challenger: Named,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dest_user: Option<Named>,
    #[serde(flatten)]
    pub terms: Terms,
    pub time_control: Timing,
    /// What the challenger asked for.
    pub color: ColorChoice,
    /// What the challenger gets.
    pub final_color: Color,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decline_reason: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decline_reason_key: Option<String>,
}

/// In seconds.
#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
#[schema(as = LichessTimeControl)]
pub enum Timing {
    Clock { limit: u32, increment: u32, show: String },
    Unlimited,
}

impl From<Option<TimeControl>> for Timing {
    fn from(control: Option<TimeControl>) -> Self {
        control.map_or(Self::Unlimited, |control| {
            let limit = control.base_ms / 1_000;
            let increment = control.increment_ms / 1_000;
            Self::Clock { limit, increment, show: format!("{}+{increment}", f64::from(limit) / 60.0) }
        })
    }
}

#[derive(Debug, Default, Serialize, ToSchema)]
#[schema(as = LichessChallenges)]
pub struct Challenges {
    #[serde(rename = "in")]
    pub incoming: Vec<Challenge>,
    #[serde(rename = "out")]
    pub outgoing: Vec<Challenge>,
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

impl DeclineReason {
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Generic => "No game now, thank you.",
            Self::Later => "Ask me again later.",
            Self::TooFast => "That clock is too fast for me.",
            Self::TooSlow => "That clock is too slow for me.",
            Self::TimeControl => "Offer me another time control.",
            Self::Rated => "Offer me a rated game.",
            Self::Casual => "Offer me a casual game.",
            Self::Standard | Self::Variant => "Offer me the standard position.",
            Self::NoBot => "I do not play bots.",
            Self::OnlyBot => "I play bots only.",
        }
    }
}
