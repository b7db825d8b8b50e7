//! The site's list of cells.

use flagfall_game::Moment;

use super::{audit::NewAuditEntry, handle::Directory};
use crate::sql::{CellId, Result, Row, Rows, StoreError, sql, stage::RUNNING};

/// What an operator says of a cell.
#[derive(Clone, PartialEq, Eq)]
pub struct CellSettings {
    pub name: String,
    pub region: String,
    /// The origin at which browsers reach its gateways and fanouts.
    pub url: Option<String>,
    pub stores: CellStores,
}

/// Where every other cell reaches them.
#[derive(Clone, PartialEq, Eq)]
pub struct CellStores {
    /// `None` for the first cell.
    pub database_url: Option<String>,
    pub redis_url: String,
    pub kafka_brokers: String,
    pub kafka_topic: String,
}

#[derive(Clone, PartialEq, Eq)]
pub struct CellEntry {
    pub id: CellId,
    pub settings: CellSettings,
    pub is_draining: bool,
    pub(crate) entered_at: Moment,
}

fn read_entry(row: &Row) -> Result<CellEntry> {
    let stores = CellStores {
        database_url: row.get("database_url")?,
        redis_url: row.get("redis_url")?,
        kafka_brokers: row.get("kafka_brokers")?,
        kafka_topic: row.get("kafka_topic")?,
    };
    Ok(CellEntry {
        id: CellId(row.int("id")?),
        settings: CellSettings { name: row.get("name")?, region: row.get("region")?, url: row.get("url")?, stores },
        is_draining: row.flag("draining")?,
        entered_at: row.moment("entered_at")?,
    })
}

impl Directory {
    /// The first cell first. A site that has never named it has none.
    pub async fn cells(&self) -> Result<Vec<CellEntry>> {
        let select = sql!(
            "SELECT id, name, region, url, database_url, redis_url, kafka_brokers, kafka_topic, draining, entered_at
             FROM cells ORDER BY id <> 0, name"
        );
        self.db.read(select).await?.all(read_entry)
    }

    pub async fn cell_named(&self, name: &str) -> Result<CellEntry> {
        let found = self.cells().await?.into_iter().find(|cell| cell.settings.name == name);
        found.ok_or_else(|| StoreError::Misfit(format!("there is no cell called {name}: `flagfall cells` lists them")))
    }

    /// How many of a cell's games are running, as far as the directory has heard.
    pub async fn running_in(&self, cell: CellId) -> Result<usize> {
        let count = sql!(
            "SELECT COUNT(*) AS count FROM games LEFT JOIN placements ON game_id = id
             WHERE stage = {RUNNING} AND COALESCE(cell, 0) = ?",
            cell
        );
        self.db.read(count).await?.count()
    }

    /// Of a further cell.
    pub(crate) async fn has_games_in(&self, cell: CellId) -> Result<bool> {
        Ok(!self.db.read(sql!("SELECT game_id FROM placements WHERE cell = ? LIMIT 1", cell)).await?.is_empty())
    }

    /// Once this has returned, a draining cell gets no game. Only the first still does, if no other is open.
    pub async fn set_draining(&self, cell: &CellEntry, is_draining: bool) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        // It waits for the games that are being placed, some of them from far away.
        transaction.run(sql!("SET LOCAL lock_timeout = 0")).await?;
        transaction.run(sql!("SELECT id FROM cells WHERE id = ? FOR UPDATE", cell.id)).await?;
        transaction.run(sql!("UPDATE cells SET draining = ? WHERE id = ?", is_draining, cell.id)).await?;
        let action = if is_draining { "drain_cell" } else { "open_cell" };
        transaction.commit_with(Some(NewAuditEntry::new(action, &cell.settings.name))).await
    }
}
