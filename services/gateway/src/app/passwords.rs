//! Argon2id, kept off the threads that carry moves.

use std::{sync::Arc, time::Duration};

use argon2::{Argon2, Params, PasswordHash, PasswordHasher, PasswordVerifier};
use flagfall_api::{ApiError, ErrorReason, NewPassword};
use rand::seq::IndexedRandom;
use tokio::{sync::Semaphore, time::timeout};
use unicode_normalization::UnicodeNormalization;

/// Each hash takes a core and 19 MiB while it runs.
const AT_ONCE: usize = 1;
const PATIENCE: Duration = Duration::from_secs(20);

/// None of these is mistaken for another on paper.
const ALPHABET: &[u8] = b"abcdefghjkmnpqrstuvwxyz23456789";
const MADE_UP_HASH_KIB: u32 = 1_024;

/// Such as `k7mp-x2qr-9dwe`.
pub(super) fn made_up() -> String {
    let letter = || char::from(*ALPHABET.choose(&mut rand::rng()).expect("there are letters"));
    String::from_iter((1..15).map(|place| if place % 5 == 0 { '-' } else { letter() }))
}

/// Refuses the 100,000 passwords that guessers try first.
pub fn check_uncommon(password: &NewPassword, field: &str) -> Result<(), ApiError> {
    if [password.0.clone(), password.0.to_lowercase()].iter().any(::passwords::analyzer::is_common_password) {
        return Err(ErrorReason::CommonPassword.because("Many people use this password. Choose another.").at(field));
    }
    Ok(())
}

pub struct Passwords(Arc<Semaphore>);

impl Default for Passwords {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(AT_ONCE)))
    }
}

impl Passwords {
    pub async fn hash(&self, password: &str) -> Result<String, ApiError> {
        self.hash_with(Argon2::default(), password).await
    }

    /// A new password and its hash. With 59 random bits it needs less stretching than one that a person chose, so a
    /// whole school's take seconds.
    pub async fn make_up(&self) -> Result<(String, String), ApiError> {
        let password = made_up();
        let params = Params::new(MADE_UP_HASH_KIB, 1, 1, None).expect("these are within Argon2's limits");
        let hash = self.hash_with(params.into(), &password).await?;
        Ok((password, hash))
    }

    async fn hash_with(&self, argon: Argon2<'static>, password: &str) -> Result<String, ApiError> {
        let hash = self.work(password, move |password| argon.hash_password(password).map(|hash| hash.to_string()));
        hash.await?.map_err(|_| ApiError::unavailable())
    }

    pub async fn verify(&self, password: &str, hash: &str) -> Result<bool, ApiError> {
        let Ok(hash) = PasswordHash::new(hash) else { return Ok(false) };
        self.work(password, move |password| Argon2::default().verify_password(password, &hash).is_ok()).await
    }

    async fn work<T: Send + 'static>(
        &self,
        password: &str,
        work: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Result<T, ApiError> {
        // Two keyboards may compose the same letter differently.
        let password: String = password.nfc().collect();
        let turn = timeout(PATIENCE, self.0.clone().acquire_owned()).await.map_err(|_| ApiError::unavailable())?;
        // The turn goes with the work, which goes on even if its request is dropped.
        let done = tokio::task::spawn_blocking(move || (work(password.as_bytes()), turn).0);
        done.await.map_err(|_| ApiError::unavailable())
    }
}
