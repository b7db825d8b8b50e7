//! All waiting entries, and the search for each one's opponent.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap},
};

use flagfall_game::{ByColor, EntryId, Moment, PlayerId};

use crate::{Entry, PoolKey, Reach, Schedule, pool::Pool};

/// How long two who have just played are kept from meeting again, if others wait in their pool.
const REPEAT_AFTER_MS: u32 = 5_000;

#[derive(Debug)]
pub struct Queue {
    schedule: Schedule,
    entries: HashMap<PlayerId, Entry>,
    pools: HashMap<PoolKey, Pool>,
    /// When to look at each entry next. Those of entries that have left are skipped.
    looks: BinaryHeap<Reverse<(Moment, PlayerId, EntryId)>>,
}

impl Queue {
    pub fn new(schedule: Schedule) -> Self {
        Self { schedule, entries: HashMap::new(), pools: HashMap::new(), looks: BinaryHeap::new() }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Replaces the player's earlier entry.
    pub fn join(&mut self, entry: Entry) {
        self.leave(entry.player);
        self.pools.entry(entry.pool).or_default().insert(&entry);
        self.looks.push(Reverse((entry.joined_at, entry.player, entry.id)));
        self.entries.insert(entry.player, entry);
    }

    pub fn leave(&mut self, player: PlayerId) -> Option<Entry> {
        let entry = self.entries.remove(&player)?;
        let pool = self.pools.get_mut(&entry.pool).expect("every entry is in its pool");
        pool.remove(&entry);
        if pool.len() == 0 {
            self.pools.remove(&entry.pool);
        }
        Some(entry)
    }

    /// Takes out the pairs that fit by now. Those who have waited longest choose first.
    pub fn pair(&mut self, now: Moment) -> Vec<ByColor<Entry>> {
        let mut pairs = Vec::new();
        for player in self.widen(now) {
            let Some(entry) = self.entries.get(&player) else { continue };
            match self.opponent_for(entry, now) {
                Some(opponent) => {
                    let [one, other] = [player, opponent].map(|player| self.leave(player).expect("both wait"));
                    pairs.push(with_colors(one, other));
                }
                None => {
                    let waited_ms = now.ms_since(entry.joined_at);
                    let next = self.schedule.steps_ms().chain([REPEAT_AFTER_MS]).filter(|&ms| ms > waited_ms).min();
                    self.looks.extend(next.map(|ms| Reverse((entry.joined_at + ms, player, entry.id))));
                }
            }
        }
        pairs
    }

    /// The players whose look is due, longest wait first.
    fn widen(&mut self, now: Moment) -> Vec<PlayerId> {
        let mut due = Vec::new();
        while let Some(&Reverse((at, player, id))) = self.looks.peek()
            && at <= now
        {
            self.looks.pop();
            let Some(entry) = self.entries.get(&player).filter(|entry| entry.id == id) else { continue };
            if self.reach(entry, now).world {
                self.pools.get_mut(&entry.pool).expect("every entry is in its pool").open_to_world(entry);
            }
            due.push((entry.joined_at, player));
        }
        due.sort_unstable();
        due.dedup();
        due.into_iter().map(|(_, player)| player).collect()
    }

    fn reach(&self, entry: &Entry, now: Moment) -> Reach {
        self.schedule.reach(entry.pool.mode, now.ms_since(entry.joined_at))
    }

    /// The nearest fit in the entry's own region, or else anywhere. The last opponent comes after everyone else.
    fn opponent_for(&self, entry: &Entry, now: Moment) -> Option<PlayerId> {
        let pool = &self.pools[&entry.pool];
        let reach = self.reach(entry, now);
        let in_window = |&(gap, _): &(u32, PlayerId)| reach.covers(gap);
        let nearby = pool.nearest_in_region(entry).take_while(in_window);
        let abroad = pool.nearest_in_world(entry).take_while(|found| reach.world && in_window(found));
        let mut repeat = None;
        for (gap, player) in nearby.chain(abroad) {
            let other = &self.entries[&player];
            let is_blocked = entry.blocked.contains(&player) || other.blocked.contains(&entry.player);
            if is_blocked || !self.reach(other, now).covers(gap) {
                continue;
            }
            if entry.last_opponent != Some(player) && other.last_opponent != Some(entry.player) {
                return Some(player);
            }
            if pool.len() == 2 || now >= entry.joined_at.max(other.joined_at) + REPEAT_AFTER_MS {
                repeat.get_or_insert(player);
            }
        }
        repeat
    }
}

/// White goes to whoever has had it less lately. Entries' ids are random, so they settle a tie by chance.
fn with_colors(one: Entry, other: Entry) -> ByColor<Entry> {
    if (one.whites, one.id) < (other.whites, other.id) {
        ByColor { white: one, black: other }
    } else {
        ByColor { white: other, black: one }
    }
}
