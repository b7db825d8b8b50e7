//! The values of `games.stage`, in the order that a game passes through them.
//!
//! They are spliced into statements, not bound, because a partial index serves only a query that spells its condition.

pub(crate) const RUNNING: u8 = 0;
pub(crate) const ENDED: u8 = 1;
/// Its result and ratings have been counted.
pub(crate) const SETTLED: u8 = 2;
/// Its log is one row.
pub(crate) const PACKED: u8 = 3;
