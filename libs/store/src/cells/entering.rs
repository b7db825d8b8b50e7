//! Entering a cell in the directory. It is safe to repeat, and to do again with new addresses.

use crate::{
    cell::identity,
    directory::{CellEntry, CellSettings, CellStores, Directory, NewAuditEntry},
    sql::{CELLS_LEVEL, CellId, Database, NOW, Result, StoreError, sql},
};

const MAX_CELLS: usize = 64;

fn misfit<T>(why: impl Into<String>) -> Result<T> {
    Err(StoreError::Misfit(why.into()))
}

impl Database {
    /// This is the directory, and `own` is the database of any cell but the first. Both must have been migrated.
    pub async fn enter_cell(&self, settings: &CellSettings, own: Option<&Self>) -> Result<()> {
        identity::check(self, CellId::FIRST).await?;
        let cells = Directory::on(self).cells().await?;
        let name = &settings.name;
        let Some(own) = own else {
            return match cells.first().map(|first| &first.settings.name).filter(|&first| first != name) {
                Some(first) => misfit(format!("the first cell is {first}, so {name} needs --cell-database-url")),
                None => self.write_entry(CellId::FIRST, settings, &cells).await,
            };
        };
        if cells.is_empty() {
            return misfit("the first cell has no name yet: run `flagfall migrate --cell NAME` with its own flags");
        }
        if self.format_level().await? < CELLS_LEVEL || own.format_level().await? < CELLS_LEVEL {
            return misfit(format!("cells need format level {CELLS_LEVEL}: end the rollout, and add --format-level"));
        }
        let id = self.id_for(settings, own, &cells).await?;
        // In this order, a database that has an identity is always known to its directory.
        self.write_entry(id, settings, &cells).await?;
        let insert = sql!(
            "INSERT INTO cell_identity (id, name, removed) SELECT ?, ?, 0 WHERE NOT EXISTS (SELECT 1 FROM cell_identity)",
            id,
            &**name
        );
        own.write(insert).await?;
        identity::check(own, id).await
    }

    async fn id_for(&self, settings: &CellSettings, own: &Self, cells: &[CellEntry]) -> Result<CellId> {
        let name = &settings.name;
        let has_url = |cell: &CellEntry| cell.settings.stores.database_url == settings.stores.database_url;
        if let Some(found) = identity::read(own).await? {
            return match cells.iter().find(|cell| cell.id == found.id) {
                Some(_) if found.name == *name => Ok(found.id),
                Some(_) => misfit(format!("that is the database of the cell {}: give {name} its own", found.name)),
                None => misfit(format!(
                    "that is the database of a cell {} of another site, or of one that has been removed: check \
                     --database-url, or give {name} an empty database",
                    found.name
                )),
            };
        }
        let is_used = sql!("(SELECT 1 FROM cells LIMIT 1) UNION ALL (SELECT 1 FROM players LIMIT 1)");
        if !own.read(is_used).await?.is_empty() {
            return misfit(format!("--cell-database-url leads to a site's directory: give {name} an empty database"));
        }
        match cells.iter().find(|cell| cell.settings.name == *name || has_url(cell)) {
            // An earlier attempt ended between its two writes.
            Some(cell) if cell.settings.name == *name && has_url(cell) => {
                if Directory::on(self).has_games_in(cell.id).await? {
                    return misfit(format!(
                        "{name} has had games, and its database is empty: bring that back, or run `flagfall cells \
                         remove --lost {name}`"
                    ));
                }
                Ok(cell.id)
            }
            Some(cell) if has_url(cell) => {
                misfit(format!("that is the database of the cell {}: give {name} its own", cell.settings.name))
            }
            Some(_) => {
                misfit(format!("another cell is called {name}: choose another name, or give that one's database"))
            }
            None if cells.len() >= MAX_CELLS => misfit(format!("a site has at most {MAX_CELLS} cells")),
            None => Ok(CellId(rand::random_range(1..i64::MAX))),
        }
    }

    async fn write_entry(&self, id: CellId, settings: &CellSettings, cells: &[CellEntry]) -> Result<()> {
        if cells.iter().any(|cell| cell.id == id && cell.settings == *settings) {
            return Ok(());
        }
        let CellSettings { name, region, url, stores } = settings.clone();
        let CellStores { database_url, redis_url, kafka_brokers, kafka_topic } = stores;
        let audit = NewAuditEntry::new("enter_cell", format!("{name}, region: {region}"));
        let upsert = sql!(
            "INSERT INTO cells (id, name, region, url, database_url, redis_url, kafka_brokers, kafka_topic, draining,
                 entered_at, copied_until) VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0, {NOW}, {NOW})
             ON CONFLICT (id) DO UPDATE SET region = excluded.region, url = excluded.url,
                 database_url = excluded.database_url, redis_url = excluded.redis_url,
                 kafka_brokers = excluded.kafka_brokers, kafka_topic = excluded.kafka_topic",
            id,
            name,
            region,
            url,
            database_url,
            redis_url,
            kafka_brokers,
            kafka_topic
        );
        let mut transaction = self.begin().await?;
        transaction.run(upsert).await?;
        transaction.commit_with(Some(audit)).await
    }
}
