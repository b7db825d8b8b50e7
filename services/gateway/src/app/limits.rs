//! How often anyone may do anything. Each gateway counts for itself.

use std::{net::IpAddr, sync::Arc, time::Duration};

use flagfall_api::ApiError;
use flagfall_game::PlayerId;
use flagfall_http::{Peer, Rate};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use tokio::time::sleep;

/// How long each thing that is beyond its rate waits, where it cannot simply be refused. A flood then fills its own
/// sender's buffers, and a move that follows one is late by this much.
pub const THROTTLE: Duration = Duration::from_millis(20);

/// Those by address leave room for a school behind one.
pub struct Limits {
    visits: Rate<IpAddr>,
    sign_ups: Rate<IpAddr>,
    logins_by_address: Rate<IpAddr>,
    /// The tight limit is on one name from one address, so that a stranger cannot lock a player out with it.
    logins_by_both: Rate<(IpAddr, String)>,
    logins_by_name: Rate<String>,
    /// Six digits are soon guessed, and only one who has the password gets to try.
    codes: Rate<PlayerId>,
    recoveries: Rate<IpAddr>,
    requests: Rate<PlayerId>,
    /// What puts something before another player's eyes.
    contacts: Rate<PlayerId>,
    invitations: Rate<PlayerId>,
    moves: Rate<PlayerId>,
    /// Where the moves of a player who is beyond that rate wait, to go one at a time.
    slow_lanes: Mutex<FxHashMap<PlayerId, Arc<tokio::sync::Mutex<()>>>>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            visits: Rate::new("requests from this address", 3_000, 30_000),
            sign_ups: Rate::new("new players from this address", 400, 200),
            logins_by_address: Rate::new("logins from this address", 400, 200),
            logins_by_both: Rate::new("attempts at this password", 10, 5),
            logins_by_name: Rate::new("attempts at this password", 100, 30),
            codes: Rate::new("attempts at a code", 10, 1),
            recoveries: Rate::new("requests for a link from this address", 40, 10),
            requests: Rate::new("requests", 300, 1_200),
            contacts: Rate::new("messages, challenges or friend requests", 40, 60),
            invitations: Rate::new("invitations", 200, 60),
            moves: Rate::new("moves", 500, 3_000),
            slow_lanes: Mutex::default(),
        }
    }
}

impl Limits {
    /// A request without a valid token.
    pub fn visit(&self, peer: Peer) -> Result<(), ApiError> {
        self.visits.take(&peer.address)
    }

    pub fn sign_up(&self, peer: Peer) -> Result<(), ApiError> {
        self.sign_ups.take(&peer.address)
    }

    pub fn login(&self, peer: Peer) -> Result<(), ApiError> {
        self.logins_by_address.take(&peer.address)
    }

    /// It goes by the name, so that it does not tell whether anyone has that.
    pub fn password_attempt(&self, peer: Peer, name: &str) -> Result<(), ApiError> {
        let name = flagfall_model::unaccented(name);
        self.logins_by_both.take(&(peer.address, name.clone()))?;
        self.logins_by_name.take(&name)
    }

    pub fn code_attempt(&self, player: PlayerId) -> Result<(), ApiError> {
        self.codes.take(&player)
    }

    pub fn recovery(&self, peer: Peer) -> Result<(), ApiError> {
        self.recoveries.take(&peer.address)
    }

    /// A player's request or socket message, other than a move.
    pub fn request(&self, player: PlayerId) -> Result<(), ApiError> {
        self.requests.take(&player)
    }

    pub fn contact(&self, player: PlayerId) -> Result<(), ApiError> {
        self.contacts.take(&player)
    }

    /// A challenge by link.
    pub fn invitation(&self, player: PlayerId) -> Result<(), ApiError> {
        self.invitations.take(&player)
    }

    /// Only a game's owner can tell a legal move from an illegal or a repeated one. So no move is refused here, but
    /// more of them than anyone could play are slowed.
    pub async fn pace_move(&self, player: PlayerId) {
        if self.moves.take(&player).is_err() {
            let lane = self.slow_lanes.lock().entry(player).or_default().clone();
            let _turn = lane.lock().await;
            sleep(THROTTLE).await;
        }
    }

    pub(super) fn tidy(&self) {
        [&self.visits, &self.sign_ups, &self.logins_by_address, &self.recoveries].into_iter().for_each(Rate::tidy);
        [&self.codes, &self.requests, &self.contacts, &self.invitations, &self.moves].into_iter().for_each(Rate::tidy);
        self.logins_by_both.tidy();
        self.logins_by_name.tidy();
        self.slow_lanes.lock().retain(|_, lane| Arc::strong_count(lane) > 1);
    }
}

#[cfg(test)]
mod tests {
    use futures::{FutureExt, future::join_all};
    use tokio::time::Instant;

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_flood_of_moves_goes_one_at_a_time_and_holds_up_no_other_player() {
        let limits = Limits::default();
        let began = Instant::now();
        let [flooder, other] = [1, 2].map(PlayerId::from_entropy);
        assert!((0..500).all(|_| limits.pace_move(flooder).now_or_never().is_some()));
        let flood = join_all((0..5_000).map(|_| limits.pace_move(flooder)));
        let ((), waited) = tokio::join!(flood.map(drop), limits.pace_move(other).map(|()| began.elapsed()));
        assert_eq!(waited, Duration::ZERO);
        // The allowance refills in real time, so a few may have passed without waiting.
        assert!(began.elapsed() >= THROTTLE * 2_000, "{:?}", began.elapsed());
    }
}
