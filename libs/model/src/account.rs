//! Who a player is.

use flagfall_game::{Moment, PlayerId};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Results;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Account {
    pub id: PlayerId,
    pub name: String,
    pub kind: Kind,
    pub is_bot: bool,
    pub admission: Admission,
    pub is_muted: bool,
    pub challenges_from: ChallengesFrom,
    pub results: Results,
    pub created_at: Moment,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    Member,
    Guest,
    /// Made for a load test.
    Synthetic,
}

/// Whether a player may sign in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Admission {
    Admitted,
    Banned,
    Closed,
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

/// As much of an account as a list of others shows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Person {
    pub id: PlayerId,
    pub name: String,
    pub kind: Kind,
    pub is_bot: bool,
}

impl Account {
    pub fn person(&self) -> Person {
        Person { id: self.id, name: self.name.clone(), kind: self.kind, is_bot: self.is_bot }
    }
}

/// It tells a guest from a member, who chooses a name before their id is drawn.
pub fn guest_name(id: PlayerId) -> String {
    format!("Guest-{}", id.as_str()[..7].to_ascii_lowercase())
}

/// What lets a member into the console. An admin may do all that the others may.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    ToSchema,
    strum::IntoStaticStr,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum StaffRole {
    Organiser,
    Moderator,
    Admin,
}

impl StaffRole {
    pub fn is_among(self, held: &[Self]) -> bool {
        held.contains(&self) || held.contains(&Self::Admin)
    }

    pub fn listed(roles: &[Self]) -> String {
        Vec::from_iter(roles.iter().map(<&str>::from)).join(", ")
    }
}
