//! What an admin decides about the site.

use std::num::NonZeroU16;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Label, PageText};

/// All that can be said while chat is limited to set phrases. A page shows them in its reader's language.
pub const PHRASES: [&str; 8] =
    ["Hello!", "Good luck!", "Have fun!", "Nice move!", "Oops!", "Well played!", "Good game!", "Thank you!"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Visibility {
    Public,
    /// Without a member's token, nothing shows a name, a game or a list.
    Members,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct SiteSettings {
    pub name: Label,
    pub visibility: Visibility,
    /// Whether anyone may register.
    pub sign_up: bool,
    /// Whether one may play without an account. A members-only site has no guests, whatever this says.
    pub guests: bool,
    pub chat: bool,
    pub phrases_only: bool,
    pub tournaments_by_organisers: bool,
    pub staff_need_second_factor: bool,
    /// How long a guest is kept after their last game. Here and below, null is for ever.
    #[schema(value_type = Option<u16>, minimum = 1)]
    pub keep_guests_days: Option<NonZeroU16>,
    /// From when a challenge ran out.
    #[schema(value_type = Option<u16>, minimum = 1)]
    pub keep_challenges_days: Option<NonZeroU16>,
    #[schema(value_type = Option<u16>, minimum = 1)]
    pub keep_chat_days: Option<NonZeroU16>,
    /// The audit log, warnings, resolved reports and fair-play evidence.
    #[schema(value_type = Option<u16>, minimum = 1)]
    pub keep_logs_days: Option<NonZeroU16>,
    /// Null makes no backups.
    #[schema(value_type = Option<u16>, minimum = 1)]
    pub backup_every_h: Option<NonZeroU16>,
    #[schema(value_type = u16, minimum = 1)]
    pub backups_kept: NonZeroU16,
    pub privacy: PageText,
    pub terms: PageText,
    /// They screen names and chat. At most 2,000.
    pub words: Vec<Label>,
}

impl Default for SiteSettings {
    fn default() -> Self {
        let no_page = "".parse::<PageText>().expect("a page may be empty");
        Self {
            name: "flagfall".parse().expect("it is a label"),
            visibility: Visibility::Public,
            sign_up: true,
            guests: true,
            chat: true,
            phrases_only: false,
            tournaments_by_organisers: false,
            staff_need_second_factor: false,
            keep_guests_days: None,
            keep_challenges_days: None,
            keep_chat_days: None,
            keep_logs_days: None,
            backup_every_h: None,
            backups_kept: NonZeroU16::new(7).expect("it is not zero"),
            privacy: no_page.clone(),
            terms: no_page,
            words: Vec::new(),
        }
    }
}

/// What the first admin says the site is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, ToSchema, strum::IntoStaticStr)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SiteKind {
    Club,
    School,
    Public,
}

impl SiteKind {
    pub fn settings(self, before: SiteSettings) -> SiteSettings {
        let club = SiteSettings {
            keep_guests_days: NonZeroU16::new(90),
            keep_challenges_days: NonZeroU16::new(30),
            backup_every_h: NonZeroU16::new(24),
            ..before
        };
        match self {
            Self::Club => club,
            Self::School => SiteSettings {
                visibility: Visibility::Members,
                sign_up: false,
                guests: false,
                phrases_only: true,
                tournaments_by_organisers: true,
                keep_chat_days: NonZeroU16::new(30),
                keep_logs_days: NonZeroU16::new(365),
                ..club
            },
            Self::Public => SiteSettings {
                staff_need_second_factor: true,
                keep_chat_days: NonZeroU16::new(365),
                keep_logs_days: NonZeroU16::new(730),
                ..club
            },
        }
    }
}

/// The settings that a process was started with. They win over the stored ones.
#[derive(Debug, Clone, Default)]
pub struct FixedSettings {
    pub name: Option<Label>,
    pub visibility: Option<Visibility>,
    pub sign_up: Option<bool>,
    pub guests: Option<bool>,
    pub chat: Option<bool>,
}

impl FixedSettings {
    pub fn over(&self, stored: SiteSettings) -> SiteSettings {
        SiteSettings {
            name: self.name.clone().unwrap_or(stored.name),
            visibility: self.visibility.unwrap_or(stored.visibility),
            sign_up: self.sign_up.unwrap_or(stored.sign_up),
            guests: self.guests.unwrap_or(stored.guests),
            chat: self.chat.unwrap_or(stored.chat),
            ..stored
        }
    }

    /// As [`SiteSettings`] spells them.
    pub fn names(&self) -> Vec<&'static str> {
        let all = [
            ("name", self.name.is_some()),
            ("visibility", self.visibility.is_some()),
            ("sign_up", self.sign_up.is_some()),
            ("guests", self.guests.is_some()),
            ("chat", self.chat.is_some()),
        ];
        all.into_iter().filter_map(|(name, is_fixed)| is_fixed.then_some(name)).collect()
    }
}
