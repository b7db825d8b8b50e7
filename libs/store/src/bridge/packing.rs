//! Packing the logs of games that have been settled for a while, and trimming the journal.

use flagfall_game::{GameId, Moment};

use super::handle::Bridge;
use crate::{
    cell::{journal, logs},
    sql::{
        CellId, NOW, Result, Rows, Value, sql,
        stage::{PACKED, SETTLED},
    },
};

/// How many games one transaction packs. It keeps SQLite's only writer from moves meanwhile.
pub const PACKED_AT_ONCE: usize = 50;
/// Far longer than a shard waits between two looks for new games.
const ARRIVAL_KEPT_MS: u32 = 600_000;

impl Bridge {
    /// Deletes some of the journal's rows that checkpoints have replaced, and says whether there may be more.
    pub async fn trim_journal(&self, cell: CellId) -> Result<bool> {
        let db = &self.cells.contact(cell).db;
        if cell != CellId::FIRST {
            db.write(sql!("DELETE FROM arrivals WHERE at < {NOW} - {ARRIVAL_KEPT_MS}")).await?;
        }
        Ok(journal::trim(db).await? >= journal::TRIMMED_AT_ONCE)
    }

    /// Packs some settled games whose end has been public since `before`, and says how many.
    pub async fn pack_logs(&self, cell: CellId, before: Moment) -> Result<usize> {
        let db = &self.cells.contact(cell).db;
        let due = format!("SELECT id FROM games WHERE stage = {SETTLED} AND public_at <= ?");
        if db.read(sql!("{due} LIMIT 1", before)).await?.is_empty() {
            return Ok(0);
        }
        let mut transaction = db.begin().await?;
        let take = sql!("{due} ORDER BY public_at LIMIT {PACKED_AT_ONCE} FOR UPDATE SKIP LOCKED", before);
        let ids: Vec<GameId> = transaction.run(take).await?.column("id")?;
        logs::pack(&mut transaction, &ids).await?;
        transaction.run(sql!("UPDATE games SET stage = {PACKED} WHERE id IN ?", Value::list(&ids))).await?;
        transaction.commit().await?;
        Ok(ids.len())
    }
}
