//! Where a game should live: its id gives a partition, and the names of the live shards give that partition's shard.
//!
//! Every process must compute the same answer, in every release. The ring says who *should* own a partition; only
//! the database says who does.

use std::hash::{Hash, Hasher};

use flagfall_game::GameId;
use hashring::HashRing;

pub const PARTITIONS: usize = 256;
const VIRTUAL_NODES: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Partition(pub u8);

impl Partition {
    pub fn of(game: GameId) -> Self {
        let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        let hash = game.as_str().bytes().fold(0x811c_9dc5, fnv);
        Self(hash.to_le_bytes().into_iter().fold(0, |folded, byte| folded ^ byte))
    }

    pub fn all() -> impl Iterator<Item = Partition> {
        (0..=u8::MAX).map(Self)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Ring {
    names: Vec<String>,
    /// For each partition, an index into `names`.
    owners: Vec<usize>,
}

/// A place on the ring. It hashes as its label's bytes alone, because `Hash` for std's types may change.
#[derive(Debug, Clone)]
struct Point {
    label: String,
    shard: usize,
}

impl Hash for Point {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.label.as_bytes());
    }
}

impl Ring {
    /// Makes this the ring of these shards. That is quick if it already is.
    pub fn update<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        let mut names = Vec::from_iter(names);
        names.sort_unstable();
        names.dedup();
        if self.names != names {
            self.owners = assign(&names);
            self.names = names.into_iter().map(String::from).collect();
        }
    }

    /// `None` only if there is no shard.
    pub fn shard_for(&self, partition: Partition) -> Option<&str> {
        self.owners.get(partition.index()).map(|&shard| self.names[shard].as_str())
    }
}

/// Gives each partition to the next shard on the ring that has room. With only 256 partitions, chance alone would
/// leave one shard in four a fifth busier than the rest.
fn assign(names: &[&str]) -> Vec<usize> {
    let mut ring = HashRing::new();
    let nodes = (0..names.len()).flat_map(|shard| (0..VIRTUAL_NODES).map(move |node| (shard, node)));
    ring.batch_add(nodes.map(|(shard, node)| Point { label: format!("{}#{node}", names[shard]), shard }).collect());
    let mut room = vec![PARTITIONS.div_ceil(names.len().max(1)) + 1; names.len()];
    let place = |partition: Partition| {
        let probes = (0..).map_while(|probe| ring.get(&Point { label: format!("{}/{probe}", partition.0), shard: 0 }));
        let shard = probes.map(|point| point.shard).find(|&shard| room[shard] > 0)?;
        room[shard] -= 1;
        Some(shard)
    };
    Partition::all().filter_map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn owners(shards: usize) -> Vec<String> {
        let names = Vec::from_iter((1..=shards).rev().map(|number| format!("shard-{number}")));
        let mut ring = Ring::default();
        ring.update(names.iter().map(String::as_str));
        Partition::all().filter_map(|partition| ring.shard_for(partition).map(String::from)).collect()
    }

    #[test]
    fn the_mapping_is_the_same_in_every_release() {
        let partitions = ["Qx3vT9aLm2Zk", "000000000000"].map(|id| Partition::of(id.parse().unwrap()).0);
        let digits: String = owners(3).iter().take(24).map(|name| name.trim_start_matches("shard-")).collect();
        assert_eq!((partitions, digits.as_str()), ([127, 143], "312231323111312112112133"));
    }

    #[test]
    fn no_shard_gets_much_more_than_an_even_share_and_up_to_four_get_nearly_even_ones() {
        for shards in 1..=8 {
            let owners = owners(shards);
            for number in 1..=shards {
                let share = owners.iter().filter(|name| **name == format!("shard-{number}")).count() * shards;
                let least = if shards <= 4 { 240 } else { 0 };
                assert!((least..=270).contains(&share), "shard {number} of {shards} has {share}/256 of an even share");
            }
        }
    }

    #[test]
    fn a_new_shard_moves_little_more_than_its_own_share() {
        let moved = owners(3).iter().zip(owners(4)).filter(|(before, after)| *before != after).count();
        assert!((60..100).contains(&moved), "{moved} partitions moved");
    }

    #[test]
    fn without_shards_nothing_has_an_owner() {
        assert_eq!(owners(0), [""; 0]);
    }
}
