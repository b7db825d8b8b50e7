//! A club's data folder: the database, the lock on it, and how `flagfall admin` finds its server.

use std::{
    fmt,
    fs::{self, File, TryLockError},
    io::{ErrorKind, Write},
    net::{Ipv4Addr, SocketAddr},
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};

pub const DEFAULT: &str = "flagfall-data";

pub struct Folder(PathBuf);

impl fmt::Display for Folder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.display().fmt(f)
    }
}

impl Folder {
    pub fn at(path: &Path) -> Result<Self> {
        std::path::absolute(path).map(Self).context("--data-dir is not a path")
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn for_shell(&self) -> String {
        format!("'{}'", self.to_string().replace('\'', r"'\''"))
    }

    pub fn database(&self) -> PathBuf {
        self.0.join("flagfall.db")
    }

    pub fn admin_token_file(&self) -> PathBuf {
        self.0.join("admin-token")
    }

    fn admin_url_file(&self) -> PathBuf {
        self.0.join("admin-url")
    }

    /// Makes the folder if it is missing. Two processes on one folder would each depose the other's shard. The lock
    /// lasts until its file is dropped or the process ends.
    pub fn lock(&self) -> Result<File> {
        let open = || {
            fs::DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
            // SQLite makes files of its own here, and its message would not say so.
            tempfile::tempfile_in(&self.0)?;
            File::create(self.0.join("lock"))
        };
        let lock = open().with_context(|| format!("cannot write to {self} (choose another folder with --data-dir)"))?;
        match lock.try_lock() {
            Ok(()) => Ok(lock),
            Err(TryLockError::WouldBlock) => {
                bail!("another flagfall is using {self}: stop it, or choose another --data-dir")
            }
            Err(TryLockError::Error(error)) => Err(error).with_context(|| format!("cannot lock {self}")),
        }
    }

    pub fn admin_token(&self) -> Result<Option<String>> {
        read_line(&self.admin_token_file())
    }

    /// The one that is there, or else a new one.
    pub fn make_admin_token(&self) -> Result<String> {
        if let Some(token) = self.admin_token()? {
            return Ok(token);
        }
        let token = hex::encode(rand::random::<[u8; 24]>());
        write_line(&self.admin_token_file(), &token).map(|()| token)
    }

    /// Where the folder's server last had its admin listener.
    pub fn admin_url(&self) -> Result<Option<String>> {
        read_line(&self.admin_url_file())
    }

    pub fn note_admin_address(&self, mut address: SocketAddr) -> Result<()> {
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        write_line(&self.admin_url_file(), &format!("http://{address}"))
    }
}

/// `None` if the file is missing or empty.
fn read_line(path: &Path) -> Result<Option<String>> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(Some(text.trim().to_owned()).filter(|line| !line.is_empty())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}

fn write_line(path: &Path, line: &str) -> Result<()> {
    let write = || writeln!(File::options().write(true).create(true).truncate(true).mode(0o600).open(path)?, "{line}");
    write().with_context(|| format!("cannot write {}", path.display()))
}
