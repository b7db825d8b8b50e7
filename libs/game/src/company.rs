//! All that is never logged of a table. It is small, so an owner can keep it while the game itself is unloaded.

use shakmaty::ByColor;

use crate::{
    attendance::{Attendance, Socket, SocketAddress},
    command::PlayedMove,
    id::{DeviceId, Key},
    moment::Moment,
};

#[derive(Debug, Clone)]
pub struct Company {
    pub(crate) attendance: Attendance,
    pub(crate) premoves: ByColor<Option<(PlayedMove, Key)>>,
    /// The device from which each side has asked for a rematch.
    pub(crate) rematch: ByColor<Option<DeviceId>>,
}

impl Company {
    /// Nobody, since then.
    pub fn absent_since(last_seen: Moment) -> Self {
        Self { attendance: Attendance::new(last_seen), premoves: ByColor::default(), rematch: ByColor::default() }
    }

    pub fn sockets(&self) -> &[Socket] {
        &self.attendance.sockets
    }

    /// Lets a socket go without the game, unless someone must be told of that. Says whether it has gone.
    pub fn slip_away(&mut self, address: SocketAddress, now: Moment) -> bool {
        let Some(&Socket { color, .. }) = self.sockets().iter().find(|socket| socket.address == address) else {
            return true;
        };
        let is_unseen = self.attendance.listeners(!color).next().is_none() && self.rematch[color].is_none();
        if is_unseen {
            self.attendance.remove(address);
            self.attendance.note(color, true, now);
        }
        is_unseen
    }
}
