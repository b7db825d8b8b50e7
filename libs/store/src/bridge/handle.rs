//! The handle on the bridge. Each module beside this one adds one kind of work.

use crate::sql::Database;

#[derive(Clone)]
pub struct Bridge {
    pub(super) db: Database,
}

impl Bridge {
    pub fn on(db: &Database) -> Self {
        Self { db: db.clone() }
    }
}
