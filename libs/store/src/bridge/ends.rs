//! What a further cell sends back: how its games ended. There, a game counts as settled once the directory has that.

use std::{sync::Arc, time::Duration};

use flagfall_game::GameId;
use futures::future::join_all;
use tokio::time::timeout;

use super::{finding::by_cell, handle::Bridge};
use crate::{
    cells::Contact,
    sql::{
        CellId, Result, Row, Rows, Sql, Value, sql,
        stage::{ENDED, RUNNING, SETTLED},
        values,
    },
};

pub(crate) const END: &str = "id, status, rates, public_at";
const COLLECTED_AT_ONCE: usize = 500;
/// A few round trips to a far cell. A matchmaker collects what does not come by then.
const CATCH_UP_PATIENCE: Duration = Duration::from_millis(1_500);

/// Only a running game takes an end, so however often one is brought, it is settled once.
pub(crate) fn take_ends(ends: &[Row]) -> Result<Sql> {
    let read = |row: &Row| {
        Ok(values![row.get::<&str>("id")?, row.get::<&str>("status")?, row.flag("rates")?, row.moment("public_at")?])
    };
    Ok(sql!(
        "WITH ends (game, result, rated, at) AS (VALUES ?)
         UPDATE games SET stage = {ENDED}, status = result, rates = rated, public_at = at FROM ends
         WHERE id = game AND id IN (SELECT id FROM games WHERE id IN (SELECT game FROM ends) AND stage = {RUNNING}
             ORDER BY id FOR NO KEY UPDATE)
         RETURNING id",
        Value::Rows(ends.iter().map(read).collect::<Result<_>>()?)
    ))
}

impl Bridge {
    async fn collect(&self, cell: &Contact, select: Sql) -> Result<Vec<GameId>> {
        let ends = cell.unless_away(cell.db.confirmed(cell.db.read(select), Vec::is_empty)).await?;
        if !ends.is_empty() {
            // If the directory had an end already, whoever wrote it may never have had that confirmed.
            self.db.confirmed(self.db.write(take_ends(&ends)?), |taken| taken.len() == ends.len()).await?;
        }
        ends.column("id")
    }

    fn further(&self, cell: CellId) -> Option<Arc<Contact>> {
        Some(self.cells.contact(cell)).filter(|contact| contact.id != CellId::FIRST)
    }

    /// Takes some of a further cell's ends, and says whether there may be more.
    pub async fn collect_ends(&self, cell: CellId) -> Result<bool> {
        let Some(cell) = self.further(cell) else { return Ok(false) };
        let select = sql!("SELECT {END} FROM games WHERE stage = {ENDED} ORDER BY public_at LIMIT {COLLECTED_AT_ONCE}");
        let games = self.collect(&cell, select).await?;
        if !games.is_empty() {
            let mark =
                sql!("UPDATE games SET stage = {SETTLED} WHERE id IN ? AND stage = {ENDED}", Value::list(&games));
            cell.db.write(mark).await?;
        }
        Ok(games.len() == COLLECTED_AT_ONCE)
    }

    /// For a list that should not lack a game which has just ended.
    pub async fn collect_all_ends(&self) {
        let further = self.cells.further();
        timeout(CATCH_UP_PATIENCE, join_all(further.iter().map(|cell| self.collect_ends(cell.id)))).await.ok();
    }

    /// A player hears of an end before the directory does. This tells it of those among these games, and gives them.
    pub async fn catch_up(&self, games: &[GameId]) -> Vec<GameId> {
        if !self.cells.are_several() {
            return Vec::new();
        }
        let collect = |(cell, games): (CellId, Vec<GameId>)| async move {
            let select = sql!("SELECT {END} FROM games WHERE id IN ? AND stage > {RUNNING}", Value::list(games));
            timeout(CATCH_UP_PATIENCE, self.collect(&*self.further(cell)?, select)).await.ok()?.ok()
        };
        join_all(by_cell(self.locate(games).await).into_iter().map(collect))
            .await
            .into_iter()
            .flatten()
            .flatten()
            .collect()
    }
}
