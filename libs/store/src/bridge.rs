//! The work that needs both the directory and a cell: starting, reading, settling, packing and erasing games. Each is
//! one transaction only because the two share a database.

mod cell;
mod closing;
mod handle;
mod packing;
mod pairs;
mod records;
mod settlement;
mod setups;
mod starting;
mod synthetic;

pub use cell::Cell;
pub use handle::{Bridge, Owners};
pub use packing::PACKED_AT_ONCE;
pub use pairs::Claimed;
pub use settlement::{SETTLED_AT_ONCE, Settled};
pub use starting::{NewGame, NewSeat, Overlap};
