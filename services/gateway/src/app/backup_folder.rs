//! The folder that holds the site's own backups, and how this gateway's last attempt to add one went.

use std::{
    cmp::Reverse,
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use flagfall_api::BackupFile;
use flagfall_game::Moment;
use jiff::{Timestamp, civil::DateTime, tz::TimeZone};
use parking_lot::Mutex;
use tokio::fs;

/// In UTC. No other file in the folder is listed or served.
const FILE_NAME: &str = "flagfall-%Y-%m-%d-%H%M%S.backup";
const SCRATCH_PREFIX: &str = ".flagfall-";
const ABANDONED_AFTER: Duration = Duration::from_secs(6 * 3_600);

type Write = dyn Fn(&Path) -> Result<(), String> + Send + Sync;

pub struct BackupFolder {
    /// A cluster's gateways share it.
    pub path: PathBuf,
    /// Makes a backup as this file, whole or not at all. It blocks.
    pub write: Arc<Write>,
}

#[derive(Default)]
pub(super) struct Attempt {
    pub is_running: bool,
    pub failure: Option<String>,
}

pub(super) struct Backups {
    pub folder: Option<BackupFolder>,
    pub attempt: Mutex<Attempt>,
}

impl Backups {
    pub fn new(folder: Option<BackupFolder>) -> Self {
        Self { folder, attempt: Mutex::default() }
    }
}

fn time_of(name: &str) -> Option<i64> {
    Some(DateTime::strptime(FILE_NAME, name).ok()?.to_zoned(TimeZone::UTC).ok()?.timestamp().as_millisecond())
}

impl BackupFolder {
    /// The latest first.
    pub(super) async fn files(&self) -> io::Result<Vec<BackupFile>> {
        let mut files = Vec::new();
        let mut entries = match fs::read_dir(&self.path).await {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(files),
            entries => entries?,
        };
        while let Some(entry) = entries.next_entry().await? {
            let name = entry.file_name().to_string_lossy().into_owned();
            if let Some(at_ms) = time_of(&name) {
                files.push(BackupFile { name, at_ms, bytes: entry.metadata().await?.len() });
            }
        }
        files.sort_by_key(|file| Reverse(file.at_ms));
        Ok(files)
    }

    /// A process that stops during a backup leaves its scratch folder, with a copy of the database.
    async fn remove_leftovers(&self) -> io::Result<()> {
        let mut entries = fs::read_dir(&self.path).await?;
        while let Some(entry) = entries.next_entry().await? {
            if entry.file_name().to_string_lossy().starts_with(SCRATCH_PREFIX)
                && entry.metadata().await?.modified()?.elapsed().is_ok_and(|age| age > ABANDONED_AFTER)
            {
                fs::remove_dir_all(entry.path()).await?;
            }
        }
        Ok(())
    }

    /// Older ones go only once the new one is there.
    pub(super) async fn add(&self, now: Moment, kept: usize) -> io::Result<()> {
        fs::DirBuilder::new().recursive(true).mode(0o700).create(&self.path).await?;
        let name = Timestamp::from_millisecond(now.0).map_err(io::Error::other)?.strftime(FILE_NAME).to_string();
        let file = self.path.join(name);
        let write = self.write.clone();
        if !fs::try_exists(&file).await? {
            tokio::task::spawn_blocking(move || write(&file)).await?.map_err(io::Error::other)?;
        }
        self.remove_leftovers().await?;
        for old in self.files().await?.into_iter().skip(kept) {
            fs::remove_file(self.path.join(old.name)).await?;
        }
        Ok(())
    }
}
