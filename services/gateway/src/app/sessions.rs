//! Tokens that are in use, and whose they are.

use std::{sync::Arc, time::Duration};

use flagfall_api::{ApiError, ClientId, Code};
use flagfall_game::DeviceId;
use flagfall_link::Caller;
use flagfall_model::{Account, Kind, TokenScope};
use flagfall_store::{Bridge, LiveSettings, Token, TokenHash};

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
    lookups: Batcher<TokenHash, std::result::Result<Session, ApiError>>,
    bridge: Bridge,
    settings: Arc<LiveSettings>,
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
    pub fn new(bridge: Bridge, settings: Arc<LiveSettings>) -> Self {
        let lookups = Batcher::new(bridge.clone(), |bridge, hashes: Vec<TokenHash>| async move {
            let holders = bridge.authenticate(&hashes).await?;
            let look_up = |hash| match holders.found.get(hash) {
                None if !holders.is_complete => Err(ApiError::unavailable()),
                found => found.cloned().map(Session::of).ok_or_else(unauthorized),
            };
            Ok(hashes.iter().map(look_up).collect())
        });
        Self {
            cached: moka::future::Cache::builder().max_capacity(MAX_CACHED).time_to_live(CACHED_FOR).build(),
            lookups,
            bridge,
            settings,
        }
    }

    /// Without guests, the tokens of earlier ones are refused too.
    fn admit(&self, session: &Session) -> Result<()> {
        let is_admitted = session.account.kind != Kind::Guest || self.settings.get().admits_guests();
        Ok(is_admitted.then_some(()).ok_or_else(unauthorized)?)
    }

    /// Past the cache.
    pub async fn look_up(&self, token: &str) -> Result<Session> {
        let session = self.lookups.ask(TokenHash::of(token)).await??;
        self.admit(&session).map(|()| session)
    }

    pub async fn find(&self, token: &str) -> Result<Arc<Session>> {
        let hash = TokenHash::of(token);
        if let Some(session) = self.cached.get(&hash).await {
            return self.admit(&session).map(|()| session);
        }
        let session = Arc::new(self.look_up(token).await?);
        self.cached.insert(hash, session.clone()).await;
        Ok(session)
    }

    /// For a move. A cell's copy of a token may be a moment behind, so what it says is not kept.
    pub async fn find_nearby(&self, token: &str) -> Result<Arc<Session>> {
        let hash = TokenHash::of(token);
        if let Some(session) = self.cached.get(&hash).await {
            return self.admit(&session).map(|()| session);
        }
        match self.bridge.authenticate_nearby(&hash).await.map(Session::of) {
            Some(session) => self.admit(&session).map(|()| Arc::new(session)),
            None => self.find(token).await,
        }
    }

    pub async fn forget(&self, token: &TokenHash) {
        self.cached.invalidate(token).await;
    }
}

impl Session {
    fn of((token, account): (Token, Account)) -> Self {
        Self { token, account }
    }

    /// Without a name of its own, a device is known by its token.
    pub fn caller(&self, device: Option<&ClientId>) -> Caller {
        Caller { player: self.account.id, device: DeviceId::named(device.map_or(&self.token.hash.0, ClientId::as_str)) }
    }

    /// Refuses a limited token that has none of these scopes.
    pub fn require_scope(&self, any_of: &[TokenScope]) -> Result<()> {
        let message = match any_of {
            _ if self.token.allows(any_of) => return Ok(()),
            [] => "A token with scopes cannot do this. Log in with your password.".into(),
            _ => format!("Missing scope: this needs a token with {}.", TokenScope::join(any_of, " or ")),
        };
        Err(Code::Forbidden.because(message).into())
    }

    pub fn is_synthetic(&self) -> bool {
        self.account.kind == Kind::Synthetic
    }
}
