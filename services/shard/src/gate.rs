//! Nothing seen is lost: whatever depends on a write waits here until that write is committed.
//!
//! One batch is open and takes new writes, and at most one is sealed and on its way to the database. Each game
//! remembers the number of the batch that has its latest write, and its outputs leave with that batch, in order.

use flagfall_bus::Published;
use flagfall_game::{GameId, Moment};
use flagfall_store::ChatLine;

use crate::{effects::Effects, output::Output};

pub(crate) type BatchNumber = u64;

#[derive(Default)]
pub(crate) struct Batch {
    /// When its first write was made.
    pub since: Option<Moment>,
    /// From when a successor must credit its games if it is lost: before its first write, by what its credits give.
    owed_from: Option<Moment>,
    pub games: Vec<GameId>,
    pub chat: Vec<ChatLine>,
    /// Filled when it is sealed.
    pub events: Vec<Published>,
    pub outputs: Vec<Output>,
}

pub(crate) struct Gate {
    open_number: BatchNumber,
    open: Batch,
    sealed: Option<Batch>,
    /// What may leave.
    pub passed: Vec<Output>,
}

impl Default for Gate {
    fn default() -> Self {
        // A game that has not been written to has the number 0, which must be neither open nor sealed.
        Self { open_number: 2, open: Batch::default(), sealed: None, passed: Vec::new() }
    }
}

impl Gate {
    /// Puts a game into the open batch, with the chat and credits of that change.
    pub fn write(&mut self, game: GameId, latest: &mut BatchNumber, effects: &mut Effects) {
        if std::mem::replace(latest, self.open_number) != self.open_number {
            self.open.games.push(game);
        }
        self.open.chat.extend(effects.chat.take());
        self.open.since.get_or_insert(effects.now);
        let owed_from = effects.now - std::mem::take(&mut effects.credited_ms);
        self.open.owed_from = self.open.owed_from.into_iter().chain([owed_from]).min();
    }

    /// Where the outputs of a game wait, given the batch with its latest write.
    pub fn queue(&mut self, latest: BatchNumber) -> &mut Vec<Output> {
        match &mut self.sealed {
            _ if latest == self.open_number => &mut self.open.outputs,
            Some(sealed) if latest + 1 == self.open_number => &mut sealed.outputs,
            _ => &mut self.passed,
        }
    }

    /// Where an output waits for every write so far.
    pub fn queue_behind_all(&mut self) -> &mut Vec<Output> {
        self.queue(self.open_number - u64::from(self.open.games.is_empty()))
    }

    pub fn is_committed(&self, latest: BatchNumber) -> bool {
        latest + u64::from(self.sealed.is_some()) < self.open_number
    }

    /// How many games and lines of chat wait for the next commit.
    pub fn backlog(&self) -> usize {
        self.open.games.len() + self.open.chat.len()
    }

    /// When the oldest uncommitted write was made.
    pub fn waiting_since(&self) -> Option<Moment> {
        self.sealed.as_ref().map_or(self.open.since, |sealed| sealed.since)
    }

    pub fn owed_from(&self) -> Option<Moment> {
        self.sealed.iter().chain([&self.open]).filter_map(|batch| batch.owed_from).min()
    }

    pub fn is_committing(&self) -> bool {
        self.sealed.is_some()
    }

    pub fn can_seal(&self) -> bool {
        self.sealed.is_none() && !self.open.games.is_empty()
    }

    pub fn seal(&mut self, now: Moment) -> &mut Batch {
        assert!(!self.is_committing(), "a shard has one append in flight");
        self.open.since.get_or_insert(now);
        self.open_number += 1;
        self.sealed.insert(std::mem::take(&mut self.open))
    }

    /// Lets the sealed batch's outputs pass, and gives its events.
    pub fn committed(&mut self) -> Vec<Published> {
        let mut batch = self.sealed.take().expect("a batch was being committed");
        self.passed.append(&mut batch.outputs);
        // A turn that began in this batch may have been put off by the next, and only that one says so.
        self.open.owed_from = self.open.owed_from.min(batch.since);
        batch.events
    }
}
