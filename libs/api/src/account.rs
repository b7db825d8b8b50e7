//! Signing in, and what belongs to one's own account.

use flagfall_game::PlayerId;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Label, Name, NewPassword};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct Player {
    pub id: String,
    pub name: String,
    /// Guests play casual games only.
    pub guest: bool,
    /// Present, and true, for a program.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub bot: bool,
}

/// It tells a guest from a member, who chooses a name before their id is drawn.
pub fn guest_name(id: PlayerId) -> String {
    format!("Guest-{}", id.as_str()[..7].to_ascii_lowercase())
}

#[derive(Serialize, ToSchema)]
pub struct SignedIn {
    pub token: String,
    pub player: Player,
}

#[derive(Deserialize, ToSchema)]
pub struct Registration {
    pub name: Name,
    pub password: NewPassword,
}

#[derive(Deserialize, ToSchema)]
pub struct Login {
    pub name: String,
    pub password: String,
}

#[derive(Deserialize, ToSchema)]
pub struct PasswordChange {
    /// Needed unless the account has no password yet.
    pub current_password: Option<String>,
    pub new_password: NewPassword,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Me {
    pub player: Player,
    pub settings: Settings,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct Settings {
    pub challenges_from: ChallengesFrom,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ChallengesFrom {
    Anyone,
    Friends,
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct TokenRequest {
    pub label: Label,
}

#[derive(Serialize, ToSchema)]
pub struct PersonalToken {
    pub id: String,
    pub label: String,
    pub created_at_ms: i64,
    /// Shown once, when the token is made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct TokenList {
    pub tokens: Vec<PersonalToken>,
}

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct FriendList {
    pub friends: Vec<Friend>,
    /// Who has asked this player.
    pub incoming: Vec<Player>,
    /// Whom this player has asked.
    pub outgoing: Vec<Player>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Friend {
    #[serde(flatten)]
    pub player: Player,
    pub online: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct BlockList {
    pub blocked: Vec<Player>,
}
