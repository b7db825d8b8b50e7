//! What a puzzle is about. The names are those of Lichess's puzzle file.

use serde::Serialize;
use strum::IntoEnumIterator;
use utoipa::ToSchema;

/// Stored puzzles have a bit for each, so add new ones only at the end.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, strum::EnumIter, strum::EnumString, strum::IntoStaticStr,
)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase", ascii_case_insensitive)]
pub enum Theme {
    Opening,
    Middlegame,
    Endgame,
    Mate,
    MateIn1,
    MateIn2,
    MateIn3,
    MateIn4,
    BackRankMate,
    SmotheredMate,
    Fork,
    Pin,
    Skewer,
    HangingPiece,
    DiscoveredAttack,
    DoubleCheck,
    Sacrifice,
    Promotion,
    Deflection,
    Attraction,
    TrappedPiece,
    Zugzwang,
    QuietMove,
    DefensiveMove,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Themes(pub i64);

impl Themes {
    pub fn iter(self) -> impl Iterator<Item = Theme> {
        Theme::iter().filter(move |&theme| self.0 & 1 << theme as u8 != 0)
    }
}

impl FromIterator<Theme> for Themes {
    fn from_iter<I: IntoIterator<Item = Theme>>(themes: I) -> Self {
        Self(themes.into_iter().fold(0, |bits, theme| bits | 1 << theme as u8))
    }
}
