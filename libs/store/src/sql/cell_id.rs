//! What the directory and a cell's database both know that cell by.

use super::statement::Value;

/// It is random, so that no site can take another's cell for its own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CellId(pub i64);

impl CellId {
    /// The cell that shares the directory's database. A site of one cell has only this.
    pub const FIRST: Self = Self(0);
}

impl From<CellId> for Value {
    fn from(cell: CellId) -> Self {
        cell.0.into()
    }
}
