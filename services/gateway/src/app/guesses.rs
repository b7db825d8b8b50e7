//! The limit on guesses at the admin token.

use std::{
    collections::HashMap,
    hash::{BuildHasher, RandomState},
    net::IpAddr,
    time::Duration,
};

use parking_lot::Mutex;
use tokio::time::Instant;

/// An address has 30 guesses at once, and then one a second.
const COST: Duration = Duration::from_secs(1);
const CREDIT: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Guesses {
    by_address: Mutex<HashMap<IpAddr, Guesser>>,
    hasher: RandomState,
}

struct Guesser {
    paid_off_at: Instant,
    last_guess: u64,
}

impl Guesses {
    /// If not, even the right token must be refused, or the answer would tell it from the wrong ones.
    pub fn may_try(&self, address: IpAddr) -> bool {
        self.by_address.lock().get(&address).is_none_or(|guesser| guesser.paid_off_at + COST <= Instant::now() + CREDIT)
    }

    /// A script that repeats an old token guesses nothing, and so locks nobody out.
    pub fn note_wrong(&self, address: IpAddr, token: &str) {
        let guess = self.hasher.hash_one(token);
        let now = Instant::now();
        let mut by_address = self.by_address.lock();
        let guesser = by_address.entry(address).or_insert(Guesser { paid_off_at: now, last_guess: !guess });
        if std::mem::replace(&mut guesser.last_guess, guess) != guess {
            guesser.paid_off_at = guesser.paid_off_at.max(now) + COST;
        }
    }

    pub fn tidy(&self) {
        self.by_address.lock().retain(|_, guesser| guesser.paid_off_at > Instant::now());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn an_address_has_thirty_different_guesses_and_then_one_a_second() {
        let guesses = Guesses::default();
        let [guesser, script] = [[192, 0, 2, 1], [192, 0, 2, 2]].map(IpAddr::from);
        let count_tries = |address, token: fn(u32) -> String| {
            let tries = (0..100).take_while(|_| guesses.may_try(address));
            tries.inspect(|&number| guesses.note_wrong(address, &token(number))).count()
        };
        assert_eq!(count_tries(guesser, |number| number.to_string()), 30);
        assert_eq!(count_tries(script, |_| "an old token".into()), 100);
        tokio::time::advance(Duration::from_secs(2)).await;
        assert_eq!(count_tries(guesser, |number| number.to_string()), 2);
    }
}
