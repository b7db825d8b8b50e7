//! What only the journal has of each partition, and when it is that partition's turn for a checkpoint.

use std::{collections::HashMap, time::Duration};

use flagfall_game::{Event, GameId, Moment};
use flagfall_ring::{PARTITIONS, Partition};
use flagfall_store::Inheritance;
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Tail {
    /// Whether the database knows that this run has a tail here, and that an earlier owner has.
    is_open: bool,
    is_inherited: bool,
    /// Every loaded game that has events beyond its checkpoint. Some may have had one since.
    changed: Vec<GameId>,
    /// What earlier owners have left of games that have not been loaded since.
    inherited: FxHashMap<GameId, Vec<Event>>,
}

pub(crate) struct Tails {
    tails: Vec<Tail>,
    /// How many claims still wait for their inheritance.
    unread: usize,
    /// Turns go by the time of day, so that every partition gets one even if no run lasts a whole round.
    turn_ms: i64,
    last_turn: i64,
    last_number: i64,
}

impl Tails {
    pub fn new(checkpoint_every: Duration, now: Moment) -> Self {
        let turn_ms = (checkpoint_every.as_millis() as i64 / PARTITIONS as i64).max(1);
        let tails = Partition::all().map(|_| Tail::default()).collect();
        Self { tails, unread: 0, turn_ms, last_turn: now.0 / turn_ms, last_number: 0 }
    }

    fn of(&mut self, game: GameId) -> &mut Tail {
        &mut self.tails[Partition::of(game).index()]
    }

    pub fn expect_inheritance(&mut self) {
        self.unread += 1;
    }

    /// Until they are, no game may be loaded, and no tail closed.
    pub fn are_known(&self) -> bool {
        self.unread == 0
    }

    pub fn inherit(&mut self, Inheritance { partitions, games }: Inheritance, is_ours: impl Fn(Partition) -> bool) {
        self.unread -= 1;
        for partition in partitions.into_iter().filter(|&partition| is_ours(partition)) {
            self.tails[partition.index()].is_inherited = true;
        }
        for (game, mut events) in games.into_iter().filter(|&(game, _)| is_ours(Partition::of(game))) {
            // A game's end is committed with its checkpoint.
            if events.iter().all(|event| event.outcome().is_none()) {
                events.sort_by_key(|event| event.seq);
                self.of(game).inherited.insert(game, events);
            }
        }
    }

    pub fn inherited(&self, game: GameId) -> &[Event] {
        self.tails[Partition::of(game).index()].inherited.get(&game).map_or(&[], Vec::as_slice)
    }

    pub fn inherited_of(&self, games: &[GameId]) -> HashMap<GameId, Vec<Event>> {
        games.iter().map(|&game| (game, self.inherited(game).to_vec())).collect()
    }

    /// The game has been loaded with all that was inherited of it, which is given back.
    pub fn absorb(&mut self, game: GameId) -> Option<Vec<Event>> {
        let tail = self.of(game);
        tail.inherited.remove(&game).inspect(|_| tail.changed.push(game))
    }

    pub fn note_change(&mut self, game: GameId) {
        self.of(game).changed.push(game);
    }

    /// Says whether the database has yet to be told of this tail.
    pub fn open(&mut self, partition: Partition) -> bool {
        !std::mem::replace(&mut self.tails[partition.index()].is_open, true)
    }

    pub fn next_number(&mut self) -> i64 {
        self.last_number += 1;
        self.last_number
    }

    /// Starts to close the tail whose turn has come, and gives its changed games.
    pub fn close_next(
        &mut self,
        now: Moment,
        is_served: impl Fn(Partition) -> bool,
    ) -> Option<(Partition, Vec<GameId>)> {
        let turn = now.0 / self.turn_ms;
        self.last_turn = self.last_turn.max(turn - PARTITIONS as i64);
        while self.last_turn < turn && self.are_known() {
            self.last_turn += 1;
            let partition = Partition(self.last_turn as u8);
            let tail = &mut self.tails[partition.index()];
            if is_served(partition) && (tail.is_open || tail.is_inherited || !tail.changed.is_empty()) {
                (tail.is_open, tail.is_inherited) = (false, false);
                return Some((partition, std::mem::take(&mut tail.changed)));
            }
        }
        None
    }

    /// They get a row each when their tail is closed: such a game may be at rest, or unreadable.
    pub fn leftovers(&self, partition: Partition) -> impl Iterator<Item = (GameId, Event)> {
        let games = self.tails[partition.index()].inherited.iter();
        games.flat_map(|(&game, events)| events.iter().map(move |&event| (game, event)))
    }

    /// The closing has been committed. A load that starts any earlier still needs the leftovers from here.
    pub fn closed(&mut self, partition: Partition) {
        self.tails[partition.index()].inherited = FxHashMap::default();
    }

    pub fn forget(&mut self, partition: Partition) {
        self.tails[partition.index()] = Tail::default();
    }
}
