//! Ways into a game: the queue and challenges.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    BroadcastDelay, ChallengeStatus, ColorChoice, EntryStatus, Fen, Mode, Name, Player, Region, TimeControl,
    WantedTimeControl,
};

#[derive(Debug, Deserialize, ToSchema)]
pub struct QueueRequest {
    pub time_control: WantedTimeControl,
    /// By default casual.
    pub mode: Option<Mode>,
    pub region: Option<Region>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Entry {
    pub entry_id: String,
    pub status: EntryStatus,
    #[schema(required)]
    pub game_id: Option<String>,
    pub time_control: TimeControl,
    pub mode: Mode,
    pub region: String,
    /// How far from the player's rating an opponent's may be. Null once anyone will do.
    #[schema(required)]
    pub rating_window: Option<u32>,
    pub scope: Scope,
    pub waited_ms: u32,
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
    #[schema(required)]
    pub opponent: Option<Player>,
    #[schema(required)]
    pub time_control: Option<TimeControl>,
    pub mode: Mode,
    /// The challenger's.
    pub color: ColorChoice,
    /// Null for the standard position.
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
            time_control: terms.timing.control().map(Into::into),
            mode: terms.mode.into(),
            color: challenge.color_choice,
            fen: (!terms.start.is_standard()).then(|| terms.start.to_string()),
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

/// What a page needs to know before anyone has signed in.
#[derive(Debug, Serialize, ToSchema)]
pub struct Site {
    pub name: String,
    /// Whether anyone may register. If not, the administrator makes the accounts.
    pub sign_up: bool,
    /// Whether one may play without an account.
    pub guests: bool,
    pub chat: bool,
    /// Where the caller queues unless they name another region.
    pub region: String,
    /// Present only if the site runs in several. A socket at a region's URL is near that region's games.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub regions: Option<Vec<RegionDoor>>,
    pub server_now_ms: i64,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct RegionDoor {
    pub name: String,
    /// An origin, such as https://sydney.chess.example.
    pub url: String,
}
