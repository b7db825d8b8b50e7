//! From a token to who is acting. A wrong token counts against its sender's address.

use std::sync::Arc;

use flagfall_api::{ApiError, ClientId, Code};
use flagfall_http::Peer;
use flagfall_model::{Account, TokenScope};
use flagfall_store::{Activity, Token, TokenHash};
use subtle::ConstantTimeEq;

use super::{
    actor::{Actor, Player},
    error::{Error, Result},
    gateway::App,
    sessions::Session,
    staff,
};

fn counted(app: &App, peer: Peer, error: Error) -> Error {
    app.limits.visit(peer).err().map_or(error, Error)
}

pub fn visitor(app: &App, peer: Peer) -> Result<Actor> {
    app.limits.visit(peer)?;
    check_open(app).map(|()| Actor::Visitor(peer.address))
}

/// Refuses a visitor of a members-only site.
pub fn check_open(app: &App) -> Result<()> {
    match app.settings.get() {
        site if site.admits_visitors() => Ok(()),
        site if site.is_known() => Err(ApiError::sign_in_first().into()),
        _ => Err(ApiError::unavailable().into()),
    }
}

pub async fn staff(app: &App, player: &Player) -> Result<Actor> {
    Ok(Actor::Staff(player.id(), staff::roles(app, player).await?))
}

fn no_token() -> Error {
    Code::Unauthorized.because("Sign in, and send the token as `Authorization: Bearer TOKEN`.").into()
}

/// A player who is about to move, which no rate may prevent. One who floods is slowed instead.
pub async fn mover(app: &App, peer: Peer, token: Option<&str>, device: Option<&ClientId>) -> Result<Player> {
    let session = async { app.sessions.find_nearby(token.ok_or_else(no_token)?).await };
    let player = present(app, session.await.map_err(|error| counted(app, peer, error))?, device);
    if !player.session.is_synthetic() {
        app.limits.pace_move(player.id()).await;
    }
    Ok(player)
}

/// A player who is within their rate of requests.
pub async fn player(app: &App, peer: Peer, token: Option<&str>, device: Option<&ClientId>) -> Result<Player> {
    let session = async { app.sessions.find(token.ok_or_else(no_token)?).await };
    let player = present(app, session.await.map_err(|error| counted(app, peer, error))?, device);
    if !player.session.is_synthetic() {
        app.limits.request(player.id())?;
    }
    Ok(player)
}

fn present(app: &App, session: Arc<Session>, device: Option<&ClientId>) -> Player {
    app.hub.note(session.account.id, Activity::Request(app.clock.now()));
    Player { caller: session.caller(device), session }
}

/// It asks the database. A socket does so once, so caching would only cost memory.
pub async fn for_socket(app: &App, peer: Peer, token: &str) -> Result<Session> {
    app.sessions.look_up(token).await.map_err(|error| counted(app, peer, error))
}

/// All that a player's socket does is play.
pub async fn for_players_socket(app: &App, peer: Peer, token: &str) -> Result<Session> {
    let session = for_socket(app, peer, token).await?;
    session.require_scope(TokenScope::PLAY).map_err(|error| counted(app, peer, error))?;
    Ok(session)
}

/// For a socket that no revocation closes. While the database is away, a token keeps its standing.
pub async fn is_revoked(app: &App, token: &str) -> bool {
    app.sessions.look_up(token).await.is_err_and(|error| error.code() == Code::Unauthorized)
}

pub fn operator(app: &App, peer: Peer, token: Option<&str>) -> Result<Actor> {
    let refuse = |message: &str| Err(Code::Unauthorized.because(message).into());
    let Some(expected) = &app.config.admin_token else {
        return refuse("Start the server with --admin-token to use admin routes.");
    };
    if let Some(token) = token {
        if !app.guesses.may_try(peer.address) {
            return Err(Code::RateLimited
                .because("Too many wrong admin tokens. Wait a little, then try again.")
                .into());
        }
        if token.as_bytes().ct_eq(expected.as_bytes()).into() {
            return Ok(Actor::Operator);
        }
        app.guesses.note_wrong(peer.address, token);
        metrics::counter!("flagfall_admin_guesses_total").increment(1);
        flagfall_telemetry::warn_rarely!(from = %peer.address, "refused a wrong admin token");
    }
    refuse("Send the admin token as `Authorization: Bearer TOKEN`.")
}

/// Whose each of these tokens is.
pub async fn holders(app: &App, peer: Peer, tokens: &[&str]) -> Result<Vec<Option<(Token, Account)>>> {
    app.limits.visit(peer)?;
    let hashes = Vec::from_iter(tokens.iter().map(|token| TokenHash::of(token)));
    let found = app.directory.authenticate(&hashes).await?;
    Ok(hashes.iter().map(|hash| found.get(hash).cloned()).collect())
}
