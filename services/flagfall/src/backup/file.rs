//! A backup on disk: an SQLite database in one Zstandard frame, whose checksum is what shows damage.

use std::{
    fs::File,
    io::{self, ErrorKind, Read},
    path::Path,
};

use anyhow::{Context, Result};
use flagfall_store::Database;
use tempfile::TempDir;

const DAMAGED: &str = "it is damaged, or is no flagfall backup, and nothing was changed";
/// A backup's tables are made before any row is copied, so its schema is in its first pages.
const SCHEMA_WITHIN_BYTES: u64 = 256 << 10;
const FIRST_TABLE: &[u8] = b"CREATE TABLE players";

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
pub async fn unpack(backup: File, scratch: &TempDir) -> Result<Database> {
    let path = scratch.path().join("backup.db");
    match decompress(backup, &path) {
        Err(error) if matches!(error.kind(), ErrorKind::Other | ErrorKind::UnexpectedEof) => {
            Err(error).context(DAMAGED)
        }
        other => other.with_context(|| format!("cannot unpack it in {}", scratch.path().display())),
    }?;
    let database = Database::sqlite(&path).await.context(DAMAGED)?;
    database.schema_version().await.context(DAMAGED)?;
    database.migrate().await?;
    Ok(database)
}

/// Writes nothing of a file that does not begin as a backup does, and no more than its beginning announces.
fn decompress(backup: File, to: &Path) -> io::Result<()> {
    let mut content = zstd::Decoder::new(backup)?;
    let mut beginning = Vec::new();
    (&mut content).take(SCHEMA_WITHIN_BYTES).read_to_end(&mut beginning)?;
    let length = announced_length(&beginning).ok_or_else(|| io::Error::other("it holds no flagfall database"))?;
    let mut whole = beginning.as_slice().chain(content);
    if io::copy(&mut (&mut whole).take(length), &mut File::create(to)?)? < length || whole.read(&mut [0])? > 0 {
        return Err(io::Error::other("its database is not as long as it says"));
    }
    Ok(())
}

/// From SQLite's header, if our schema follows it.
fn announced_length(beginning: &[u8]) -> Option<u64> {
    let header = beginning.strip_prefix(b"SQLite format 3\0")?;
    let page_bytes = u16::from_be_bytes(*header.first_chunk()?);
    let pages = u32::from_be_bytes(*header.get(12..)?.first_chunk()?);
    let is_ours = beginning.windows(FIRST_TABLE.len()).any(|text| text == FIRST_TABLE);
    is_ours.then_some(u64::from(page_bytes) * u64::from(pages))
}
