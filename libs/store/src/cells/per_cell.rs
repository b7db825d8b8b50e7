//! Something that a process keeps for each cell but its own, such as a router or a job, as cells come and go.

use std::sync::{Arc, Weak};

use parking_lot::RwLock;

use super::{known::Cells, listed::Listed};
use crate::{
    directory::{CellEntry, CellStores},
    sql::{CellId, Database},
};

type Kept<T> = RwLock<Vec<(CellId, CellStores, Arc<T>)>>;

pub struct PerCell<T>(Arc<Kept<T>>);

impl<T> Clone for PerCell<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> Default for PerCell<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> PerCell<T> {
    pub fn get(&self, cell: CellId) -> Option<Arc<T>> {
        self.0.read().iter().find(|(id, ..)| *id == cell).map(|(.., each)| each.clone())
    }

    pub fn all(&self) -> Vec<Arc<T>> {
        self.0.read().iter().map(|(.., each)| each.clone()).collect()
    }
}

impl Cells {
    /// Each is dropped when its cell is removed, and made anew when its stores move. `make` is asked again each second
    /// for as long as it gives nothing.
    pub fn for_each_other<T: Send + Sync + 'static>(
        &self,
        make: impl Fn(&CellEntry, &Database) -> Option<T> + Send + 'static,
    ) -> PerCell<T> {
        let all = PerCell::default();
        let weak = Arc::downgrade(&all.0);
        let own = self.own();
        let mut listed = self.listed.subscribe();
        listed.mark_changed();
        tokio::spawn(async move {
            while listed.changed().await.is_ok()
                && let Some(kept) = Weak::<Kept<T>>::upgrade(&weak)
            {
                let others = Vec::from_iter(listed.borrow().iter().filter(|cell| cell.entry.id != own).cloned());
                let mut kept = kept.write();
                kept.retain(|(id, stores, _)| {
                    others.iter().any(|it| it.entry.id == *id && it.entry.settings.stores == *stores)
                });
                for Listed { entry, contact } in others {
                    if kept.iter().all(|(id, ..)| *id != entry.id)
                        && let Some(made) = make(&entry, &contact.db)
                    {
                        kept.push((entry.id, entry.settings.stores, Arc::new(made)));
                    }
                }
            }
        });
        all
    }
}
