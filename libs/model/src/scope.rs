//! What a personal token may be limited to. The names are Lichess's, so that its programs' instructions hold here.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize, de::IntoDeserializer};
use utoipa::ToSchema;

/// Those from `challenge:bulk` on allow nothing, because the site has no such routes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, strum::VariantArray)]
pub enum TokenScope {
    #[serde(rename = "board:play")]
    BoardPlay,
    #[serde(rename = "bot:play")]
    BotPlay,
    #[serde(rename = "challenge:read")]
    ChallengeRead,
    #[serde(rename = "challenge:write")]
    ChallengeWrite,
    #[serde(rename = "tournament:write")]
    TournamentWrite,
    #[serde(rename = "follow:read")]
    FollowRead,
    #[serde(rename = "follow:write")]
    FollowWrite,
    #[serde(rename = "preference:write")]
    PreferenceWrite,
    #[serde(rename = "challenge:bulk")]
    ChallengeBulk,
    #[serde(rename = "email:read")]
    EmailRead,
    #[serde(rename = "engine:read")]
    EngineRead,
    #[serde(rename = "engine:write")]
    EngineWrite,
    #[serde(rename = "msg:write")]
    MsgWrite,
    #[serde(rename = "preference:read")]
    PreferenceRead,
    #[serde(rename = "puzzle:read")]
    PuzzleRead,
    #[serde(rename = "puzzle:write")]
    PuzzleWrite,
    #[serde(rename = "racer:write")]
    RacerWrite,
    #[serde(rename = "study:read")]
    StudyRead,
    #[serde(rename = "study:write")]
    StudyWrite,
    #[serde(rename = "team:lead")]
    TeamLead,
    #[serde(rename = "team:read")]
    TeamRead,
    #[serde(rename = "team:write")]
    TeamWrite,
}

impl TokenScope {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;
    /// Either lets a token play on the site's own routes.
    pub const PLAY: &[Self] = &[Self::BoardPlay, Self::BotPlay];

    /// Their names, with this between them.
    pub fn join(scopes: &[Self], separator: &str) -> String {
        Vec::from_iter(scopes.iter().map(Self::to_string)).join(separator)
    }
}

impl fmt::Display for TokenScope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for TokenScope {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}
