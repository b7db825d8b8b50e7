//! A backup on disk: an SQLite database in one Zstandard frame, whose checksum is what shows damage.

use std::{
    fs::File,
    io::{self, ErrorKind},
    path::Path,
};

use anyhow::{Context, Result};
use flagfall_store::Store;
use tempfile::TempDir;

const DAMAGED: &str = "it is damaged, or is no flagfall backup, and nothing was changed";

/// The file appears whole or not at all, and never in place of another.
pub fn pack(database: &Path, to: &Path) -> Result<()> {
    let packed = tempfile::NamedTempFile::new_in(database.parent().expect("a file has a folder"))?;
    let mut encoder = zstd::Encoder::new(packed, zstd::DEFAULT_COMPRESSION_LEVEL)?;
    encoder.include_checksum(true)?;
    io::copy(&mut File::open(database)?, &mut encoder)?;
    let packed = encoder.finish()?;
    packed.as_file().sync_all()?;
    zstd::stream::copy_decode(packed.reopen()?, io::sink()).context("it did not read back")?;
    packed.persist_noclobber(to)?;
    Ok(File::open(to.parent().expect("a file has a folder"))?.sync_all()?)
}

/// The backup's database, brought up to this release's schema.
pub async fn unpack(backup: File, scratch: &TempDir) -> Result<Store> {
    let path = scratch.path().join("backup.db");
    match zstd::stream::copy_decode(backup, File::create(&path)?) {
        Err(error) if matches!(error.kind(), ErrorKind::Other | ErrorKind::UnexpectedEof) => {
            Err(error).context(DAMAGED)
        }
        other => other.with_context(|| format!("cannot unpack it in {}", scratch.path().display())),
    }?;
    let store = Store::sqlite(&path).await.context(DAMAGED)?;
    // Migrating would turn an empty file into a valid backup of nothing.
    store.schema_version().await.context(DAMAGED)?;
    store.migrate().await?;
    Ok(store)
}
