//! The rows, and what the schema enforces.

use std::collections::BTreeMap;

use flagfall_game::{Event, GameId, Moment, Setup};
use flagfall_ring::Partition;
use flagfall_store::{Append, ChatLine, Renamed, Result, RunId, ShardRun, StoreError};

#[derive(Default, Clone)]
pub struct Tables {
    /// Each with its `served_until`.
    pub shards: BTreeMap<RunId, (ShardRun, Moment)>,
    pub complaints: BTreeMap<String, Moment>,
    pub owners: BTreeMap<Partition, RunId>,
    pub down_since: BTreeMap<Partition, Moment>,
    pub games: BTreeMap<GameId, (Setup, Vec<Event>)>,
    pub chat: Vec<ChatLine>,
    pub renamed: Vec<(Moment, Renamed)>,
    pub format_level: u32,
}

pub fn duplicate_key() -> StoreError {
    StoreError::Unreadable("a duplicate key".into())
}

impl Tables {
    pub fn log(&self, game: GameId) -> &[Event] {
        &self.games[&game].1
    }

    pub fn running(&self) -> impl Iterator<Item = &Setup> {
        self.games.values().filter(|(_, log)| log.last().and_then(Event::outcome).is_none()).map(|(setup, _)| setup)
    }

    pub fn owned(&self, run: &RunId, partitions: impl IntoIterator<Item = Partition>) -> Vec<Partition> {
        partitions.into_iter().filter(|partition| self.owners.get(partition) == Some(run)).collect()
    }

    pub fn release(&mut self, run: &RunId, partitions: impl IntoIterator<Item = Partition>, down_since: Moment) {
        for partition in self.owned(run, partitions) {
            self.owners.remove(&partition);
            self.down_since.entry(partition).or_insert(down_since);
        }
    }

    pub fn insert(&mut self, append: Append) -> Result<()> {
        let is_said = |new: &ChatLine| self.chat.iter().any(|old| (old.game, old.line) == (new.game, new.line));
        let is_logged = |(game, event): &(GameId, Event)| event.seq as usize <= self.log(*game).len();
        if append.events.iter().any(is_logged) || append.chat.iter().any(is_said) {
            return Err(duplicate_key());
        }
        for (game, event) in append.events {
            self.games.get_mut(&game).expect("a shard writes only to games that it has loaded").1.push(event);
        }
        self.chat.extend(append.chat);
        Ok(())
    }
}
