//! Faults in a local cluster: which there are, how each is inflicted, and what it may cost the players.

mod cells;
mod effect;
mod kind;
mod layout;
mod local_cluster;
mod partition;
mod schedule;
mod stores;

use serde::{Deserialize, Serialize};

pub use self::effect::{Effect, effects};
pub use self::kind::{Deck, Kind};
pub use self::layout::Layout;
pub use self::local_cluster::LocalCluster;
pub use self::partition::Sides;
pub use self::schedule::{inflict, longest_run_s, schedule};

/// One that was inflicted. It lasts until the next one starts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fault {
    pub kind: Kind,
    pub victim: String,
    pub at_s: u32,
    /// How far into the run the victim was back, or a standby had taken its place.
    pub back_at_ms: u64,
    /// The one whose database was killed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
}
