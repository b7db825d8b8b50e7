//! All that is stored of a game, for showing it: its setup, its log, its chat and what it did to ratings. No read here
//! gives a move or a line that a failover could lose.

use flagfall_game::{ByColor, GameId, Seq, Setup};
use flagfall_model::Record;
use flagfall_telemetry::warn_rarely;

use super::{handle::Bridge, setups};
use crate::{
    cell::{ChatLine, GameRow, Logs, chat, logs},
    sql::{Result, Rows, sql},
};

impl Bridge {
    pub async fn game(&self, id: GameId) -> Result<Option<GameRow>> {
        let read = async { setups::games(&self.db, &[id]).await?.remove(&id).transpose() };
        self.db.confirmed(read, |row| row.as_ref().is_none_or(|row| !row.has_ended || row.is_settled)).await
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
        let read = async {
            let rows = setups::games(&self.db, ids).await?;
            let logs = logs::logs(&self.db, &Vec::from_iter(rows.keys().map(|&id| (id, 1)))).await?;
            Ok((rows, logs))
        };
        let (mut rows, mut logs) =
            self.db.confirmed(read, |(rows, _)| rows.values().flatten().all(|row| row.is_settled)).await?;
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

    /// Each game's events from that `seq` on.
    pub async fn tails(&self, wanted: &[(GameId, Seq)]) -> Result<Logs> {
        self.db.confirmed(logs::logs(&self.db, wanted), Logs::is_empty).await
    }

    pub async fn chats(&self, ids: &[GameId]) -> Result<Vec<ChatLine>> {
        self.db.confirmed(chat::chats(&self.db, ids), Vec::is_empty).await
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
