//! Who a request is from.

use std::{sync::Arc, time::Duration};

use axum::{
    extract::FromRequestParts,
    http::{header::AUTHORIZATION, request::Parts},
};
use flagfall_api::{ApiError, ClientId, Code, Viewer};
use flagfall_game::DeviceId;
use flagfall_http::{Failure, Peer, Reply};
use flagfall_link::Caller;
use flagfall_store::{Account, Activity, Kind, Store, Token, TokenHash};
use subtle::ConstantTimeEq;

use crate::{App, Gateway, batcher::Batcher};

/// Revoking a token takes it out of every gateway's cache at once. This bounds what a missed notice could cost.
const CACHED_FOR: Duration = Duration::from_secs(30);
const MAX_CACHED: u64 = 50_000;

pub(crate) struct Session {
    pub token: Token,
    /// As it was up to half a minute ago.
    pub account: Account,
}

pub(crate) struct Sessions {
    cached: moka::future::Cache<TokenHash, Arc<Session>>,
    lookups: Batcher<TokenHash, Option<Session>>,
}

pub(crate) fn new_token() -> (String, TokenHash) {
    let token = format!("ff_{}", hex::encode(rand::random::<[u8; 24]>()));
    let hash = TokenHash::of(&token);
    (token, hash)
}

pub(crate) fn unauthorized() -> ApiError {
    Code::Unauthorized.because("This token is unknown or has been revoked. Sign in again.")
}

impl Sessions {
    pub fn new(store: Store, admits_guests: bool) -> Self {
        let lookups = Batcher::new(store, move |store, hashes: Vec<TokenHash>| async move {
            let mut found = store.authenticate(&hashes).await?;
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

    /// Asks the database. A socket does so once, so caching would only cost memory.
    pub async fn look_up(&self, token: &str) -> Result<Session, ApiError> {
        self.lookups.ask(TokenHash::of(token)).await?.ok_or_else(unauthorized)
    }

    async fn find(&self, token: &str) -> Result<Arc<Session>, ApiError> {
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

    pub fn require_account(&self, to: &str) -> Result<(), ApiError> {
        match self.account.kind {
            Kind::Guest => Err(Code::Forbidden.because(format!("Guests cannot {to}. Register first."))),
            Kind::Member | Kind::Synthetic => Ok(()),
        }
    }
}

/// A signed-in player, within their rate of requests.
pub(crate) struct Player {
    pub session: Arc<Session>,
    pub caller: Caller,
}

/// A signed-in player who is about to move, which no rate may prevent.
pub(crate) struct Mover(pub Player);

/// Whoever calls a public route.
pub(crate) struct Visitor(pub Option<Player>);

pub(crate) struct Admin;

fn bearer(parts: &Parts) -> Option<&str> {
    let (scheme, token) = parts.headers.get(AUTHORIZATION)?.to_str().ok()?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

impl Gateway {
    async fn identify(&self, parts: &mut Parts) -> Reply<Player> {
        let Ok(peer) = Peer::from_request_parts(parts, &()).await;
        let missing = || Code::Unauthorized.because("Sign in, and send the token as `Authorization: Bearer TOKEN`.");
        let found = match bearer(parts) {
            Some(token) => self.sessions.find(token).await,
            None => Err(missing()),
        };
        let session = found.map_err(|error| self.limits.visit(peer).err().unwrap_or(error))?;
        let device = parts.headers.get("x-device-id").filter(|name| !name.is_empty()).map(|name| {
            let name = String::from_utf8_lossy(name.as_bytes()).parse::<ClientId>();
            name.map_err(|cause| Code::BadRequest.because(format!("Correct X-Device-Id: {cause}.")))
        });
        let caller = session.caller(device.transpose()?.as_ref());
        self.hub.note(caller.player, Activity::Request(self.clock.now()));
        Ok(Player { session, caller })
    }
}

impl FromRequestParts<App> for Mover {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        let player = app.identify(parts).await?;
        if !player.session.is_synthetic() {
            app.limits.pace_move(player.caller.player).await;
        }
        Ok(Self(player))
    }
}

impl FromRequestParts<App> for Player {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        let player = app.identify(parts).await?;
        if !player.session.is_synthetic() {
            app.limits.request(player.caller.player)?;
        }
        Ok(player)
    }
}

impl FromRequestParts<App> for Visitor {
    type Rejection = Failure;

    /// A wrong token is an error here too. Taking its sender for a visitor would show a player a stale game.
    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        if bearer(parts).is_some() {
            return Ok(Self(Some(Player::from_request_parts(parts, app).await?)));
        }
        let Ok(peer) = Peer::from_request_parts(parts, &()).await;
        app.limits.visit(peer)?;
        Ok(Self(None))
    }
}

impl Visitor {
    pub fn viewer(&self) -> Viewer {
        self.0.as_ref().map_or(Viewer::Public, |player| Viewer::Player(player.caller.player))
    }
}

impl FromRequestParts<App> for Admin {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        let Some(expected) = &app.config.admin_token else {
            return Err(Code::Unauthorized.because("Start the server with --admin-token to use admin routes.").into());
        };
        if bearer(parts).is_some_and(|token| token.as_bytes().ct_eq(expected.as_bytes()).into()) {
            Ok(Self)
        } else {
            Err(Code::Unauthorized.because("Send the admin token as `Authorization: Bearer TOKEN`.").into())
        }
    }
}
