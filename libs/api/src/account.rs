//! Signing in, and what belongs to one's own account.

use flagfall_model::{Kind, Person};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Address, ChallengesFrom, Label, Name, NewPassword, StaffRole, TokenScope};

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

impl From<Person> for Player {
    fn from(Person { id, name, kind, is_bot }: Person) -> Self {
        Self { id: id.to_string(), name, guest: kind == Kind::Guest, bot: is_bot }
    }
}

#[derive(Serialize, ToSchema)]
pub struct SignedIn {
    pub token: String,
    pub player: Player,
}

#[derive(Deserialize, ToSchema)]
pub struct Registration {
    #[serde(deserialize_with = "Name::deserialize_short")]
    pub name: Name,
    pub password: NewPassword,
    /// The guest whose token the request carries becomes this account, and keeps their id, games and seats.
    pub keep_guest: Option<bool>,
    /// Refuses the commonest passwords.
    pub refuse_common: Option<bool>,
    /// The session ends when `GET /api/me` has not been called with it for this long. By default it never does.
    pub idle_limit_s: Option<u32>,
}

#[derive(Deserialize, ToSchema)]
pub struct Login {
    pub name: String,
    pub password: String,
    /// For an account with a second factor: the app's code, or a recovery code.
    pub code: Option<String>,
    /// The session ends when `GET /api/me` has not been called with it for this long. By default it never does.
    pub idle_limit_s: Option<u32>,
}

#[derive(Deserialize, ToSchema)]
pub struct PasswordChange {
    /// Needed unless the account has no password yet. One from a provider then needs a sign-in of the last 5 minutes.
    pub current_password: Option<String>,
    pub new_password: NewPassword,
    /// Also revokes the personal tokens.
    pub revoke_tokens: Option<bool>,
    /// Refuses the commonest passwords.
    pub refuse_common: Option<bool>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Me {
    pub player: Player,
    pub settings: Settings,
    /// None with a personal token.
    pub roles: Vec<StaffRole>,
    pub groups: Vec<String>,
    /// From moderators, until they are dismissed.
    pub warnings: Vec<Warning>,
    pub has_password: bool,
    /// Whether it signs in through the OpenID provider.
    pub has_provider: bool,
    pub has_second_factor: bool,
    /// Its roles count only once it has a second factor.
    pub needs_second_factor: bool,
    /// A confirmed one. A personal token is not shown it.
    #[schema(required)]
    pub address: Option<Address>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Warning {
    pub at_ms: i64,
    pub text: String,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
pub struct Settings {
    pub challenges_from: ChallengesFrom,
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct TokenRequest {
    pub label: Label,
    /// Without this field, the token may do all that a personal token can.
    pub scopes: Option<Vec<TokenScope>>,
}

#[derive(Serialize, ToSchema)]
pub struct PersonalToken {
    pub id: String,
    pub label: String,
    pub created_at_ms: i64,
    /// Present if it is limited to these.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub scopes: Option<Vec<TokenScope>>,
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
