//! The truth: Postgres in a cluster, SQLite on one machine.
//!
//! Each module holds the queries of one subject, written once in the dialect that both databases share. Only the
//! batch append and deposing a shard have a version each. This crate decides no rule of play.

mod append;
mod audit;
mod bots;
mod cell;
mod challenges;
mod clock;
mod connect;
mod copy;
mod error;
mod games;
mod lane;
mod leaders;
mod lists;
mod logs;
mod moderation;
mod overview;
mod ownership;
mod players;
mod presence;
mod queue;
mod rating;
mod reports;
mod row;
mod schema;
mod settlement;
mod social;
mod sql;
mod stage;
mod synthetic;
mod terms;
mod tokens;

use std::sync::Arc;

pub use append::{Append, ChatLine, GameEnd};
pub use audit::NewAuditEntry;
pub use cell::{CellStore, Logs};
pub use challenges::{Acceptance, Challenge};
pub use clock::{Clock, ClockJumped};
pub use copy::{Census, CopyError, Existing};
pub use error::{Result, StoreError};
pub use games::{GameRow, NewGame, NewSeat, StartedGame};
pub use leaders::{Season, Standing};
pub use lists::Cursor;
pub use logs::PACKED_AT_ONCE;
pub use moderation::{Admission, ModerationAction};
pub use overview::{Overview, ShardOverview};
pub use ownership::{Claim, Heartbeat, RunId, ShardRun};
pub use players::{Account, Kind, NameTaken, NewPlayer};
pub use presence::{Activity, PresenceChanges, Role};
pub use queue::{Claimed, NewEntry, QueueEntry, Share};
pub use rating::{Rating, Ratings};
pub use reports::Report;
pub use settlement::{SETTLED_AT_ONCE, Settled};
pub use social::Relation;
pub use tokens::{Token, TokenHash};

#[derive(Clone)]
pub struct Store {
    db: Arc<sql::Database>,
}
