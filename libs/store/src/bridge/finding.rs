//! Finding a game's cell.

use std::collections::{BTreeMap, HashMap};

use flagfall_game::GameId;
use flagfall_telemetry::warn_rarely;
use futures::future::join_all;

use super::handle::Bridge;
use crate::{
    cells::Contact,
    sql::{CellId, MAX_ROWS, Result, Row, Rows, StoreError, Value, sql},
};

pub(super) fn by_cell(places: impl IntoIterator<Item = (GameId, CellId)>) -> BTreeMap<CellId, Vec<GameId>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    places.into_iter().for_each(|(game, cell)| groups.entry(cell).or_default().push(game));
    groups
}

/// Those of these games that a further cell has. One that is away has none.
async fn held_by(cell: &Contact, games: &[GameId]) -> Vec<(GameId, CellId)> {
    let select = sql!("SELECT id FROM games WHERE id IN ?", Value::list(games));
    let held = cell.unless_away(cell.db.read(select)).await.and_then(|rows| rows.column("id"));
    held.unwrap_or_default().into_iter().map(|game| (game, cell.id)).collect()
}

impl Bridge {
    /// A game that does not exist is the first cell's to refuse.
    pub async fn cell_of(&self, game: GameId) -> Result<CellId> {
        self.locate(&[game]).await.remove(&game).ok_or(StoreError::Away)
    }

    /// It asks no database.
    pub async fn known_cell(&self, game: GameId) -> Option<CellId> {
        if !self.cells.are_several() {
            return Some(CellId::FIRST);
        }
        // Boxed, so that every socket does not keep room for it.
        Box::pin(self.cells.places.get(&game)).await.map(|cell| self.cells.contact(cell).id)
    }

    /// For a game that its cell is known to have.
    pub async fn note_cell(&self, game: GameId, cell: CellId) {
        if self.cells.are_several() {
            self.cells.places.insert(game, cell).await;
        }
    }

    /// Each of these cells has its game by now. A game is left out if that cannot be told, or brought about.
    pub async fn locate(&self, games: &[GameId]) -> HashMap<GameId, CellId> {
        let mut places = HashMap::new();
        let mut unknown = Vec::new();
        for &game in games {
            match self.known_cell(game).await {
                Some(cell) => drop(places.insert(game, cell)),
                None => unknown.push(game),
            }
        }
        for some in unknown.chunks(MAX_ROWS) {
            let (found, missing) = self.search(some).await;
            for (game, cell) in found {
                self.note_cell(game, cell).await;
                places.insert(game, self.cells.contact(cell).id);
            }
            places.extend(missing.into_iter().map(|game| (game, CellId::FIRST)));
        }
        places
    }

    /// Asks our own cell, which is near, and then the directory, or without it every cell. Also gives the games that
    /// are known not to exist.
    async fn search(&self, games: &[GameId]) -> (Vec<(GameId, CellId)>, Vec<GameId>) {
        let cells = &self.cells;
        let mut found = if cells.own() == CellId::FIRST { Vec::new() } else { held_by(&cells.own, games).await };
        let mut rest = Vec::from_iter(games.iter().copied().filter(|&game| !found.contains(&(game, cells.own()))));
        if rest.is_empty() {
            return (found, rest);
        }
        let select = sql!(
            "SELECT id, COALESCE(cell, 0) AS cell, delivered_at FROM games LEFT JOIN placements ON game_id = id WHERE id IN ?",
            Value::list(&rest)
        );
        let read = |row: &Row| {
            let cell = CellId(row.int("cell")?);
            Ok(((row.parse("id")?, cell), cell == CellId::FIRST || row.maybe_int::<i64>("delivered_at")?.is_some()))
        };
        let Ok(placed) = cells.directory.unless_away(self.db.read(select)).await.and_then(|rows| rows.all(read)) else {
            let further = cells.further();
            found.extend(join_all(further.iter().map(|cell| held_by(cell, &rest))).await.into_iter().flatten());
            return (found, Vec::new());
        };
        rest.retain(|game| placed.iter().all(|((id, _), _)| id != game));
        found.extend(placed.iter().filter(|(_, is_there)| *is_there).map(|&(place, _)| place));
        for (cell, games) in by_cell(placed.into_iter().filter(|(_, is_there)| !is_there).map(|(place, _)| place)) {
            match self.deliver(cell, &games).await {
                Ok(()) => found.extend(games.into_iter().map(|game| (game, cell))),
                Err(error) => warn_rarely!(%error, "cannot give a cell its new games; a matchmaker will try again"),
            }
        }
        (found, rest)
    }
}
