//! How often anyone may do anything. Each gateway counts for itself.

use std::{hash::Hash, net::IpAddr, num::NonZeroU32, time::Duration};

use flagfall_api::{ApiError, Code};
use flagfall_game::PlayerId;
use flagfall_http::Peer;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

struct Limit<K: Hash + Eq + Clone> {
    limiter: DefaultKeyedRateLimiter<K>,
    what: &'static str,
}

impl<K: Hash + Eq + Clone> Limit<K> {
    /// Allows `burst` at once, and `per_minute` from then on.
    fn new(what: &'static str, burst: u32, per_minute: u32) -> Self {
        let count = |count| NonZeroU32::new(count).expect("a limit allows something");
        Self { limiter: RateLimiter::keyed(Quota::per_minute(count(per_minute)).allow_burst(count(burst))), what }
    }

    fn take(&self, key: &K) -> Result<(), ApiError> {
        let refusal = |_| Code::RateLimited.because(format!("Too many {}. Wait a little, then try again.", self.what));
        self.limiter.check_key(key).map_err(refusal)
    }

    fn tidy(&self) {
        self.limiter.retain_recent();
        self.limiter.shrink_to_fit();
    }
}

/// Those by address leave room for a school behind one.
pub(crate) struct Limits {
    visits: Limit<IpAddr>,
    sign_ups: Limit<IpAddr>,
    logins_by_address: Limit<IpAddr>,
    /// The tight limit is on one name from one address, so that a stranger cannot lock a player out with it.
    logins_by_both: Limit<(IpAddr, PlayerId)>,
    logins_by_name: Limit<PlayerId>,
    requests: Limit<PlayerId>,
    /// What puts something before another player's eyes.
    approaches: Limit<PlayerId>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            visits: Limit::new("requests from this address", 3_000, 30_000),
            sign_ups: Limit::new("new players from this address", 400, 200),
            logins_by_address: Limit::new("logins from this address", 400, 200),
            logins_by_both: Limit::new("attempts at this password", 10, 5),
            logins_by_name: Limit::new("attempts at this password", 100, 30),
            requests: Limit::new("requests", 300, 1_200),
            approaches: Limit::new("messages, challenges or friend requests", 40, 60),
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

    pub fn password_attempt(&self, peer: Peer, player: PlayerId) -> Result<(), ApiError> {
        self.logins_by_both.take(&(peer.address, player))?;
        self.logins_by_name.take(&player)
    }

    /// A player's request or socket message, other than a move.
    pub fn request(&self, player: PlayerId) -> Result<(), ApiError> {
        self.requests.take(&player)
    }

    pub fn approach(&self, player: PlayerId) -> Result<(), ApiError> {
        self.approaches.take(&player)
    }

    /// Forgets whoever is back to a full allowance. It never ends.
    pub async fn tidy(&self) {
        loop {
            tokio::time::sleep(Duration::from_secs(30)).await;
            [&self.visits, &self.sign_ups, &self.logins_by_address].into_iter().for_each(Limit::tidy);
            [&self.logins_by_name, &self.requests, &self.approaches].into_iter().for_each(Limit::tidy);
            self.logins_by_both.tidy();
        }
    }
}
