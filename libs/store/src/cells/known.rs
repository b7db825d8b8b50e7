//! The list of cells, which every gateway, matchmaker and fanout reads again each second.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::Duration,
};

use flagfall_game::{GameId, Moment};
use flagfall_telemetry::{Condition, warn_rarely};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use tokio_util::task::AbortOnDropHandle;

use super::{contact::Contact, gauges::Gauges, listed::Listed};
use crate::{
    cell::{Clock, identity},
    directory::{CellEntry, Directory},
    sql::{CellId, Database, Reading, Result, StoreError},
};

const READ_EVERY: Duration = Duration::from_secs(1);
/// A further cell starts without the directory if that is silent for so long.
const READ_PATIENCE: Duration = Duration::from_secs(4);
const MAX_PLACES: u64 = 1_000_000;
const PLACE_KEPT_FOR: Duration = Duration::from_secs(3_600);

/// From a cell's URL, with this process's password.
pub type OpenDatabase = dyn Fn(&str) -> Result<Database> + Send + Sync;

#[derive(Clone)]
pub struct Cells {
    pub(crate) directory: Arc<Contact>,
    pub(crate) own: Arc<Contact>,
    pub(super) listed: watch::Sender<Vec<Listed>>,
    /// The cells of games that are in use. A game never changes its cell.
    pub(crate) places: moka::future::Cache<GameId, CellId>,
}

impl Cells {
    /// For a process of the first cell. Until the list is read, it knows no other.
    pub fn first(directory: &Database) -> Self {
        let directory = Contact::new(CellId::FIRST, directory.clone());
        let places = moka::future::Cache::builder().max_capacity(MAX_PLACES).time_to_idle(PLACE_KEPT_FOR).build();
        Self { own: directory.clone(), directory, listed: watch::Sender::default(), places }
    }

    /// Fails if the flags and the databases do not fit together. `own` is a further cell's database.
    pub async fn join(directory: &Database, name: Option<&str>, own: Option<&Database>) -> Result<Self> {
        let misfit = |why: String| Err(StoreError::Misfit(why));
        let mut cells = Self::first(directory);
        let Some(own) = own else {
            identity::check(directory, CellId::FIRST).await?;
            let first = Directory::on(directory).cells().await?.into_iter().next().map(|first| first.settings.name);
            return match first.zip(name).filter(|(first, name)| first != name) {
                Some((first, name)) => {
                    misfit(format!("the first cell is {first}, so {name} needs --cell-database-url"))
                }
                None => Ok(cells),
            };
        };
        match identity::read(own).await? {
            Some(found) if Some(&*found.name) == name => cells.own = Contact::new(found.id, own.clone()),
            Some(found) => {
                return misfit(format!(
                    "--cell-database-url is the database of the cell {}: give each its own",
                    found.name
                ));
            }
            None => return Err(StoreError::NotEntered),
        }
        match cells.read().await {
            Err(error @ StoreError::Misfit(_)) => Err(error),
            _ => Ok(cells),
        }
    }

    async fn read(&self) -> Result<Vec<CellEntry>> {
        let entries = timeout(READ_PATIENCE, self.directory().cells()).await??;
        if self.own() != CellId::FIRST && entries.iter().all(|entry| entry.id != self.own()) {
            let why = "this directory has no such cell: --database-url is another site's, or the cell has been removed";
            return Err(StoreError::Misfit(why.into()));
        }
        Ok(entries)
    }

    /// Keeps the list current, and says in `condition` what is wrong with any cell. It returns only if this process's
    /// own cell is not on the list.
    pub async fn follow(self, open: Box<OpenDatabase>, clock: Clock, condition: Condition) -> StoreError {
        let watch = |contact: &Arc<Contact>| AbortOnDropHandle::new(tokio::spawn(contact.clone().watch(clock.clone())));
        let _directorys = (self.own() != CellId::FIRST).then(|| watch(&self.directory));
        let mut watches = HashMap::new();
        let mut said = String::new();
        let mut gauges = Gauges::default();
        condition.met();
        loop {
            match self.read().await {
                Ok(entries) => {
                    watches.retain(|id, _| entries.iter().any(|entry| entry.id == *id));
                    let list = |entry: CellEntry| {
                        let contact = self.contact_for(&entry).or_else(|| {
                            let opened = open(entry.settings.stores.database_url.as_ref()?);
                            let opened = opened.inspect_err(|error| warn_rarely!(%error, "a cell's URL is not valid"));
                            let contact = Contact::new(entry.id, opened.ok()?);
                            watches.insert(entry.id, watch(&contact));
                            Some(contact)
                        })?;
                        Some(Listed { entry, contact })
                    };
                    self.listed.send_replace(entries.into_iter().filter_map(list).collect());
                }
                Err(error @ StoreError::Misfit(_)) => return error,
                // The list that was read last stays.
                Err(_) => {}
            }
            let several = self.are_several().then(|| self.listed.borrow().clone());
            let troubles = gauges.report(&self.directory, several, clock.now());
            if troubles.is_empty() {
                condition.met()
            } else {
                condition.falter(&troubles)
            }
            if std::mem::replace(&mut said, troubles) != said {
                match &*said {
                    "" => tracing::info!("every cell answers"),
                    troubles => tracing::warn!("{troubles}"),
                }
            }
            sleep(READ_EVERY).await;
        }
    }

    /// The one that there is already, if it still leads to this cell.
    fn contact_for(&self, entry: &CellEntry) -> Option<Arc<Contact>> {
        let is_same = |known: &&Listed| {
            known.entry.id == entry.id && known.entry.settings.stores.database_url == entry.settings.stores.database_url
        };
        let ours = [&self.directory, &self.own].into_iter().find(|contact| contact.id == entry.id).cloned();
        ours.or_else(|| self.listed.borrow().iter().find(is_same).map(|known| known.contact.clone()))
    }

    /// What the process's watch on its own database has found.
    pub fn note_own(&self, reading: Result<&Reading, &StoreError>, clock: &Clock) {
        self.own.note(reading, clock);
    }

    pub fn own(&self) -> CellId {
        self.own.id
    }

    pub fn directory(&self) -> Directory {
        Directory::on(&self.directory.db)
    }

    /// If not, every game is in the directory's database, and nothing need be looked up.
    pub fn are_several(&self) -> bool {
        self.own() != CellId::FIRST || self.listed.borrow().len() > 1
    }

    /// The games of a cell that is no longer listed have gone to the first.
    pub(crate) fn contact(&self, cell: CellId) -> Arc<Contact> {
        let listed = || self.listed.borrow().iter().find(|known| known.entry.id == cell).map(|it| it.contact.clone());
        if cell == self.own() { self.own.clone() } else { listed().unwrap_or_else(|| self.directory.clone()) }
    }

    /// All but the first, and this process's own before the rest.
    pub(crate) fn further(&self) -> Vec<Arc<Contact>> {
        let listed = self.listed.borrow();
        let others = listed.iter().map(|known| &known.contact).filter(|contact| contact.id != self.own());
        [&self.own].into_iter().chain(others).filter(|contact| contact.id != CellId::FIRST).cloned().collect()
    }

    pub(crate) fn open(&self, now: Moment) -> Vec<CellEntry> {
        self.listed.borrow().iter().filter(|cell| cell.is_open(now)).map(|cell| cell.entry.clone()).collect()
    }

    /// The first cell's.
    pub(crate) fn default_region(&self) -> Option<String> {
        self.listed.borrow().first().map(|first| first.entry.settings.region.clone())
    }

    /// The origins at which browsers reach the cells.
    pub fn urls(&self) -> Vec<String> {
        self.listed.borrow().iter().filter_map(|cell| cell.entry.settings.url.clone()).collect()
    }

    /// Each region that has an open cell with a URL, and the first such URL.
    pub fn doors(&self, now: Moment) -> BTreeMap<String, String> {
        self.open(now).into_iter().rev().filter_map(|cell| Some((cell.settings.region, cell.settings.url?))).collect()
    }

    /// Makes a call that needs this cell. Where there is only one, it waits as long as any call does.
    pub(crate) async fn call<T>(&self, cell: &Contact, call: impl Future<Output = Result<T>>) -> Result<T> {
        if self.are_several() { cell.unless_away(call).await } else { call.await }
    }
}
