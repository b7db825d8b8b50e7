//! Who a request is from.

use axum::{
    extract::FromRequestParts,
    http::{header::AUTHORIZATION, request::Parts},
};
use flagfall_api::{ApiError, ClientId};
use flagfall_http::{Failure, Peer, Reply};

use crate::app::{Actor, App, Player, identity};

/// A player who is about to move.
pub(super) struct Mover(pub Player);

/// Whoever calls a public route: a visitor, or a player.
pub(super) struct Anyone(pub Actor);

pub(super) struct Operator(pub Actor);

/// What a request says of its sender, for a route that may not need to know.
pub(super) struct Credentials {
    pub peer: Peer,
    token: Option<String>,
    device: Result<Option<ClientId>, ApiError>,
}

fn bearer(parts: &Parts) -> Option<&str> {
    let (scheme, token) = parts.headers.get(AUTHORIZATION)?.to_str().ok()?.trim().split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}

impl Credentials {
    pub async fn player(self, app: &App) -> Reply<Player> {
        Ok(identity::player(app, self.peer, self.token.as_deref(), self.device?.as_ref()).await?)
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
        Ok(Self { peer, token: bearer(parts).map(String::from), device: device.transpose() })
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
        let Credentials { peer, token, device } = Credentials::from_request_parts(parts, app).await?;
        Ok(Self(identity::mover(app, peer, token.as_deref(), device?.as_ref()).await?))
    }
}

impl FromRequestParts<App> for Anyone {
    type Rejection = Failure;

    /// A wrong token is an error here too. Taking its sender for a visitor would show a player a stale game.
    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        let credentials = Credentials::from_request_parts(parts, app).await?;
        Ok(Self(match credentials.token {
            Some(_) => Actor::Player(credentials.player(app).await?),
            None => identity::visitor(app, credentials.peer)?,
        }))
    }
}

impl FromRequestParts<App> for Operator {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Reply<Self> {
        let Ok(peer) = Peer::from_request_parts(parts, &()).await;
        Ok(Self(identity::operator(app, peer, bearer(parts))?))
    }
}
