//! Who is at a table. None of this is logged: a new owner counts everyone as last seen when it took over.

use shakmaty::{ByColor, Color};

use crate::{DeviceId, Moment};

/// How long a device keeps its lease after its last socket or request.
const LEASE_GRACE_MS: u32 = 10_000;

/// A player's open socket.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Socket {
    pub address: SocketAddress,
    pub color: Color,
    pub device: DeviceId,
    /// Whether it has subscribed. One that has not shows that its player is there, but the game does not reach it.
    pub listening: bool,
}

/// One link of a gateway to the game's owner. It is never reused.
pub type GatewayId = u32;

/// How the table's owner finds a socket again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SocketAddress {
    pub gateway: GatewayId,
    pub subscription: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Present,
    /// `claimable_at` is `None` in a game that cannot be claimed.
    Absent {
        claimable_at: Option<Moment>,
    },
}

#[derive(Debug, Clone)]
pub(crate) struct Attendance {
    pub sockets: Vec<Socket>,
    player_seen: ByColor<Moment>,
    holder_seen: ByColor<Moment>,
}

impl Attendance {
    pub fn new(last_seen: Moment) -> Self {
        let seen = ByColor::new_with(|_| last_seen);
        Self { sockets: Vec::new(), player_seen: seen, holder_seen: seen }
    }

    pub fn note(&mut self, color: Color, holds_lease: bool, now: Moment) {
        self.player_seen[color] = now;
        if holds_lease {
            self.holder_seen[color] = now;
        }
    }

    pub fn remove(&mut self, address: SocketAddress) -> Option<Socket> {
        self.sockets.extract_if(.., |socket| socket.address == address).next()
    }

    pub fn absent_since(&self, color: Color) -> Option<Moment> {
        self.sockets.iter().all(|socket| socket.color != color).then_some(self.player_seen[color])
    }

    pub fn lease_has_lapsed(&self, color: Color, holder: DeviceId, now: Moment) -> bool {
        let connected = self.sockets.iter().any(|socket| socket.color == color && socket.device == holder);
        !connected && now >= self.holder_seen[color] + LEASE_GRACE_MS
    }

    pub fn listeners(&self, color: Color) -> impl Iterator<Item = &Socket> {
        self.sockets.iter().filter(move |socket| socket.color == color && socket.listening)
    }
}
