//! What the writer may do with each partition's games.

use flagfall_game::{GameId, GatewayId, Moment};
use flagfall_link::Request;
use flagfall_ring::{PARTITIONS, Partition};
use rustc_hash::FxHashSet;

/// A request, and the gateway that waits for its answer.
pub(crate) type Waiting = (GatewayId, Request);

#[derive(Default)]
pub(crate) enum State {
    #[default]
    Foreign,
    /// The ring gives it to us, but its last owner has not let go yet.
    Expected { waiting: Vec<Waiting> },
    /// `claim` tells this ownership from an earlier one, whose loads may still come back.
    Serving { claim: u64, since: Moment, recovery: Option<Recovery> },
    /// Its last events are on their way to the log. It takes no request and rings no alarm.
    Draining,
}

/// Until all its games have been credited, the database remembers when the partition went down.
pub(crate) struct Recovery {
    pub down_since: Moment,
    /// `None` until its games have been listed.
    pub uncredited: Option<FxHashSet<GameId>>,
}

pub(crate) struct Partitions([State; PARTITIONS]);

impl Default for Partitions {
    fn default() -> Self {
        Self(std::array::from_fn(|_| State::Foreign))
    }
}

impl std::ops::Index<Partition> for Partitions {
    type Output = State;

    fn index(&self, partition: Partition) -> &State {
        &self.0[partition.index()]
    }
}

impl std::ops::IndexMut<Partition> for Partitions {
    fn index_mut(&mut self, partition: Partition) -> &mut State {
        &mut self.0[partition.index()]
    }
}

impl Partitions {
    pub fn serves(&self, game: GameId) -> bool {
        matches!(self[Partition::of(game)], State::Serving { .. })
    }

    pub fn served(&self) -> Vec<Partition> {
        Partition::all().filter(|&partition| matches!(self[partition], State::Serving { .. })).collect()
    }

    /// Ends the recovery of the partitions that have no game left to credit, and gives those.
    pub fn finish_recoveries(&mut self) -> Vec<Partition> {
        let is_done = |recovery: &mut Recovery| recovery.uncredited.as_ref().is_some_and(FxHashSet::is_empty);
        let finish = |partition: &Partition| match &mut self[*partition] {
            State::Serving { recovery, .. } => recovery.take_if(is_done).is_some(),
            _ => false,
        };
        Partition::all().filter(finish).collect()
    }
}
