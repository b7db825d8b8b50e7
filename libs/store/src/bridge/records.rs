//! All that is stored of a game, for showing it: its setup, its log, its chat and what it did to ratings. No read here
//! gives a move or a line that a failover could lose.

use std::collections::HashMap;

use flagfall_game::{ByColor, GameId, Seq, Setup};
use flagfall_model::Record;
use flagfall_ring::Partition;
use flagfall_telemetry::warn_rarely;
use futures::future::join_all;

use super::{finding::by_cell, handle::Bridge, setups};
use crate::{
    cell::{
        Bookmark, ChatLine, GameRow, Logs, chat,
        journal::{Found, Tails},
        logs, merge_logs,
    },
    cells::Contact,
    sql::{CellId, Result, Rows, StoreError, sql},
};

type GameRows = HashMap<GameId, Result<GameRow>>;

/// What a list does about the games of a cell that does not answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WhenAway {
    Fail,
    LeaveOut,
}

fn are_settled(rows: &GameRows) -> bool {
    rows.values().flatten().all(|row| row.is_settled)
}

impl Bridge {
    pub async fn game(&self, id: GameId) -> Result<Option<GameRow>> {
        let cell = self.cells.contact(self.cell_of(id).await?);
        let ids = [id];
        let is_safe = |rows: &GameRows| rows.values().flatten().all(|row| !row.has_ended || row.is_settled);
        let read = cell.db.confirmed(setups::games(&cell.db, &ids, setups::OWN), is_safe);
        self.cells.call(&cell, read).await?.remove(&id).transpose()
    }

    /// As the directory has them. A game that does not exist is left out.
    pub async fn games(&self, ids: &[GameId]) -> Result<HashMap<GameId, Result<GameRow>>> {
        self.db.confirmed(setups::games(&self.db, ids, setups::ANY), HashMap::is_empty).await
    }

    pub async fn record(&self, id: GameId) -> Result<Option<Record>> {
        self.records_in(self.cell_of(id).await?, vec![id]).await?.remove(&id).transpose()
    }

    /// In the order of `ids`. One that is missing or unreadable is left out, and spoils no other.
    pub async fn records(&self, ids: &[GameId], when_away: WhenAway) -> Result<Vec<Record>> {
        let places = self.locate(ids).await;
        if when_away == WhenAway::Fail && ids.iter().any(|id| !places.contains_key(id)) {
            return Err(StoreError::Away);
        }
        let mut records = HashMap::new();
        for read in join_all(by_cell(places).into_iter().map(|(cell, ids)| self.records_in(cell, ids))).await {
            match read {
                Ok(more) => records.extend(more),
                Err(_) if when_away == WhenAway::LeaveOut && self.cells.are_several() => {}
                Err(error) => return Err(error),
            }
        }
        let note = |error: &_| warn_rarely!(%error, "a game was left out of a list");
        Ok(ids.iter().filter_map(|id| records.remove(id)?.inspect_err(note).ok()).collect())
    }

    async fn records_in(&self, cell: CellId, ids: Vec<GameId>) -> Result<HashMap<GameId, Result<Record>>> {
        let cell = self.cells.contact(cell);
        // The rows first: a game that has its rating changes then has its last event too.
        let read = async {
            let rows = setups::games(&cell.db, &ids, setups::OWN).await?;
            let running = rows.values().flatten().filter(|row| !row.has_ended).map(|row| row.setup.id);
            let tails = self.tails(&cell, running.collect()).await?;
            let mut logs = logs::logs(&cell.db, &Vec::from_iter(rows.keys().map(|&id| (id, 1)))).await?;
            merge_logs(&mut logs, tails);
            Ok((rows, logs))
        };
        let (mut rows, mut logs) =
            self.cells.call(&cell, cell.db.confirmed(read, |(rows, _)| are_settled(rows))).await?;
        if cell.id != CellId::FIRST {
            // Only the directory has rating changes. While it is away, a game is shown without.
            let ended = Vec::from_iter(rows.values().flatten().filter(|row| row.has_ended).map(|row| row.setup.id));
            let settled = self.cells.directory.unless_away(setups::games(&self.db, &ended, setups::ANY)).await;
            rows.extend(settled.unwrap_or_default());
        }
        let record = |(id, row): (GameId, Result<GameRow>)| {
            let events = logs.remove(&id).unwrap_or(Ok(Vec::new()));
            (
                id,
                row.and_then(|row| {
                    Ok(Record { setup: row.setup, events: events?, rating_changes: row.rating_changes })
                }),
            )
        };
        Ok(rows.into_iter().map(record).collect())
    }

    async fn tails(&self, cell: &Contact, mut games: Vec<GameId>) -> Result<Found> {
        let tails = Tails::of(&cell.db, games.iter().map(|&game| Partition::of(game))).await?;
        games.retain(|&game| tails.has(Partition::of(game)));
        let ask = async |&game| Some((game, self.owners.as_ref()?.tail(cell.id, game).await?));
        let mut found = Found::from_iter(join_all(games.iter().map(ask)).await.into_iter().flatten());
        games.retain(|game| !found.contains_key(game));
        found.extend(tails.search(&cell.db, &games).await?);
        Ok(found)
    }

    /// What is new in these games of one cell: their logs from that `seq` on, and the journal from the bookmark on.
    /// Whoever starts to follow a game meanwhile must say so in `is_followed`, because the next bookmark is past its
    /// events too.
    pub async fn news(
        &self,
        cell: CellId,
        wanted: &[(GameId, Seq)],
        is_followed: impl Fn(GameId) -> bool,
        bookmark: &Bookmark,
    ) -> Result<(Logs, Bookmark)> {
        let db = &self.cells.contact(cell).db;
        let read = async {
            let tails = Tails::of(db, wanted.iter().map(|&(game, _)| Partition::of(game))).await?;
            let (found, bookmark) = tails.follow(db, bookmark, is_followed).await?;
            let mut logs = logs::logs(db, wanted).await?;
            merge_logs(&mut logs, found);
            Ok((logs, bookmark))
        };
        db.confirmed(read, |(logs, _)| logs.is_empty()).await
    }

    /// Each game's lines in order.
    pub async fn chats(&self, ids: &[GameId]) -> Result<Vec<ChatLine>> {
        let places = self.locate(ids).await;
        if ids.iter().any(|id| !places.contains_key(id)) {
            return Err(StoreError::Away);
        }
        let mut lines = Vec::new();
        for (cell, ids) in by_cell(places) {
            let cell = self.cells.contact(cell);
            lines.extend(self.cells.call(&cell, cell.db.confirmed(chat::chats(&cell.db, &ids), Vec::is_empty)).await?);
        }
        Ok(lines)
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
