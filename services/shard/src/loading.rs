//! Loading games: the snapshot if there is a true one, and always the log's tail.

use std::{collections::HashMap, time::Duration};

use flagfall_cache::Cache;
use flagfall_game::{ByColor, Event, Game, GameId};
use flagfall_proto::decode_log;
use flagfall_store::{Ledger, Result};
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
    ledger: &dyn Ledger,
    cache: &dyn Cache,
    ids: &[GameId],
) -> Result<HashMap<GameId, Result<Stored>>> {
    let rows = ledger.games(ids).await?;
    let found = Vec::from_iter(ids.iter().copied().filter(|id| rows.contains_key(id)));
    let mut logs = whole_logs(ledger, cache, &found).await?;
    let mut chats = HashMap::<GameId, Chat>::new();
    for line in ledger.chats(&found).await? {
        chats.entry(line.game).or_default().remember(line);
    }
    let games = rows.into_iter().map(|(id, row)| {
        let stored = row.and_then(|row| {
            let game = Game::replay(row.setup, &logs.remove(&id).unwrap_or(Ok(Vec::new()))?)?;
            Ok(Stored { game, chat: chats.remove(&id).unwrap_or_default(), rating_changes: row.rating_changes })
        });
        (id, stored)
    });
    Ok(games.collect())
}

async fn whole_logs(ledger: &dyn Ledger, cache: &dyn Cache, ids: &[GameId]) -> Result<flagfall_store::Logs> {
    let cached = timeout(SNAPSHOT_PATIENCE, cache.snapshots(ids)).await.ok().and_then(|read| read.ok());
    let snapshots = ids.iter().zip(cached.unwrap_or_default()).filter_map(|(&id, bytes)| {
        Some((id, decode_log(&bytes?).ok().filter(|events| events.first().is_some_and(|first| first.seq == 1))?))
    });
    let mut snapshots = HashMap::<GameId, Vec<Event>>::from_iter(snapshots);

    // Each tail starts with the snapshot's last event, which shows whether the snapshot is of this log.
    let first_seq = |id: &GameId| snapshots.get(id).and_then(|events| events.last()).map_or(1, |last| last.seq);
    let mut logs = ledger.logs(&Vec::from_iter(ids.iter().map(|id| (*id, first_seq(id))))).await?;
    let mut untrue = Vec::new();
    for (id, mut snapshot) in ids.iter().filter_map(|id| snapshots.remove_entry(id)) {
        match logs.remove(&id) {
            Some(Ok(tail)) if tail.first() == snapshot.last() => {
                snapshot.extend(&tail[1..]);
                logs.insert(id, Ok(snapshot));
            }
            _ => untrue.push((id, 1)),
        }
    }
    metrics::counter!("flagfall_snapshots_refused_total").increment(untrue.len() as u64);
    logs.extend(ledger.logs(&untrue).await?);
    Ok(logs)
}
