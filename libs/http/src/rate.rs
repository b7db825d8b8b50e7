//! How often one address, or one player, may do one thing.

use std::{hash::Hash, num::NonZeroU32, time::Duration};

use flagfall_api::{ApiError, Code};
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

/// How often [`Rate::tidy`] should be called.
pub const TIDY_RATES_EVERY: Duration = Duration::from_secs(30);

pub struct Rate<K: Hash + Eq + Clone> {
    limiter: DefaultKeyedRateLimiter<K>,
    what: &'static str,
}

impl<K: Hash + Eq + Clone> Rate<K> {
    /// Allows `burst` at once, and `per_minute` from then on.
    pub fn new(what: &'static str, burst: u32, per_minute: u32) -> Self {
        let count = |count| NonZeroU32::new(count).expect("a rate allows something");
        Self { limiter: RateLimiter::keyed(Quota::per_minute(count(per_minute)).allow_burst(count(burst))), what }
    }

    pub fn take(&self, key: &K) -> Result<(), ApiError> {
        let refusal = |_| Code::RateLimited.because(format!("Too many {}. Wait a little, then try again.", self.what));
        self.limiter.check_key(key).map_err(refusal)
    }

    /// Forgets whoever is back to a full allowance.
    pub fn tidy(&self) {
        self.limiter.retain_recent();
        self.limiter.shrink_to_fit();
    }
}
