//! The handle on the bridge. Each module beside this one adds one kind of work.

use std::sync::Arc;

use async_trait::async_trait;
use flagfall_game::{Event, GameId};

use crate::sql::Database;

/// The journal has no index by game, but each game's owner has its tail in memory.
#[async_trait]
pub trait Owners: Send + Sync {
    /// At least the events that only the journal has, or `None` if the owner does not say at once.
    async fn tail(&self, game: GameId) -> Option<Vec<Event>>;
}

#[derive(Clone)]
pub struct Bridge {
    pub(super) db: Database,
    pub(super) owners: Option<Arc<dyn Owners>>,
}

impl Bridge {
    pub fn on(db: &Database) -> Self {
        Self { db: db.clone(), owners: None }
    }

    /// Searches the journal for a running game only if its owner does not answer.
    pub fn asking(self, owners: impl Owners + 'static) -> Self {
        Self { owners: Some(Arc::new(owners)), ..self }
    }
}
