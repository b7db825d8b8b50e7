//! Which cell a database is. The directory's has no identity.

use crate::sql::{CellId, Database, Result, Rows, StoreError, sql};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Identity {
    pub id: CellId,
    pub name: String,
}

pub(crate) fn removed() -> StoreError {
    StoreError::Misfit("this cell has been removed: stop its processes, or give a new cell an empty database".into())
}

pub(crate) async fn read(db: &Database) -> Result<Option<Identity>> {
    let rows = db.read(sql!("SELECT id, name FROM cell_identity")).await?;
    rows.one(|row| Ok(Identity { id: CellId(row.int("id")?), name: row.get("name")? }))
}

/// Fails unless the database is that of this cell.
pub(crate) async fn check(db: &Database, id: CellId) -> Result<()> {
    match read(db).await? {
        found if found.as_ref().map_or(CellId::FIRST, |found| found.id) == id => Ok(()),
        Some(Identity { name, .. }) if id == CellId::FIRST => Err(StoreError::Misfit(format!(
            "--database-url leads to the cell {name}: give it the directory, and the cell's as --cell-database-url"
        ))),
        _ => Err(StoreError::Misfit("the URL that was entered for the cell leads to another database".into())),
    }
}
