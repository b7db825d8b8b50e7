//! Which shards are alive and yet cannot be reached from here, and whose fault that is.

use flagfall_game::Moment;
use flagfall_store::CellId;

/// A shard speaks on each link at least every 400 ms, and has a heartbeat every 250 ms. Counting heartbeats, and not time, blames
/// no network for a stall of the shard, of the database or of this process.
const BEATS_UNHEARD: u32 = 5;
/// By then it would have stood aside, if it could.
const BEATS_STRANDED: u32 = 16;
/// A shard whose heartbeats are slower than this may be silent because they are.
const LATE_BEAT_MS: u32 = 750;

/// What a router carries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cargo {
    /// A shard that it cannot reach must give its games to others.
    Moves,
    /// Moves for another cell. The way there fails by itself, so that costs neither a shard its games, nor this process
    /// its other players.
    FarMoves { from: CellId },
    /// Nothing that a shard would not find out by itself.
    Hints,
}

#[derive(Debug, Default)]
pub(super) struct Reach {
    last_beat: Moment,
    beats_unheard: u32,
    /// Why it could not be dialled.
    pub failure: Option<String>,
}

impl Reach {
    pub fn note_heartbeat(&mut self, at: Moment) {
        if (1..=LATE_BEAT_MS).contains(&at.ms_since(std::mem::replace(&mut self.last_beat, at))) {
            self.beats_unheard = self.beats_unheard.saturating_add(1);
        }
    }

    pub fn note_heard(&mut self) {
        self.beats_unheard = 0;
        self.failure = None;
    }

    pub fn is_cut_off(&self) -> bool {
        self.beats_unheard >= BEATS_UNHEARD
    }

    pub fn is_past_waiting_for(&self) -> bool {
        self.beats_unheard >= BEATS_STRANDED
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Verdict {
    Whole,
    /// Others can be reached, so these shards are asked to stand aside.
    CutOff {
        shards: Vec<String>,
        why: String,
    },
    /// No shard on the ring can be reached, so it is this process that should give way.
    Isolated {
        why: String,
    },
}

/// Of each shard: its name, whether it is on the ring, and its reach.
pub(super) fn judge<'a>(shards: impl Iterator<Item = (&'a str, bool, &'a Reach)>) -> Verdict {
    let (cut_off, others): (Vec<_>, Vec<_>) = shards.partition(|(_, _, reach)| reach.is_cut_off());
    let Some((name, _, reach)) = cut_off.first() else { return Verdict::Whole };
    let cause = reach.failure.as_deref().unwrap_or("it is silent: check the network between them");
    let why = format!("cannot reach the shard {name} ({cause})");
    if others.iter().any(|&(_, is_on_ring, _)| is_on_ring) {
        Verdict::CutOff { shards: cut_off.iter().map(|&(name, ..)| name.into()).collect(), why }
    } else {
        Verdict::Isolated { why }
    }
}
