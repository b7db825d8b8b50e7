//! The site's settings: stored once, and followed by each process that needs them.

use std::{sync::Arc, time::Duration};

use flagfall_model::{FixedSettings, SiteSettings, Visibility, WordList};
use flagfall_telemetry::warn_rarely;
use serde_json::{Map, Value as Json};
use tokio::{
    sync::{Mutex, watch},
    time::sleep,
};

use super::{audit::NewAuditEntry, handle::Directory};
use crate::sql::{Denial, Result, Rows, StoreError, Transaction, sql};

const READ_EVERY: Duration = Duration::from_secs(1);

type Fields = Map<String, Json>;

fn fields(settings: &SiteSettings) -> Fields {
    match serde_json::to_value(settings) {
        Ok(Json::Object(fields)) => fields,
        _ => unreachable!("settings are a struct"),
    }
}

/// What a later release has stored stays.
pub(super) async fn change(
    transaction: &mut Transaction,
    edit: impl FnOnce(SiteSettings) -> Result<SiteSettings>,
) -> Result<()> {
    let lock = sql!(
        "INSERT INTO settings (id, revision, body) VALUES (0, 1, '{{}}')
         ON CONFLICT (id) DO UPDATE SET revision = settings.revision + 1 RETURNING body"
    );
    let row = transaction.run(lock).await?.pop().expect("it has written a row");
    let mut stored: Fields = row.json("body")?;
    stored.extend(fields(&edit(row.json("body")?)?));
    transaction.run(sql!("UPDATE settings SET body = ?", Json::Object(stored).to_string())).await.map(drop)
}

impl Directory {
    /// With their revision, unless that is `known`. Before any change it is 0.
    pub async fn settings_unless(&self, known: Option<u64>) -> Result<Option<(u64, SiteSettings)>> {
        let select = sql!(
            "SELECT revision, CASE WHEN revision <> ? THEN body ELSE '{{}}' END AS body FROM settings",
            known.map_or(-1, u64::cast_signed)
        );
        let found = self.db.read(select).await?.one(|row| Ok((row.int("revision")?, row.json("body")?)))?;
        Ok(Some(found.unwrap_or_default()).filter(|(revision, _)| Some(*revision) != known))
    }

    /// Replaces these fields of [`SiteSettings`].
    pub async fn change_settings(&self, new: Fields, audit: NewAuditEntry) -> Result<()> {
        let edit = |before| {
            let mut all = fields(&before);
            if let Some(unknown) = new.keys().find(|&name| !all.contains_key(name)) {
                return Err(Denial::NoSuchSetting(unknown.clone()).into());
            }
            all.extend(new);
            serde_json::from_value(all.into()).map_err(|cause| StoreError::Unreadable(cause.to_string()))
        };
        let mut transaction = self.db.begin().await?;
        change(&mut transaction, edit).await?;
        transaction.commit_with(Some(audit)).await
    }
}

/// The settings as they hold in this process.
pub struct InForce {
    /// `None` until they have been read. A further cell starts without the directory.
    revision: Option<u64>,
    pub settings: SiteSettings,
    pub words: WordList,
}

impl InForce {
    pub fn is_known(&self) -> bool {
        self.revision.is_some()
    }

    /// Not while that is unknown.
    pub fn admits_visitors(&self) -> bool {
        self.is_known() && self.settings.visibility == Visibility::Public
    }

    pub fn admits_guests(&self) -> bool {
        self.settings.guests && self.settings.visibility == Visibility::Public
    }
}

pub struct LiveSettings {
    directory: Directory,
    pub fixed: FixedSettings,
    current: watch::Sender<Arc<InForce>>,
    /// So that a slow read cannot undo a later one.
    reading: Mutex<()>,
}

impl LiveSettings {
    pub fn new(directory: Directory, fixed: FixedSettings) -> Arc<Self> {
        let unread =
            InForce { revision: None, settings: fixed.over(SiteSettings::default()), words: WordList::default() };
        Arc::new(Self { directory, fixed, current: watch::Sender::new(Arc::new(unread)), reading: Mutex::default() })
    }

    pub fn get(&self) -> Arc<InForce> {
        self.current.borrow().clone()
    }

    pub fn changes(&self) -> watch::Receiver<Arc<InForce>> {
        self.current.subscribe()
    }

    /// A visibility that was given as a flag is also stored, so that a process which lacks the flag opens nothing.
    pub async fn refresh(&self) -> Result<()> {
        let _turn = self.reading.lock().await;
        let known = self.get().revision;
        let Some((revision, stored)) = self.directory.settings_unless(known).await? else { return Ok(()) };
        if let Some(visibility) = self.fixed.visibility.filter(|&fixed| known.is_none() && fixed != stored.visibility) {
            let mut transaction = self.directory.db.begin().await?;
            change(&mut transaction, |before| Ok(SiteSettings { visibility, ..before })).await?;
            transaction.commit_with(Some(NewAuditEntry::new("change_settings", "visibility, by a flag"))).await?;
        }
        let words = WordList::new(&stored.words);
        self.current.send_replace(Arc::new(InForce {
            revision: Some(revision),
            settings: self.fixed.over(stored),
            words,
        }));
        Ok(())
    }

    /// It never ends.
    pub async fn follow(self: Arc<Self>) {
        loop {
            self.refresh().await.unwrap_or_else(|error| warn_rarely!(%error, "cannot read the site's settings"));
            sleep(READ_EVERY).await;
        }
    }
}
