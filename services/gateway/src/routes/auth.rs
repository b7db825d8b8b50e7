//! Who a request is from.

use axum::{
    extract::{FromRequestParts, MatchedPath},
    http::{
        Method,
        header::{AUTHORIZATION, USER_AGENT},
        request::Parts,
    },
};
use flagfall_api::{ApiError, ClientId};
use flagfall_http::{Failure, Peer, Reply};

use super::scopes;
use crate::app::{Actor, App, Player, identity, sign_in::Arrival};

/// A player who is about to move.
pub(super) struct Mover(pub Player);

/// Whoever calls a public route: a visitor, or a player.
pub(super) struct Anyone(pub Actor);

/// Whoever calls a route that shows no name, game or list, and so is open on a members-only site too.
pub(super) struct Passer;

/// Whoever has the admin token, or a member who has a role.
pub(super) struct Staff(pub Actor);

/// Which of the two a staff route takes.
#[derive(Clone, Copy)]
pub(super) enum Door {
    AdminListener,
    Console,
}

/// Someone who asks for a session.
pub(super) struct Newcomer {
    peer: Peer,
    agent: Option<String>,
}

impl Newcomer {
    pub fn arrival(self, idle_limit_s: Option<u32>) -> Reply<Arrival> {
        Ok(Arrival::new(self.peer, self.agent.as_deref(), idle_limit_s)?)
    }
}

impl FromRequestParts<App> for Newcomer {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Reply<Self> {
        let Ok(peer) = Peer::from_request_parts(parts, &()).await;
        Ok(Self { peer, agent: parts.headers.get(USER_AGENT).and_then(|agent| agent.to_str().ok()).map(String::from) })
    }
}

/// What a request says of its sender, for a route that may not need to know.
pub(super) struct Credentials {
    pub peer: Peer,
    token: Option<String>,
    device: Result<Option<ClientId>, ApiError>,
    asked: Asked,
}

/// What a request is for.
struct Asked(Method, Option<MatchedPath>);

impl Asked {
    fn check_scope(&self, player: &Player) -> Reply<()> {
        let route = self.1.as_ref().map_or("", MatchedPath::as_str);
        let needed = player.session.token.scopes.as_ref().and_then(|_| scopes::needed(&self.0, route));
        Ok(needed.map_or(Ok(()), |any_of| player.session.require_scope(any_of))?)
    }
}

fn bearer(parts: &Parts) -> Option<&str> {
    let (scheme, token) = parts.headers.get(AUTHORIZATION)?.to_str().ok()?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

impl Credentials {
    pub async fn player(self, app: &App) -> Reply<Player> {
        let player = self.holder(app).await?;
        self.asked.check_scope(&player).map(|()| player)
    }

    /// Whatever the token's scopes.
    async fn holder(&self, app: &App) -> Reply<Player> {
        Ok(identity::player(app, self.peer, self.token.as_deref(), self.device.clone()?.as_ref()).await?)
    }
}

impl FromRequestParts<App> for Credentials {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &App) -> Reply<Self> {
        let Ok(peer) = Peer::from_request_parts(parts, &()).await;
        let device = parts.headers.get("x-device-id").filter(|name| !name.is_empty()).map(|name| {
            let name = String::from_utf8_lossy(name.as_bytes()).parse::<ClientId>();
            name.map_err(|cause| ApiError::invalid("X-Device-Id", &cause.to_string()))
        });
        let asked = Asked(parts.method.clone(), parts.extensions.get().cloned());
        Ok(Self { peer, token: bearer(parts).map(String::from), device: device.transpose(), asked })
    }
}

impl FromRequestParts<App> for Player {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        Credentials::from_request_parts(parts, app).await?.player(app).await
    }
}

impl FromRequestParts<App> for Mover {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        let Credentials { peer, token, device, asked } = Credentials::from_request_parts(parts, app).await?;
        let player = identity::mover(app, peer, token.as_deref(), device?.as_ref()).await?;
        asked.check_scope(&player).map(|()| Self(player))
    }
}

impl FromRequestParts<App> for Anyone {
    type Rejection = Failure;

    /// A wrong token is an error here too. Taking its sender for a visitor would show a player a stale game.
    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        let credentials = Credentials::from_request_parts(parts, app).await?;
        let peer = credentials.peer;
        if credentials.token.is_none() {
            return Ok(Self(identity::visitor(app, peer)?));
        }
        let player = credentials.holder(app).await?;
        // A projector on a members-only site needs a token, and must not show what its arbiter sees.
        let is_for_all = parts.uri.query().is_some_and(|query| query.split('&').any(|pair| pair == "public=true"));
        // Without the route's scope, a token sees what the public does.
        let is_for_all = is_for_all || credentials.asked.check_scope(&player).is_err();
        Ok(Self(if is_for_all { Actor::Visitor(peer.address) } else { Actor::Player(player) }))
    }
}

impl FromRequestParts<App> for Passer {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        let credentials = Credentials::from_request_parts(parts, app).await?;
        match credentials.token {
            Some(_) => credentials.holder(app).await.map(|_| Self),
            None => Ok(app.limits.visit(credentials.peer).map(|()| Self)?),
        }
    }
}

impl FromRequestParts<App> for Staff {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        let Ok(peer) = Peer::from_request_parts(parts, &()).await;
        Ok(Self(match *parts.extensions.get().expect("a staff route is behind a door") {
            Door::AdminListener => identity::operator(app, peer, bearer(parts))?,
            Door::Console => identity::staff(app, &Player::from_request_parts(parts, app).await?).await?,
        }))
    }
}
