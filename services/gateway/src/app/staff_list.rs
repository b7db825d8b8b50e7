//! Who had a role a moment ago. It spares the database a question for each of a tournament's readers.

use std::{sync::Arc, time::Duration};

use flagfall_game::PlayerId;
use flagfall_store::Directory;
use moka::future::Cache;

use super::error::{Error, Result};

const KNOWN_FOR: Duration = Duration::from_secs(2);

pub struct StaffList {
    directory: Directory,
    known: Cache<(), Arc<[PlayerId]>>,
}

impl StaffList {
    pub fn new(directory: Directory) -> Self {
        Self { directory, known: Cache::builder().time_to_live(KNOWN_FOR).build() }
    }

    pub async fn contains(&self, player: PlayerId) -> Result<bool> {
        let read = async { Ok::<_, Error>(self.directory.staff().await?.into()) };
        Ok(self.known.try_get_with((), read).await.map_err(Arc::unwrap_or_clone)?.contains(&player))
    }

    pub fn forget(&self) {
        self.known.invalidate_all();
    }
}
