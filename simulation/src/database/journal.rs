//! The forms in which events are stored. Shards read only these, and each append is checked against all that was ever
//! committed.

use std::collections::BTreeMap;

use flagfall_game::{Event, GameId};
use flagfall_proto::{Commit, decode_commit, decode_log};
use flagfall_ring::Partition;
use flagfall_store::{Append, Inheritance, Logs, RunId, merge_logs};

#[derive(Default, Clone)]
pub struct Journal {
    rows: BTreeMap<(RunId, i64), Commit>,
    tails: BTreeMap<(Partition, RunId), i64>,
    checkpoints: BTreeMap<GameId, Vec<Event>>,
    events: BTreeMap<GameId, Vec<Event>>,
}

pub fn events_of(commit: &Commit) -> impl Iterator<Item = (GameId, Event)> + use<> {
    let runs = decode_commit(commit.games.as_bytes(), &commit.body, |_| true).expect("a shard has encoded it");
    runs.into_iter().flat_map(|(game, events)| events.into_iter().map(move |event| (game, event)))
}

impl Journal {
    /// Also trims, as soon as a matchmaker could.
    pub fn write(&mut self, run: &RunId, append: Append) {
        if let Some(entry) = append.entry {
            for partition in entry.opened {
                self.tails.entry((partition, run.clone())).or_insert(entry.number);
            }
            self.rows.insert((run.clone(), entry.number), entry.commit);
        }
        for (game, log) in append.checkpoints {
            self.checkpoints.insert(game, decode_log(&log).expect("a shard has encoded it"));
        }
        append.events.into_iter().for_each(|(game, event)| self.events.entry(game).or_default().push(event));
        self.tails.retain(|(partition, _), _| append.closed != Some(*partition));
        self.rows.retain(|(run, number), _| self.tails.iter().any(|((_, of), from)| of == run && from <= number));
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.tails.is_empty()
    }

    pub fn inheritance(&self, partitions: &[Partition]) -> Inheritance {
        let mut found = Inheritance::default();
        for ((partition, run), &from) in self.tails.iter().filter(|((each, _), _)| partitions.contains(each)) {
            found.partitions.insert(*partition);
            let rows = self.rows.range((run.clone(), from)..=(run.clone(), i64::MAX));
            for (game, event) in rows.flat_map(|(_, commit)| events_of(commit)) {
                if Partition::of(game) == *partition {
                    found.games.entry(game).or_default().push(event);
                }
            }
        }
        found
    }

    /// Without the journal.
    pub fn log(&self, game: GameId) -> Logs {
        let mut logs = Logs::new();
        let forms = [&self.checkpoints, &self.events].map(|form| (game, form.get(&game).cloned().unwrap_or_default()));
        merge_logs(&mut logs, forms);
        logs
    }

    /// What a reader would find: an ended game's log must do without the journal.
    pub fn readable(&self, game: GameId, has_ended: bool) -> Option<Vec<Event>> {
        let mut logs = self.log(game);
        if !has_ended {
            merge_logs(&mut logs, self.inheritance(&[Partition::of(game)]).games);
        }
        logs.remove(&game).map_or(Some(Vec::new()), Result::ok)
    }
}
