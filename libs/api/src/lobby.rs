//! Ways into a game: the queue and challenges.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    BroadcastDelay, ChallengeStatus, ColorChoice, EntryStatus, Fen, Mode, Name, Player, Region, Timing, Variant,
    WantedTimeControl,
};

#[derive(Debug, Deserialize, ToSchema)]
pub struct QueueRequest {
    pub time_control: WantedTimeControl,
    /// By default casual.
    pub mode: Option<Mode>,
    /// By default standard.
    pub variant: Option<Variant>,
    /// The game has free first moves if the opponent has asked for them too.
    pub free_first_move: Option<bool>,
    pub region: Option<Region>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Entry {
    pub entry_id: String,
    pub status: EntryStatus,
    #[schema(required)]
    pub game_id: Option<String>,
    #[schema(schema_with = Timing::schema)]
    pub time_control: Timing,
    pub mode: Mode,
    pub variant: Variant,
    pub region: String,
    /// How far from the player's rating an opponent's may be. Null once anyone will do.
    #[schema(required)]
    pub rating_window: Option<u32>,
    pub scope: Scope,
    pub waited_ms: u32,
    /// Present if the player has left too many games from the queue. They are not paired before then.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub held_until_ms: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Scope {
    Region,
    World,
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct ChallengeRequest {
    /// Null for an untimed game.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(required)]
    pub time_control: Option<WantedTimeControl>,
    pub mode: Option<Mode>,
    /// The challenger's. By default random.
    pub color: Option<ColorChoice>,
    /// Without one, anyone with the link may accept.
    pub opponent: Option<Name>,
    pub fen: Option<Fen>,
    pub broadcast_delay_s: Option<BroadcastDelay>,
    /// By default standard.
    pub variant: Option<Variant>,
    /// With a clock: each side's first move costs no time, and earns no increment.
    pub free_first_move: Option<bool>,
    /// Lists it in the lobby. Only without an opponent, like the two bounds.
    pub public: Option<bool>,
    pub rating_min: Option<u16>,
    pub rating_max: Option<u16>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
pub struct Challenge {
    /// Becomes the game's id.
    pub challenge_id: String,
    /// The link to share: `/game/{id}`, after the site's public address if the operator has set one.
    pub url: String,
    pub status: ChallengeStatus,
    pub challenger: Player,
    pub challenger_rating: i32,
    /// Present, and true, if that rating is provisional.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub challenger_provisional: bool,
    #[schema(required)]
    pub opponent: Option<Player>,
    #[schema(required, schema_with = Timing::nullable_schema)]
    pub time_control: Option<Timing>,
    #[serde(default)]
    #[schema(required)]
    pub variant: Variant,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub free_first_move: bool,
    /// Present, and true, if it is meant for the lobby.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub public: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub rating_min: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub rating_max: Option<i32>,
    pub mode: Mode,
    /// The challenger's.
    pub color: ColorChoice,
    /// Null for the variant's usual position, and for one of Chess960's that is yet to be drawn.
    #[schema(required)]
    pub fen: Option<String>,
    pub broadcast_delay_s: u16,
    pub expires_at_ms: i64,
}

impl Challenge {
    pub fn new(challenge: &flagfall_model::Challenge, url: String) -> Self {
        let terms = &challenge.terms;
        Self {
            challenge_id: challenge.id.to_string(),
            url,
            status: challenge.status,
            challenger: challenge.challenger.clone().into(),
            challenger_rating: challenge.challenger_rating,
            opponent: challenge.opponent.clone().map(Into::into),
            challenger_provisional: challenge.is_provisional,
            time_control: Timing::of(terms.timing),
            variant: terms.variant.into(),
            free_first_move: terms.free_first_move,
            public: challenge.is_public,
            rating_min: challenge.range.min,
            rating_max: challenge.range.max,
            mode: terms.mode.into(),
            color: challenge.color_choice,
            fen: terms.fen(),
            broadcast_delay_s: terms.broadcast_delay_s,
            expires_at_ms: challenge.expires_at.0,
        }
    }
}

/// A player's open challenges.
#[derive(Debug, Serialize, ToSchema)]
pub struct ChallengeList {
    pub incoming: Vec<Challenge>,
    pub outgoing: Vec<Challenge>,
}
