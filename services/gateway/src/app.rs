//! What can be done on the site. Each use case is one function, which the site's routes, the socket, the Lichess
//! adapter and the admin routes all call. It takes who is acting, checks what they may do, and knows no HTTP.

// What a gateway holds.
mod actor;
mod backup_folder;
mod batcher;
mod editions;
mod error;
mod gateway;
mod guesses;
mod hub;
pub mod limits;
mod mailer;
mod openid;
pub mod passwords;
pub mod sessions;
mod staff_list;
pub mod streams;
mod views;

// What anyone, or a player, can do.
pub mod accounts;
pub mod attendance;
pub mod careers;
pub mod challenges;
pub mod friends;
pub mod games;
pub mod groups;
pub mod identity;
pub mod leaderboards;
pub mod live;
pub mod lobby;
pub mod mail;
pub mod notes;
pub mod play;
pub mod players;
pub mod privacy;
pub mod provider;
pub mod puzzles;
pub mod queue;
pub mod rematch;
pub mod reports;
pub mod second_factor;
pub mod sign_in;
pub mod tokens;
pub mod tournaments;

// What staff can do.
pub mod arbiter;
pub mod backups;
pub mod cards;
pub mod fair_play;
pub mod imports;
pub mod load_tests;
pub mod members;
pub mod moderation;
pub mod oversight;
pub mod rounds;
pub mod settings;
pub mod setup;

// What several of those share, and the work that no request starts.
mod format_level;
mod jobs;
mod notices;
mod outbox;
pub mod proof;
mod reaching;
mod replaying;
mod staff;
mod starting;

pub use actor::{Actor, Player};
pub use backup_folder::BackupFolder;
pub use error::{Error, Result};
pub use gateway::{Adapters, App, Gateway};
pub use jobs::{hand_off_sockets, run};
pub use mailer::Mailer;
pub use openid::{Provider, ProviderSettings};
pub use setup::first_setup_link;
