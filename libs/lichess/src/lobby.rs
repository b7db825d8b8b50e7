//! Challenges, and the lines of a player's event stream.

use flagfall_api::{self as api, ChallengeStatus, Color, ColorChoice};
use flagfall_model::DeclineReason;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    Compat, Named, OwnGame, Terms,
    game::{days_per_turn, limit_and_increment},
};

#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
#[schema(as = LichessEvent)]
pub enum Event {
    Challenge { challenge: Box<Challenge>, compat: Compat },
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
    /// Null if it names nobody.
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
    /// `in` or `out`, for one of its players.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<&'static str>,
    /// The game that it would follow.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rematch_of: Option<String>,
    /// These three are in the reply that makes an open challenge. Only one seat is free, so both links are `url`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<Reserved>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url_white: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url_black: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessReserved)]
pub struct Reserved {
    /// White and Black, if only they may play.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user_ids: Option<Vec<String>>,
}

/// The last line of a challenge that is kept alive.
#[derive(Debug, Serialize)]
pub struct Answered {
    pub done: &'static str,
}

pub fn challenge_status(status: ChallengeStatus) -> &'static str {
    match status {
        ChallengeStatus::Open => "created",
        ChallengeStatus::Accepted => "accepted",
        ChallengeStatus::Declined => "declined",
        ChallengeStatus::Cancelled | ChallengeStatus::Expired => "canceled",
    }
}

/// In seconds.
#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
#[schema(as = LichessTimeControl)]
pub enum Timing {
    Clock {
        limit: u32,
        increment: u32,
        show: String,
    },
    Correspondence {
        #[serde(rename = "daysPerTurn")]
        days_per_turn: u32,
    },
    Unlimited,
}

impl From<Option<api::Timing>> for Timing {
    fn from(timing: Option<api::Timing>) -> Self {
        let slow =
            days_per_turn(timing).map_or(Self::Unlimited, |days_per_turn| Self::Correspondence { days_per_turn });
        timing.and_then(api::Timing::control).map_or(slow, |control| {
            let (limit, increment) = limit_and_increment(control, 1_000);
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

pub fn decline_sentence(reason: DeclineReason) -> &'static str {
    match reason {
        DeclineReason::Generic => "No game now, thank you.",
        DeclineReason::Later => "Ask me again later.",
        DeclineReason::TooFast => "That clock is too fast for me.",
        DeclineReason::TooSlow => "That clock is too slow for me.",
        DeclineReason::TimeControl => "Offer me another time control.",
        DeclineReason::Rated => "Offer me a rated game.",
        DeclineReason::Casual => "Offer me a casual game.",
        DeclineReason::Standard => "Offer me standard chess.",
        DeclineReason::Variant => "I do not play this variant.",
        DeclineReason::NoBot => "I do not play bots.",
        DeclineReason::OnlyBot => "I play bots only.",
    }
}
