//! Argon2id, kept off the threads that carry moves.

use std::{sync::Arc, time::Duration};

use argon2::{Argon2, PasswordHash, PasswordHasher, PasswordVerifier};
use flagfall_api::ApiError;
use tokio::{sync::Semaphore, time::timeout};
use unicode_normalization::UnicodeNormalization;

/// Each hash takes a core and 19 MiB while it runs.
const AT_ONCE: usize = 1;
const PATIENCE: Duration = Duration::from_secs(20);

pub(crate) struct Passwords(Arc<Semaphore>);

impl Default for Passwords {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(AT_ONCE)))
    }
}

impl Passwords {
    pub async fn hash(&self, password: &str) -> Result<String, ApiError> {
        let hash =
            self.work(password, |password| Argon2::default().hash_password(password).map(|hash| hash.to_string()));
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
