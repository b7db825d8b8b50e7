//! All that is stored of a game, for showing it: its setup, its log, its chat and what it did to ratings. No read here
//! gives a move or a line that a failover could lose.

use std::collections::HashMap;

use flagfall_game::{ByColor, GameId, Seq, Setup};
use flagfall_model::Record;
use flagfall_ring::Partition;
use flagfall_telemetry::warn_rarely;
use futures::future::join_all;

use super::{handle::Bridge, setups};
use crate::{
    cell::{
        Bookmark, ChatLine, GameRow, Logs, chat,
        journal::{Found, Tails},
        logs, merge_logs,
    },
    sql::{Result, Rows, sql},
};

impl Bridge {
    pub async fn game(&self, id: GameId) -> Result<Option<GameRow>> {
        let read = async { setups::games(&self.db, &[id]).await?.remove(&id).transpose() };
        self.db.confirmed(read, |row| row.as_ref().is_none_or(|row| !row.has_ended || row.is_settled)).await
    }

    /// A game that does not exist is left out.
    pub async fn games(&self, ids: &[GameId]) -> Result<HashMap<GameId, Result<GameRow>>> {
        self.db.confirmed(setups::games(&self.db, ids), HashMap::is_empty).await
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
            let running = rows.values().flatten().filter(|row| !row.has_ended).map(|row| row.setup.id);
            let tails = self.tails(running.collect()).await?;
            let mut logs = logs::logs(&self.db, &Vec::from_iter(rows.keys().map(|&id| (id, 1)))).await?;
            merge_logs(&mut logs, tails);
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

    async fn tails(&self, mut games: Vec<GameId>) -> Result<Found> {
        let tails = Tails::of(&self.db, games.iter().map(|&game| Partition::of(game))).await?;
        games.retain(|&game| tails.has(Partition::of(game)));
        let ask = async |&game| Some((game, self.owners.as_ref()?.tail(game).await?));
        let mut found = Found::from_iter(join_all(games.iter().map(ask)).await.into_iter().flatten());
        games.retain(|game| !found.contains_key(game));
        found.extend(tails.search(&self.db, &games).await?);
        Ok(found)
    }

    /// What is new in these games: their logs from that `seq` on, and the journal from the bookmark on. Whoever starts
    /// to follow a game meanwhile must say so in `is_followed`, because the next bookmark is past its events too.
    pub async fn news(
        &self,
        wanted: &[(GameId, Seq)],
        is_followed: impl Fn(GameId) -> bool,
        bookmark: &Bookmark,
    ) -> Result<(Logs, Bookmark)> {
        let read = async {
            let tails = Tails::of(&self.db, wanted.iter().map(|&(game, _)| Partition::of(game))).await?;
            let (found, bookmark) = tails.follow(&self.db, bookmark, is_followed).await?;
            let mut logs = logs::logs(&self.db, wanted).await?;
            merge_logs(&mut logs, found);
            Ok((logs, bookmark))
        };
        self.db.confirmed(read, |(logs, _)| logs.is_empty()).await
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
