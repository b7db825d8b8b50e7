//! The lobby as this gateway last read it, encoded once for all who look.

use std::sync::Arc;

use bytes::Bytes;
use flagfall_api::{Lobby, LobbyMessage, to_json};
use flagfall_store::Headcount;
use tokio::{
    sync::{Mutex, watch},
    time::Instant,
};

/// The lobby at one time.
pub struct Edition {
    pub number: u64,
    pub lobby: Lobby,
    pub whole: Bytes,
    /// From the edition before.
    pub change: Bytes,
    /// Who has made a challenge that is new in it.
    pub newcomers: Vec<String>,
}

pub struct Editions {
    pub latest: watch::Sender<Arc<Edition>>,
    /// Held during a read, so that there is one at a time.
    pub reading: Mutex<Reading>,
}

pub struct Reading {
    pub stale_at: Instant,
    pub headcount: Headcount,
    pub recount_at: Instant,
}

impl Default for Editions {
    fn default() -> Self {
        let whole = to_json(&LobbyMessage::Whole(Lobby::default())).into();
        let empty = Edition { number: 0, lobby: Lobby::default(), whole, change: Bytes::new(), newcomers: Vec::new() };
        let now = Instant::now();
        let reading = Reading { stale_at: now, headcount: Headcount::default(), recount_at: now };
        Self { latest: watch::Sender::new(Arc::new(empty)), reading: Mutex::new(reading) }
    }
}
