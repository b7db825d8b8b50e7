//! `/ws/chess`: opening a player's socket. [`conversation`] carries it from its `hello` on. The [`lobby`]'s
//! socket opens in the same way.

mod answers;
mod conversation;
mod intent;
pub mod lobby;
mod round_trip;

use std::time::Duration;

use axum::{
    extract::State,
    http::{
        HeaderMap,
        header::{HOST, ORIGIN},
    },
    response::Response,
};
use flagfall_api::{ApiError, ClientId, ClientMessage, Code, ServerMessage};
use flagfall_http::{CloseCode, Heard, Params, Peer, Reply, Socket, SocketPermit, Upgrade};
use flagfall_link::Greeting;
use serde::Deserialize;
use tokio::time::{sleep, timeout};

use self::conversation::Conversation;
use crate::app::{self, App, attendance, identity, limits::THROTTLE, sessions::Session};

const AUTH_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
pub(crate) struct Credentials {
    token: Option<String>,
    device_id: Option<ClientId>,
}

/// Programs send no `Origin`. A browser's must be the site that it is talking to.
fn check_origin(app: &App, headers: &HeaderMap) -> Result<(), ApiError> {
    let Some(origin) = headers.get(ORIGIN) else { return Ok(()) };
    let origin = origin.to_str().unwrap_or_default();
    let host = headers.get(HOST).and_then(|host| host.to_str().ok());
    // A proxy may add the default port, which a browser leaves out.
    let usual_port = if origin.starts_with("https:") { ":443" } else { ":80" };
    let host = host.map(|host| host.strip_suffix(usual_port).unwrap_or(host));
    let is_own = origin
        .split_once("://")
        .zip(host)
        .is_some_and(|((_, site), host)| site.strip_suffix(usual_port).unwrap_or(site).eq_ignore_ascii_case(host));
    if is_own || app.config.public_url.iter().chain(&app.cells.urls()).any(|url| url.eq_ignore_ascii_case(origin)) {
        return Ok(());
    }
    Err(Code::Forbidden.because("Open this socket from the site's own pages. Behind a proxy, set --public-url."))
}

pub(crate) async fn open(
    State(app): State<App>,
    peer: Peer,
    headers: HeaderMap,
    Params(credentials): Params<Credentials>,
    upgrade: Upgrade,
) -> Reply<Response> {
    check_origin(&app, &headers)?;
    let signed_in = match credentials.token {
        Some(token) => Some((identity::for_players_socket(&app, peer, &token).await?, credentials.device_id)),
        None => None,
    };
    let is_exempt = signed_in.as_ref().is_some_and(|signed_in| signed_in.0.is_synthetic());
    if !is_exempt {
        app.limits.visit(peer)?;
    }
    let permit = app.sockets.admit((!is_exempt).then_some(peer.address))?;
    Ok(upgrade.run(async move |socket| {
        greet(app, socket, peer, signed_in, permit).await.into_iter().for_each(Conversation::spawn);
    }))
}

type SignedIn = (Session, Option<ClientId>);

async fn greet(
    app: App,
    mut socket: Socket,
    peer: Peer,
    signed_in: Option<SignedIn>,
    mut permit: SocketPermit,
) -> Option<Conversation> {
    let signed_in = match signed_in {
        Some(signed_in) => Ok(signed_in),
        None => sign_in(&app, peer, timeout(AUTH_PATIENCE, first_text(&mut socket)).await.ok()??).await,
    };
    let (session, device) = match signed_in {
        Ok(signed_in) => signed_in,
        Err(error) => {
            refuse(socket, error).await;
            return None;
        }
    };
    if session.is_synthetic() {
        permit.exempt();
    }
    let caller = session.caller(device.as_ref());
    let (client, deliveries) = attendance::connect(&app, caller).await;
    let token = session.token.hash.clone();
    let games = match attendance::attend(&app, &client, caller.player, token, Greeting::Silent).await {
        Ok(games) => games,
        Err(error) => {
            attendance::disconnect(&app, &client, caller.player, false).await;
            refuse(socket, error).await;
            return None;
        }
    };
    let hello = ServerMessage::Hello {
        player: session.account.person().into(),
        games: games.into_iter().map(String::from).collect(),
    };
    // If the socket is lost, the conversation finds that out and tidies up.
    socket.queue(hello.to_json().into()).await;
    Some(Conversation::new(app, socket, permit, client, deliveries, caller, session.is_synthetic()))
}

/// `None` if the socket closes first.
async fn first_text(socket: &mut Socket) -> Option<app::Result<String>> {
    loop {
        match socket.hear().await {
            Heard::Text(text) => return Some(Ok(text.as_str().into())),
            Heard::Pong(_) | Heard::Other => sleep(THROTTLE).await,
            Heard::TooLarge => return Some(Err(ApiError::message_too_large().into())),
            Heard::Closed => return None,
        }
    }
}

async fn sign_in(app: &App, peer: Peer, text: app::Result<String>) -> app::Result<SignedIn> {
    match ClientMessage::read(&text?) {
        Ok(ClientMessage::Auth { token, device_id }) => {
            identity::for_players_socket(app, peer, &token).await.map(|session| (session, device_id))
        }
        _ => Err(Code::Unauthorized
            .because(r#"Send {"type": "auth", "token": "…"} first, with a device_id of at most 64 bytes."#)
            .into()),
    }
}

async fn refuse(socket: Socket, app::Error(error): app::Error) {
    let code = match error.code {
        Code::Unauthorized | Code::Forbidden => CloseCode::Unauthorized,
        Code::TooLarge => CloseCode::TooLarge,
        _ => CloseCode::TryLater,
    };
    socket.close(code, Some(error)).await;
}
