//! What the site is about, apart from the rules of play: names, accounts, ratings, challenges, and who may see what
//! of a game.
//!
//! It is pure, and shared by the store and the public API so that neither needs the other.

mod account;
pub mod conduct;
#[cfg(any(test, feature = "example"))]
pub mod example;
mod lobby;
mod names;
mod rating;
mod report;
mod results;
mod scope;
mod season;
mod site;
mod text;
mod visibility;
mod word_list;
mod words;

#[cfg(test)]
mod tests;

pub use account::{Account, Admission, ChallengesFrom, Kind, Person, StaffRole, guest_name};
pub use lobby::{Challenge, ChallengeStatus, ColorChoice, DeclineReason, EntryStatus, RatingRange, Wish};
pub use names::{folded, unaccented, without_name};
pub use rating::{InitialRating, Rating, Ratings};
pub use report::{CaseKind, Complaint, Report};
pub use results::{EventSummary, Results, Standing};
pub use scope::TokenScope;
pub use season::Season;
pub use site::{FixedSettings, PHRASES, SiteKind, SiteSettings, Visibility};
pub use skillratings::{Outcomes, glicko2::Glicko2Rating};
pub use text::*;
pub use visibility::{Record, Viewer, VisibleGame, is_public};
pub use word_list::WordList;
pub use words::*;
