//! Keeping order: members' standing, players' reports, an arbiter's decisions, and the log of it all.

use flagfall_game::{self as game, Outcome, Reason};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{ClientId, Color, Complaint, GameView, InitialRating, Label, Name, Profile, Remark, StaffRole};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct MemberPage {
    pub members: Vec<Member>,
    #[schema(required)]
    pub next_cursor: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Member {
    #[serde(flatten)]
    pub profile: Profile,
    pub banned: bool,
    pub muted: bool,
    #[serde(default)]
    pub roles: Vec<StaffRole>,
    #[serde(default)]
    pub groups: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Dossier {
    pub member: Member,
    #[schema(required)]
    pub banned_until_ms: Option<i64>,
    #[schema(required)]
    pub muted_until_ms: Option<i64>,
    pub has_second_factor: bool,
    pub former_names: Vec<String>,
    /// For a moderator only: how many of their games an opponent has reported.
    #[schema(required)]
    pub times_reported: Option<usize>,
    /// For a moderator only: the latest 100 things that staff have done to them.
    pub history: Vec<AuditEntry>,
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct NewMember {
    pub rating: Option<InitialRating>,
    #[serde(default)]
    pub groups: Vec<Label>,
}

/// Up to 200 members in all. Each gets a new password, and is signed out. A group's staff are left out.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct CardRequest {
    #[serde(default)]
    pub names: Vec<Name>,
    pub group: Option<Label>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Cards {
    pub cards: Vec<PasswordReset>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct WarningRequest {
    /// The player is shown it.
    pub text: Remark,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Renaming {
    pub new_name: Name,
    pub reason: Option<Remark>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct RefundRequest {
    /// How far back to go, by default 30.
    pub days: Option<u16>,
    pub reason: Option<Remark>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Refunds {
    /// A game is refunded once.
    pub refunds: Vec<Refund>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Refund {
    pub name: String,
    pub game_id: String,
    pub points: i32,
}

/// What the audit log is to say of an action.
#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
pub struct Grounds {
    pub reason: Option<Remark>,
    /// How long a ban or a mute lasts. By default, until it is lifted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub for_s: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Moderated {
    /// As it was spelled at sign-up, or what a closed account is now called.
    pub name: String,
    /// The player's games that go on, and that an arbiter may want to end.
    pub running_games: Vec<String>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct PasswordReset {
    pub name: String,
    /// Shown only now.
    pub password: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Adjudication {
    pub result: Verdict,
    pub reason: Option<Remark>,
    /// With the same key, a repeat succeeds and changes nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub idempotency_key: Option<ClientId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Verdict {
    WhiteWon,
    BlackWon,
    Draw,
    Aborted,
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::WhiteWon => Self::won(game::Color::White, Reason::Adjudication),
            Verdict::BlackWon => Self::won(game::Color::Black, Reason::Adjudication),
            Verdict::Draw => Self::without_winner(Reason::Adjudication),
            Verdict::Aborted => Self::without_winner(Reason::Aborted),
        }
    }
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct ReportRequest {
    pub reason: Complaint,
    pub text: Option<Remark>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct ReportList {
    /// The latest first.
    pub reports: Vec<Report>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Report {
    pub at_ms: i64,
    /// The side that reports the other.
    pub by: Color,
    pub reason: Complaint,
    #[schema(required)]
    pub text: Option<String>,
    pub resolved: bool,
    /// What the same side had reported of the game before, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub earlier: Vec<EarlierReport>,
    /// As the public sees it.
    pub game: GameView,
    pub chat: Vec<SaidLine>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct EarlierReport {
    pub at_ms: i64,
    pub reason: Complaint,
    #[schema(required)]
    pub text: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct SaidLine {
    pub at_ms: i64,
    pub from: Color,
    pub text: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct AuditLog {
    /// The latest first.
    pub entries: Vec<AuditEntry>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct AuditEntry {
    pub at_ms: i64,
    /// Such as `ban` or `start_round`.
    pub action: String,
    /// Who acted, by their name of today. Null for the admin token, and for the site itself.
    #[serde(default)]
    #[schema(required)]
    pub actor: Option<String>,
    /// By their name of today, so that a closed account is anonymous here too.
    #[schema(required)]
    pub player: Option<String>,
    #[schema(required)]
    pub game_id: Option<String>,
    pub detail: String,
}
