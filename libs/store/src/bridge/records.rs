//! All that is stored of a game: its setup, its log and what it did to ratings.

use flagfall_game::{ByColor, GameId, Setup};
use flagfall_model::Record;
use flagfall_telemetry::warn_rarely;

use super::{handle::Bridge, setups};
use crate::{
    cell::{GameRow, logs},
    sql::{Result, Rows, sql},
};

impl Bridge {
    pub async fn game(&self, id: GameId) -> Result<Option<GameRow>> {
        setups::games(&self.db, &[id]).await?.remove(&id).transpose()
    }

    pub async fn record(&self, id: GameId) -> Result<Option<Record>> {
        self.each_record(&[id]).await?.pop().transpose()
    }

    /// In the order of `ids`. One that is missing or unreadable is left out, and spoils no other.
    pub async fn records(&self, ids: &[GameId]) -> Result<Vec<Record>> {
        let note = |error: &_| warn_rarely!(%error, "a game was left out of a list");
        Ok(self.each_record(ids).await?.into_iter().filter_map(|record| record.inspect_err(note).ok()).collect())
    }

    async fn each_record(&self, ids: &[GameId]) -> Result<Vec<Result<Record>>> {
        // The rows first: a game that has its rating changes then has its last event too.
        let mut rows = setups::games(&self.db, ids).await?;
        let mut logs = logs::logs(&self.db, &Vec::from_iter(rows.keys().map(|&id| (id, 1)))).await?;
        let records =
            ids.iter().filter_map(|id| {
                let row = rows.remove(id)?;
                let events = logs.remove(id).unwrap_or(Ok(Vec::new()));
                Some(row.and_then(|row| {
                    Ok(Record { setup: row.setup, events: events?, rating_changes: row.rating_changes })
                }))
            });
        Ok(records.collect())
    }

    /// What a settled game made of its players' ratings.
    pub async fn ratings_after(&self, setup: &Setup) -> Result<ByColor<Option<i32>>> {
        let after = async |player| {
            let select = sql!(
                "SELECT rating_after FROM seats WHERE player_id = ? AND created_at = ? AND game_id = ?",
                player,
                setup.created_at,
                setup.id
            );
            Result::<_>::Ok(self.db.read(select).await?.one(|row| row.maybe_int("rating_after"))?.flatten())
        };
        Ok(ByColor { white: after(setup.seats.white.player).await?, black: after(setup.seats.black.player).await? })
    }
}
