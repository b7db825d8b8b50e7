//! One pool's entries, in the orders that a search walks.

use std::{
    collections::{BTreeSet, HashMap},
    iter,
    ops::Bound::{Excluded, Unbounded},
};

use flagfall_game::{Moment, PlayerId};

use crate::Entry;

type Place = (i32, Moment, PlayerId);

#[derive(Debug, Default)]
pub(crate) struct Pool {
    regions: HashMap<String, BTreeSet<Place>>,
    /// Those who have waited long enough to take any region.
    world: BTreeSet<Place>,
    len: usize,
}

fn place(entry: &Entry) -> Place {
    (entry.rating, entry.joined_at, entry.player)
}

impl Pool {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn insert(&mut self, entry: &Entry) {
        self.regions.entry(entry.region.clone()).or_default().insert(place(entry));
        self.len += 1;
    }

    pub fn open_to_world(&mut self, entry: &Entry) {
        self.world.insert(place(entry));
    }

    pub fn remove(&mut self, entry: &Entry) {
        let region = self.regions.get_mut(&entry.region).expect("the entry is in this pool");
        region.remove(&place(entry));
        if region.is_empty() {
            self.regions.remove(&entry.region);
        }
        self.world.remove(&place(entry));
        self.len -= 1;
    }

    pub fn nearest_in_region(&self, entry: &Entry) -> impl Iterator<Item = (u32, PlayerId)> {
        nearest(&self.regions[&entry.region], place(entry))
    }

    pub fn nearest_in_world(&self, entry: &Entry) -> impl Iterator<Item = (u32, PlayerId)> {
        nearest(&self.world, place(entry))
    }
}

/// The others and their rating gaps, smallest first.
fn nearest(places: &BTreeSet<Place>, from: Place) -> impl Iterator<Item = (u32, PlayerId)> {
    let gap = move |other: &Place| (other.0.abs_diff(from.0), other.2);
    let mut below = places.range(..from).rev().map(gap).peekable();
    let mut above = places.range((Excluded(from), Unbounded)).map(gap).peekable();
    iter::from_fn(move || match (below.peek(), above.peek()) {
        (Some(lower), Some(higher)) if higher.0 < lower.0 => above.next(),
        (Some(_), _) => below.next(),
        (None, _) => above.next(),
    })
}
