//! Tokens that are in use, and whose they are.

use std::{sync::Arc, time::Duration};

use flagfall_api::{ApiError, ClientId, Code};
use flagfall_game::DeviceId;
use flagfall_link::Caller;
use flagfall_model::{Account, Kind};
use flagfall_store::{Directory, Token, TokenHash};

use super::{batcher::Batcher, error::Result};

/// Revoking a token takes it out of every gateway's cache at once. This bounds what a missed notice could cost.
const CACHED_FOR: Duration = Duration::from_secs(30);
const MAX_CACHED: u64 = 50_000;

pub struct Session {
    pub token: Token,
    /// As it was up to half a minute ago.
    pub account: Account,
}

pub(super) struct Sessions {
    cached: moka::future::Cache<TokenHash, Arc<Session>>,
    lookups: Batcher<TokenHash, Option<Session>>,
}

pub(super) fn new_token() -> (String, TokenHash) {
    let token = format!("ff_{}", hex::encode(rand::random::<[u8; 24]>()));
    let hash = TokenHash::of(&token);
    (token, hash)
}

pub fn unauthorized() -> ApiError {
    Code::Unauthorized.because("This token is unknown or has been revoked. Sign in again.")
}

impl Sessions {
    pub fn new(directory: Directory, admits_guests: bool) -> Self {
        let lookups = Batcher::new(directory, move |directory, hashes: Vec<TokenHash>| async move {
            let mut found = directory.authenticate(&hashes).await?;
            found.retain(|_, (_, account)| admits_guests || account.kind != Kind::Guest);
            Ok(hashes
                .iter()
                .map(|hash| found.get(hash).cloned().map(|(token, account)| Session { token, account }))
                .collect())
        });
        Self {
            cached: moka::future::Cache::builder().max_capacity(MAX_CACHED).time_to_live(CACHED_FOR).build(),
            lookups,
        }
    }

    /// Past the cache.
    pub async fn look_up(&self, token: &str) -> Result<Session> {
        Ok(self.lookups.ask(TokenHash::of(token)).await?.ok_or_else(unauthorized)?)
    }

    pub async fn find(&self, token: &str) -> Result<Arc<Session>> {
        let hash = TokenHash::of(token);
        if let Some(session) = self.cached.get(&hash).await {
            return Ok(session);
        }
        let session = Arc::new(self.look_up(token).await?);
        self.cached.insert(hash, session.clone()).await;
        Ok(session)
    }

    pub async fn forget(&self, token: &TokenHash) {
        self.cached.invalidate(token).await;
    }
}

impl Session {
    /// Without a name of its own, a device is known by its token.
    pub fn caller(&self, device: Option<&ClientId>) -> Caller {
        Caller { player: self.account.id, device: DeviceId::named(device.map_or(&self.token.hash.0, ClientId::as_str)) }
    }

    pub fn is_synthetic(&self) -> bool {
        self.account.kind == Kind::Synthetic
    }
}
