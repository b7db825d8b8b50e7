//! The truth: Postgres in a cluster, SQLite on one machine. It decides no rule of play, and knows nothing of the
//! public API.
//!
//! It has two parts, which never use each other. The [`Directory`] has what is the same for the whole site: accounts,
//! ratings, the queue. A [`CellStore`] has what running games need: ownership and logs. The first cell shares the
//! directory's [`Database`], and any further ones have their own, which [`Cells`] knows. The [`Bridge`] does the work
//! that needs both parts.
//!
//! Statements are written once, in the dialect that both databases share, and name every column, so that a process
//! survives a column that a later release adds.

mod bridge;
mod cell;
mod cells;
mod copy;
mod directory;
mod overview;
mod sql;

pub use bridge::{
    Bridge, Cell, Claimed, Decided, NewGame, NewSeat, Overlap, Owners, PACKED_AT_ONCE, SETTLED_AT_ONCE, Settled,
    Snapshot, Started, Tournaments, WhenAway,
};
pub use cell::{
    Append, Bookmark, CellStore, ChatLine, Claim, Clock, ClockJumped, ERASED_TEXT, Entry, GameEnd, GameRow, Heartbeat,
    Inheritance, Logs, Renamed, Roster, ShardRun, StartedGame, Turn, merge_logs,
};
pub use cells::{Cells, OpenDatabase, PerCell};
pub use copy::{Census, CopyError, Existing};
pub use directory::{
    Activity, Analysis, AuditEntry, AuditId, Case, CellEntry, CellSettings, CellStores, Cursor, Device, Directory,
    FIRST_PUZZLE_RATING, FiledReport, FirstAdmin, Friends, GameStream, Headcount, Identity, Import, InForce, Job,
    ListedTournament, LiveSettings, Mail, MailKind, ModerationAction, NewAnalysis, NewAuditEntry, NewEntry, NewPlayer,
    Outline, Particulars, PresenceChanges, Purpose, PuzzleRecord, QueueEntry, Refunded, Role, SecondFactor, SessionRow,
    Share, SignOut, Standing, StoredPuzzle, Stretch, Ticket, Token, TokenHash, Traces, Vitals, Wanted, Warrant,
    WeighedMove,
};
pub use overview::{Overview, ShardOverview};
pub use sql::{
    ADDRESSED_NOTICES_LEVEL, Access, CellId, Database, Denial, FORMAT_LEVEL, JOURNAL_LEVEL, PREMOVES_LEVEL, RaiseError,
    Reading, Result, RunId, Standby, StoreError, WAYS_LEVEL, Watcher,
};
