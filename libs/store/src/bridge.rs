//! The work that needs both the directory and a cell: starting, finding, reading, settling, packing and erasing games.
//! The first cell shares the directory's database, so for it each is one transaction. A further cell is sent a copy
//! of each of its games, and sends back how it ended.

mod cell;
mod closing;
mod delivery;
pub(crate) mod ends;
mod finding;
mod handle;
mod packing;
mod pairs;
mod placing;
mod records;
mod retention;
mod seated;
mod settlement;
mod setups;
mod starting;
mod synthetic;
mod tournaments;

pub use cell::Cell;
pub use handle::{Bridge, Owners};
pub use packing::PACKED_AT_ONCE;
pub use pairs::Claimed;
pub use records::WhenAway;
pub use settlement::{SETTLED_AT_ONCE, Settled};
pub use starting::{NewGame, NewSeat, Overlap};
pub use tournaments::{Decided, Snapshot, Started, Tournaments};
