//! `flagfall backup`, `restore` and `move`. Each is one compared copy from a store to a store.

mod file;

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::Args;
use flagfall_gateway::BackupFolder;
use flagfall_store::{Access, Census, CopyError, Database, Existing, OpenDatabase, StoreError};
use tempfile::TempDir;

use crate::{
    flags,
    folder::{self, Folder},
};

const CONNECTIONS: u32 = 2;

/// Where a club's data is, or is to be.
#[derive(Args, Clone)]
pub struct Place {
    /// The data folder [default: flagfall-data]
    #[arg(long, env = "FLAGFALL_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Postgres instead, as postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(long, env = "FLAGFALL_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: Option<String>,
    /// Postgres's password, if it is not in the URL
    #[arg(long, env = "FLAGFALL_DATABASE_PASSWORD", hide_env_values = true, value_name = "PASSWORD")]
    database_password: Option<String>,
}

enum Home {
    Folder(Folder),
    Postgres(Database),
}

impl Place {
    pub fn folder(folder: &Folder) -> Self {
        Self { data_dir: Some(folder.path().into()), database_url: None, database_password: None }
    }

    pub fn postgres(services: &flags::Services) -> Self {
        let database_url = Some(services.database_url.clone());
        Self { data_dir: None, database_url, database_password: services.database_password.clone() }
    }

    /// For the backups that a server makes of this place itself.
    pub fn backed_up_in(self, folder: &Path) -> Result<BackupFolder> {
        let write = move |file: &Path| write(file, self.clone()).map(drop).map_err(|error| format!("{error:#}"));
        Ok(BackupFolder { path: std::path::absolute(folder)?, write: Arc::new(write) })
    }

    /// The URL may come from a variable or a file that its user has forgotten, so it never wins silently.
    fn home(self, access: Access) -> Result<Home> {
        match (self.data_dir, self.database_url) {
            (Some(_), Some(_)) => bail!("both --data-dir and --database-url are set, as flags or variables: keep one"),
            (None, Some(url)) => postgres(&url, &self.database_password, access).map(Home::Postgres),
            (path, None) => Folder::at(&path.unwrap_or(folder::DEFAULT.into())).map(Home::Folder),
        }
    }
}

#[derive(Args)]
pub struct Backup {
    /// The file to make. It holds password hashes and chat, so keep it private
    file: PathBuf,
    #[command(flatten)]
    place: Place,
}

#[derive(Args)]
pub struct Restore {
    /// What `flagfall backup` made
    file: PathBuf,
    #[command(flatten)]
    place: Place,
    /// Replace the data that is there. A folder keeps its old database aside; Postgres does not
    #[arg(long)]
    replace: bool,
}

#[derive(Args)]
pub struct Move {
    /// The data folder, whose data stays where it is too
    #[arg(long, env = "FLAGFALL_DATA_DIR", default_value = folder::DEFAULT, value_name = "DIR")]
    data_dir: PathBuf,
    /// An empty Postgres database, as postgres://USER:PASSWORD@HOST/DATABASE
    #[arg(long, env = "FLAGFALL_DATABASE_URL", hide_env_values = true, value_name = "URL")]
    database_url: String,
    /// Postgres's password, if it is not in the URL
    #[arg(long, env = "FLAGFALL_DATABASE_PASSWORD", hide_env_values = true, value_name = "PASSWORD")]
    database_password: Option<String>,
}

pub fn backup(Backup { file, place }: Backup) -> Result<()> {
    let file = std::path::absolute(file)?;
    let census = write(&file, place)?;
    println!("Backed up to {}. {}", file.display(), compared(census));
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn write(file: &Path, place: Place) -> Result<Census> {
    ensure!(!file.exists(), "{} exists already: choose a new name", file.display());
    let open = flags::opener(&place.database_password, CONNECTIONS, Access::Read);
    let source = match place.home(Access::Read)? {
        Home::Postgres(database) => database.check().await.map(|()| database).context("cannot read from Postgres")?,
        Home::Folder(folder) => Database::sqlite_read_only(&existing_database(&folder)?).await?,
    };
    let scratch = scratch_in(file.parent().context("name a file")?)?;
    let (copy, census) = copy_to_sqlite(&source, &scratch, &open).await.context("cannot copy the database")?;
    source.close().await;
    file::pack(&copy, file).with_context(|| format!("cannot write {}", file.display()))?;
    Ok(census)
}

#[tokio::main(flavor = "current_thread")]
pub async fn restore(Restore { file, place, replace }: Restore) -> Result<()> {
    let backup = File::open(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let restored = match place.home(Access::Write)? {
        Home::Folder(folder) => restore_folder(backup, &folder, replace).await,
        Home::Postgres(database) => restore_postgres(backup, &database, replace).await,
    };
    restored.with_context(|| format!("cannot restore {}", file.display()))
}

async fn restore_folder(backup: File, folder: &Folder, replace: bool) -> Result<()> {
    let _lock = folder.lock()?;
    let is_occupied = folder.database().exists();
    ensure!(replace || !is_occupied, "{folder} already holds a database: add --replace, or choose another --data-dir");
    // The new database is complete before the old one is touched, and the old one need not be readable.
    let scratch = scratch_in(folder.path())?;
    let (copy, census) = copy_to_sqlite(&file::unpack(backup, &scratch).await?, &scratch, &no_cell).await?;
    if let Some(aside) = set_aside(folder).with_context(|| format!("cannot set the database in {folder} aside"))? {
        println!("The database that was there is now in {}.", aside.display());
    }
    fs::rename(copy, folder.database())?;
    File::open(folder.path())?.sync_all()?;
    println!("Restored to {folder}. {}", compared(census));
    Ok(())
}

async fn restore_postgres(backup: File, target: &Database, replace: bool) -> Result<()> {
    let scratch = scratch_in(&std::env::temp_dir())?;
    let existing = if replace { Existing::Replace } else { Existing::Refuse };
    let census =
        file::unpack(backup, &scratch).await?.copy_to(target, existing, &no_cell).await.map_err(
            |error| match error {
                CopyError::Occupied(_) => anyhow!("{error}: add --replace to delete them"),
                other => other.into(),
            },
        )?;
    println!("Restored to Postgres. {}", compared(census));
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
pub async fn move_to_postgres(flags: Move) -> Result<()> {
    let folder = Folder::at(&flags.data_dir)?;
    let file = existing_database(&folder)?;
    // A move that was played after the copy would be lost.
    let _lock = folder.lock()?;
    let source = Database::sqlite(&file).await?;
    source.migrate().await?;
    let census = source
        .copy_to(&postgres(&flags.database_url, &flags.database_password, Access::Write)?, Existing::Refuse, &no_cell)
        .await;
    source.close().await;
    println!("Moved to Postgres. {}", compared(census.context("cannot move to Postgres")?));
    Ok(())
}

fn postgres(url: &str, password: &Option<String>, access: Access) -> Result<Database> {
    flags::postgres(url, password, CONNECTIONS, access)
}

/// A file never makes this process connect to anything.
fn no_cell(_: &str) -> Result<Database, StoreError> {
    Err(StoreError::Unreadable("only a directory on Postgres has cells".into()))
}

fn existing_database(folder: &Folder) -> Result<PathBuf> {
    let exists = folder.database().try_exists().with_context(|| format!("cannot read {folder}"))?;
    ensure!(exists, "{folder} holds no database: name the server's folder with --data-dir");
    Ok(folder.database())
}

/// A private folder on the same disk, so that a finished file can be renamed into place.
fn scratch_in(folder: &Path) -> Result<TempDir> {
    let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    let made = tempfile::Builder::new().prefix(".flagfall-").permissions(private).tempdir_in(folder);
    made.with_context(|| format!("cannot write to {}", folder.display()))
}

async fn copy_to_sqlite(source: &Database, scratch: &TempDir, open: &OpenDatabase) -> Result<(PathBuf, Census)> {
    let path = scratch.path().join("copy.db");
    let target = Database::sqlite(&path).await?;
    let census = source.copy_to(&target, Existing::Refuse, open).await?;
    target.close().await;
    // Closing moves SQLite's journal into the file, and says nothing if it cannot.
    ensure!(!path.with_extension("db-wal").exists(), "the copy could not be finished: is the disk full?");
    Ok((path, census))
}

/// Moves whichever of the database's files there are into a new folder, and gives that folder.
fn set_aside(folder: &Folder) -> std::io::Result<Option<PathBuf>> {
    let mut files = Vec::from(["db", "db-wal", "db-shm"].map(|ending| folder.database().with_extension(ending)));
    files.retain(|file| file.exists());
    if files.is_empty() {
        return Ok(None);
    }
    let prefix = jiff::Timestamp::now().strftime("replaced-%F-").to_string();
    let aside = tempfile::Builder::new().prefix(&prefix).tempdir_in(folder.path())?.keep();
    for file in files {
        fs::rename(&file, aside.join(file.file_name().expect("a file has a name")))?;
    }
    Ok(Some(aside))
}

fn compared(Census { players, ratings, games, rows }: Census) -> String {
    format!("Compared all {rows} rows, and they match (players: {players}, ratings: {ratings}, games: {games}).")
}
