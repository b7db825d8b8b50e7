//! Copying everything from one database to another, of either kind: a backup, a restore and a move are all this.
//!
//! The source is read as of one moment while its games go on. The target is written in one transaction, which commits
//! only if every row reads back as it was read.

mod further;
mod table;

use self::table::Table;
use crate::{
    cell::identity,
    cells::OpenDatabase,
    directory::Directory,
    sql::{CellId, Database, NOW, Result, Rows, StoreError, Transaction, VERSION, Value, sql, values},
};

/// A process whose heartbeat is this recent is taken to be running.
const RUNNING_WITHIN_MS: u32 = 5_000;

#[derive(Debug, thiserror::Error)]
pub enum CopyError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("its schema has version {0}, and this release's has {VERSION}: use the release that wrote it")]
    OtherRelease(i64),
    #[error("the database already holds {0} players")]
    Occupied(usize),
    #[error("flagfall is running on that database: stop all its roles first")]
    InUse,
    #[error("that site has further cells: remove them first, or restore to an empty database")]
    HasCells,
    #[error("cannot read the cell {0}: {1}")]
    Cell(String, StoreError),
    #[error("the table {0} did not read back as it was written, so nothing was kept")]
    Differs(String),
}

/// What to do if the target holds data.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Replace,
}

/// How much was copied and compared.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Census {
    pub players: u64,
    pub ratings: u64,
    pub games: u64,
    /// Of all tables.
    pub rows: u64,
}

impl Database {
    /// Migrates `target` first. One of the two must be SQLite, which is asked for the tables and their columns. If this
    /// is a directory with further cells, `open` reaches those.
    pub async fn copy_to(&self, target: &Self, existing: Existing, open: &OpenDatabase) -> Result<Census, CopyError> {
        target.migrate().await?;
        for store in [self, target] {
            store.check_version().await?;
            identity::check(store, CellId::FIRST).await?;
        }
        let tables = Table::all(if target.is_postgres() { self } else { target }).await?;
        let cells = self.further_cells(open).await?;
        let mut to = target.begin_copy().await?;
        target.make_room(&mut to, &tables, existing).await?;
        to.run(sql!("UPDATE partitions SET down_since = NULL")).await?;
        let mut from_cells = Vec::new();
        for cell in &cells {
            let mut from = cell.begin_copy().await?;
            copy_downtime(&mut from, &mut to).await?;
            from_cells.push(from);
        }
        let mut from = self.begin_copy().await?;
        copy_downtime(&mut from, &mut to).await?;
        // The copy may hold anything that its source's level allowed.
        let level = from.run(sql!("SELECT level FROM format")).await?.one(|row| row.int::<u32>("level"))?;
        to.run(sql!("UPDATE format SET level = ? WHERE level < ?", level, level)).await?;
        let mut census = Census::default();
        for table in tables {
            let mut written = table.scan(&mut from, Some(&mut to)).await?;
            if further::TABLES.contains(&&*table.name) {
                for from in &mut from_cells {
                    written.merge(&table.scan(from, Some(&mut to)).await?);
                }
            }
            if table.scan(&mut to, None).await? != written {
                return Err(CopyError::Differs(table.name));
            }
            census.rows += written.rows;
            match &*table.name {
                "players" => census.players = written.rows,
                "ratings" => census.ratings = written.rows,
                "games" => census.games = written.rows,
                _ => {}
            }
        }
        if !cells.is_empty() {
            further::reconcile(&mut from_cells, &cells, &mut to).await?;
        }
        to.commit().await?;
        Ok(census)
    }

    async fn check_version(&self) -> Result<(), CopyError> {
        match self.schema_version().await? {
            VERSION => Ok(()),
            other => Err(CopyError::OtherRelease(other)),
        }
    }

    async fn further_cells(&self, open: &OpenDatabase) -> Result<Vec<Self>, CopyError> {
        let mut cells = Vec::new();
        for entry in Directory::on(self).cells().await? {
            let Some(url) = &entry.settings.stores.database_url else { continue };
            let blame = |error| CopyError::Cell(entry.settings.name.clone(), error);
            let cell = open(url).map_err(blame)?;
            identity::check(&cell, entry.id).await.map_err(blame)?;
            cell.check_version().await?;
            if !cell.read(sql!("SELECT id FROM cell_identity WHERE removed = 1")).await?.is_empty() {
                return Err(blame(StoreError::Misfit("it is half removed: finish `flagfall cells remove`".into())));
            }
            cells.push(cell);
        }
        Ok(cells)
    }

    /// A transaction that sees one moment, for as long as it takes. SQLite's all do.
    async fn begin_copy(&self) -> Result<Transaction> {
        let mut transaction = self.begin().await?;
        if self.is_postgres() {
            transaction.run(sql!("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")).await?;
            transaction.run(sql!("SET LOCAL idle_in_transaction_session_timeout = 0")).await?;
            // Under a role's name, so long a transaction would hold the horizon back.
            transaction.run(sql!("SET LOCAL application_name = 'flagfall copy'")).await?;
        }
        Ok(transaction)
    }

    async fn make_room(&self, to: &mut Transaction, tables: &[Table], existing: Existing) -> Result<(), CopyError> {
        let running = sql!(
            "SELECT id FROM shards WHERE heartbeat_at > {NOW} - {RUNNING_WITHIN_MS}
             UNION ALL SELECT id FROM processes WHERE role <> 'guard' AND heartbeat_at > {NOW} - {RUNNING_WITHIN_MS}"
        );
        if !to.run(running).await?.is_empty() {
            return Err(CopyError::InUse);
        }
        if !to.run(sql!("SELECT id FROM cells WHERE id <> 0")).await?.is_empty() {
            return Err(CopyError::HasCells);
        }
        let players = to.run(sql!("SELECT COUNT(*) AS count FROM players")).await?.count()?;
        if players > 0 && existing == Existing::Refuse {
            return Err(CopyError::Occupied(players));
        }
        for name in tables.iter().rev().map(|table| &table.name) {
            to.run(if self.is_postgres() { sql!("TRUNCATE {name} CASCADE") } else { sql!("DELETE FROM {name}") })
                .await?;
        }
        to.run(sql!("DELETE FROM shards")).await?;
        Ok(())
    }
}

/// In the copy no partition has an owner, and each has been down since it was last served in any cell. So whoever serves the copy
/// gives its running games the time between back.
async fn copy_downtime(from: &mut Transaction, to: &mut Transaction) -> Result<()> {
    let select = sql!(
        "SELECT partitions.id, COALESCE(down_since, served_until, {NOW}) AS since
         FROM partitions LEFT JOIN shards ON shards.id = owner"
    );
    let rows = from.run(select).await?.all(|row| Ok(values![row.int::<i64>("id")?, row.moment("since")?]))?;
    let update = sql!(
        "WITH down (id, since) AS (VALUES ?) UPDATE partitions SET down_since = since FROM down
         WHERE partitions.id = down.id AND COALESCE(down_since > since, true)",
        Value::Rows(rows)
    );
    to.run(update).await.map(drop)
}
