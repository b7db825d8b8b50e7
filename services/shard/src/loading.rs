//! Loading games: the snapshot if there is a true one, and always the log's tail.

use std::{collections::HashMap, time::Duration};

use flagfall_cache::Cache;
use flagfall_game::{ByColor, Game, GameId, Setup};
use flagfall_proto::decode_log;
use flagfall_store::{CellStore, GameRow, Result};
use tokio::time::timeout;

use crate::chat::Chat;

/// The log is never much slower than this.
const SNAPSHOT_PATIENCE: Duration = Duration::from_millis(50);

pub(crate) struct Stored {
    pub game: Game,
    pub chat: Chat,
    pub rating_changes: Option<ByColor<i32>>,
}

/// A game that does not exist is left out, and one that cannot be read spoils no other.
pub(crate) async fn load(
    cell: &dyn CellStore,
    cache: &dyn Cache,
    ids: &[GameId],
) -> Result<HashMap<GameId, Result<Stored>>> {
    let rows = cell.games(ids).await?;
    let setups = Vec::from_iter(ids.iter().filter_map(|id| Some(&rows.get(id)?.as_ref().ok()?.setup)));
    let mut games = replay(cell, cache, &setups).await?;
    let mut chats = HashMap::<GameId, Chat>::new();
    for line in cell.chats(&Vec::from_iter(setups.iter().map(|setup| setup.id))).await? {
        chats.entry(line.game).or_default().remember(line);
    }
    let stored = rows.into_iter().map(|(id, row)| {
        let stored = row.and_then(|GameRow { rating_changes, .. }| {
            let game = games.remove(&id).expect("each readable row was replayed")?;
            Ok(Stored { game, chat: chats.remove(&id).unwrap_or_default(), rating_changes })
        });
        (id, stored)
    });
    Ok(stored.collect())
}

async fn replay(cell: &dyn CellStore, cache: &dyn Cache, setups: &[&Setup]) -> Result<HashMap<GameId, Result<Game>>> {
    let ids = Vec::from_iter(setups.iter().map(|setup| setup.id));
    let cached = timeout(SNAPSHOT_PATIENCE, cache.snapshots(&ids)).await.ok().and_then(|read| read.ok());
    let snapshots = cached.into_iter().flatten().chain(std::iter::repeat(None));
    let mut games = Vec::from_iter(setups.iter().zip(snapshots).map(|(&setup, bytes)| {
        let snapshot = bytes.and_then(|bytes| Game::replay(setup.clone(), &decode_log(&bytes).ok()?).ok());
        snapshot.unwrap_or_else(|| Game::new(setup.clone()))
    }));

    let mut loaded = HashMap::new();
    // The second round is for the games whose snapshot proves not to be of their log.
    while !games.is_empty() {
        // Each tail starts with the snapshot's last event, to compare the two.
        let mut tails =
            cell.logs(&Vec::from_iter(games.iter().map(|game| (game.setup().id, game.seq().max(1))))).await?;
        for mut game in std::mem::take(&mut games) {
            let id = game.setup().id;
            let overlap = usize::from(game.seq() > 0);
            match tails.remove(&id).unwrap_or(Ok(Vec::new())) {
                Ok(tail) if overlap > 0 && tail.first() != game.log().last() => {
                    metrics::counter!("flagfall_snapshots_refused_total").increment(1);
                    games.push(Game::new(game.setup().clone()));
                }
                Ok(tail) => {
                    let applied = tail[overlap..].iter().try_for_each(|&event| game.apply(event));
                    loaded.insert(id, applied.map(|()| game).map_err(Into::into));
                }
                Err(error) => drop(loaded.insert(id, Err(error))),
            }
        }
    }
    Ok(loaded)
}
