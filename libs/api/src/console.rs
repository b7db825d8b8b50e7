//! What an admin keeps: roles, settings, the site's health and its backups.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Label, SiteSettings, StaffRole};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Roles {
    pub roles: Vec<StaffRole>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct SettingsView {
    pub settings: SiteSettings,
    /// The names of those that a flag has set, which cannot be changed here.
    pub fixed: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Words {
    pub words: Vec<Label>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct Health {
    pub version: String,
    pub problems: Vec<Problem>,
    pub players_online: u64,
    pub running_games: u64,
    pub open_reports: u64,
    pub shards: u64,
    pub gateways: u64,
    pub matchmakers: u64,
    pub waiting_mails: u64,
    #[schema(required)]
    pub last_backup_at_ms: Option<i64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Problem {
    /// Some games have no shard.
    GamesUnowned,
    NoMatchmaker,
    /// Ratings are over a minute behind.
    RatingsLate,
    /// The mail server has not taken a mail.
    MailFailing,
    /// Backups are scheduled, and the last is older than the schedule allows.
    BackupLate,
    /// The format level has not been raised after a rollout.
    UpgradeUnfinished,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct BackupList {
    /// Whether this site has a folder for them. A cluster needs `--backup-dir`.
    pub available: bool,
    /// Whether this gateway is making one.
    pub running: bool,
    /// Why its last attempt failed.
    #[schema(required)]
    pub failure: Option<String>,
    /// The latest first.
    pub backups: Vec<BackupFile>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct BackupFile {
    pub name: String,
    pub at_ms: i64,
    pub bytes: u64,
}
