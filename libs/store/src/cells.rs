//! The site's cells, as one process knows them: which there are, which of them answer, and how one joins or leaves.

mod contact;
mod entering;
mod gauges;
mod known;
mod listed;
mod per_cell;
mod removal;

pub(crate) use contact::Contact;
pub use known::{Cells, OpenDatabase};
pub use per_cell::PerCell;

/// The directory's row of a game that is in a further cell has its `partition_id` lowered by this. It is then in no
/// partition, so no shard of the first cell can list it or load it.
pub(crate) const ELSEWHERE: i64 = flagfall_ring::PARTITIONS as i64;
