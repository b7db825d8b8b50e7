//! What the admin listener takes and gives.

use flagfall_game::Game;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    BroadcastDelay, ClientId, InitialRating, Mode, Name, Reason, Region, Status, Tag, TimeControl, Variant,
    WantedTimeControl,
};

#[derive(Debug, Deserialize, ToSchema)]
pub struct PlayersRequest {
    /// Up to 1,000.
    pub players: Vec<WantedPlayer>,
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct WantedPlayer {
    pub name: Option<Name>,
    pub rating: Option<InitialRating>,
    /// For load tests: meets no rate limit, queues only with its like, and is in no public list.
    pub synthetic: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct MadePlayers {
    pub players: Vec<MadePlayer>,
}

#[derive(Serialize, ToSchema)]
pub struct MadePlayer {
    pub id: String,
    pub name: String,
    pub token: String,
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct RoundRequest {
    /// Up to 1,000.
    pub pairs: Vec<Pair>,
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(required)]
    pub time_control: Option<WantedTimeControl>,
    pub mode: Option<Mode>,
    /// In Chess960, all boards get the same position.
    pub variant: Option<Variant>,
    /// A tournament's rules: no abort or takeback, and a missed first move loses.
    pub strict: Option<bool>,
    /// How long a strict game waits for each first move. By default 120.
    pub no_show_s: Option<u16>,
    pub tag: Option<Tag>,
    pub broadcast_delay_s: Option<BroadcastDelay>,
    /// On a site of several regions, where the games are played. Otherwise that is where their players are.
    pub region: Option<Region>,
    /// With the same key, the same round starts only once.
    pub idempotency_key: Option<ClientId>,
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct Pair {
    pub white: Name,
    pub black: Name,
}

/// What a member list has made, or on a dry run would make.
#[derive(Serialize, Deserialize, ToSchema)]
pub struct Import {
    pub members: Vec<ImportedMember>,
    /// The list's columns that mean nothing to the server.
    pub ignored_columns: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ImportedMember {
    pub name: String,
    pub rating: i32,
    /// Made up by the server where the list gives none, and shown only now.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub password: Option<String>,
    /// Present, and true, if they had an account already.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub existing: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
}

/// What a pairing list has started, or on a dry run would start.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Round {
    pub boards: Vec<Board>,
    /// Who has no game in this round.
    pub byes: Vec<String>,
    /// Whom the list leaves out of this round, with no game and no point.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_paired: Vec<String>,
    /// Who is seated although they are in another live game.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub already_playing: Vec<String>,
    /// The list's columns that mean nothing to the server.
    pub ignored_columns: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Board {
    pub white: String,
    pub black: String,
    /// Absent on a dry run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game_id: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Removed {
    pub removed: u64,
}

/// Games of standard chess, but for correspondence, without names or ids, for a load test to play back.
#[derive(Debug, Serialize, ToSchema)]
pub struct TrafficPage {
    pub games: Vec<TrafficGame>,
    #[schema(required)]
    pub next_cursor: Option<String>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct TrafficGame {
    pub started_at_ms: i64,
    pub time_control: Option<TimeControl>,
    pub mode: Mode,
    pub initial_fen: String,
    pub moves: Vec<TrafficMove>,
    pub ended_at_ms: Option<i64>,
    pub status: Status,
    pub reason: Option<Reason>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct TrafficMove {
    pub uci: String,
    pub at_ms: i64,
}

impl TrafficGame {
    pub fn new(game: &Game) -> Self {
        Self {
            started_at_ms: game.setup().created_at.0,
            time_control: game.setup().terms.timing.control().map(Into::into),
            mode: game.setup().terms.mode.into(),
            initial_fen: game.setup().terms.initial_fen(),
            moves: game.plies().iter().map(|ply| TrafficMove { uci: ply.uci().to_string(), at_ms: ply.at.0 }).collect(),
            ended_at_ms: game.outcome().map(|_| game.last_changed_at().0),
            status: game.outcome().into(),
            reason: game.outcome().map(|outcome| outcome.reason.into()),
        }
    }
}
