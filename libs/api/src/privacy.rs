//! All that the site holds about one player.

use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    AuditEntry, Complaint, FriendList, GameView, Me, PersonalToken, Player, Profile, SaidLine, SignedInDevice, Warning,
};

#[derive(Serialize, ToSchema)]
pub struct Export {
    pub account: Me,
    /// With ratings and results.
    pub profile: Profile,
    pub former_names: Vec<String>,
    /// Who they are to the OpenID provider.
    pub identities: Vec<ProviderIdentity>,
    pub sessions: Vec<SignedInDevice>,
    pub tokens: Vec<PersonalToken>,
    pub friends: FriendList,
    pub blocked: Vec<Player>,
    pub notes: Vec<ExportedNote>,
    /// The ids of the tournaments that they have entered or made.
    pub tournaments: Vec<String>,
    /// The ids of the challenges that they have sent or been sent.
    pub challenges: Vec<String>,
    /// Those that they have filed.
    pub reports: Vec<ExportedReport>,
    pub warnings: Vec<Warning>,
    /// What staff have done to the account, without who did it or why.
    pub actions: Vec<AuditEntry>,
    pub puzzles: Vec<ExportedAttempt>,
    /// The games of theirs that an engine has analysed, or in which the site has noted something.
    pub examined_games: Vec<String>,
    /// The latest first.
    pub games: Vec<ExportedGame>,
}

#[derive(Serialize, ToSchema)]
pub struct ProviderIdentity {
    pub issuer: String,
    pub subject: String,
}

#[derive(Serialize, ToSchema)]
pub struct ExportedAttempt {
    pub puzzle_id: String,
    pub at_ms: i64,
    pub solved: bool,
}

#[derive(Serialize, ToSchema)]
pub struct ExportedNote {
    pub game_id: String,
    pub text: String,
}

#[derive(Serialize, ToSchema)]
pub struct ExportedReport {
    pub game_id: String,
    pub at_ms: i64,
    pub reason: Complaint,
    #[schema(required)]
    pub text: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ExportedGame {
    pub game: GameView,
    pub pgn: String,
    /// Their own lines.
    pub chat: Vec<SaidLine>,
}
