//! The handle on the bridge. Each module beside this one adds one kind of work.

use std::sync::Arc;

use async_trait::async_trait;
use flagfall_game::{Event, GameId};

use crate::{
    cells::Cells,
    sql::{CellId, Database},
};

/// What the shards can say sooner than a database.
#[async_trait]
pub trait Owners: Send + Sync {
    /// The journal has no index by game, but each game's owner has its tail in memory. Gives at least the events that
    /// only the journal has, or `None` if the owner does not say at once.
    async fn tail(&self, cell: CellId, game: GameId) -> Option<Vec<Event>>;

    /// Whether the cell's running games need all the room that it has.
    fn is_busy(&self, cell: CellId) -> bool;
}

#[derive(Clone)]
pub struct Bridge {
    /// The directory's.
    pub(super) db: Database,
    pub(super) cells: Cells,
    pub(super) owners: Option<Arc<dyn Owners>>,
}

impl Bridge {
    pub fn between(cells: &Cells) -> Self {
        Self { db: cells.directory.db.clone(), cells: cells.clone(), owners: None }
    }

    /// Searches the journal for a running game only if its owner does not answer, and gives a busy cell no game.
    pub fn asking(self, owners: impl Owners + 'static) -> Self {
        Self { owners: Some(Arc::new(owners)), ..self }
    }
}
