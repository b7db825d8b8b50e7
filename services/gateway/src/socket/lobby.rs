//! `/ws/lobby`: following the open lobby.

use std::time::Duration;

use axum::{extract::State, http::HeaderMap, response::Response};
use flagfall_api::{Code, LobbyRequest, ServerMessage, from_json};
use flagfall_http::{CloseCode, Heard, Peer, Reply, Socket, Upgrade};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::{AUTH_PATIENCE, check_origin, first_text, refuse};
use crate::app::{self, App, identity, limits::THROTTLE, lobby::Viewer};

/// Under the minute after which most proxies cut an idle socket. One that misses a whole round is dead.
const PING_EVERY: Duration = Duration::from_secs(40);
/// A change is written to each socket at some time within this, so that a crowd holds up no move.
const SPREAD: Duration = Duration::from_millis(800);

pub(crate) async fn open(State(app): State<App>, peer: Peer, headers: HeaderMap, upgrade: Upgrade) -> Reply<Response> {
    check_origin(&app, &headers)?;
    app.limits.visit(peer)?;
    let permit = app.lobby_sockets.admit(Some(peer.address))?;
    Ok(upgrade.run(async move |mut socket| {
        let Ok(Some(text)) = timeout(AUTH_PATIENCE, first_text(&mut socket)).await else { return };
        match async { subscribe(&app, peer, &text?).await }.await {
            Err(error) => refuse(socket, error).await,
            Ok((viewer, token)) => drop(tokio::spawn(async move {
                let _permit = permit;
                if let Some(code) = follow(&app, &mut socket, viewer, token).await {
                    Box::pin(socket.close(code, None)).await;
                }
            })),
        }
    }))
}

/// Also gives the token, if there is one.
async fn subscribe(app: &App, peer: Peer, text: &str) -> app::Result<(Viewer, Option<String>)> {
    let Ok(LobbyRequest::Subscribe { token }) = from_json(text.as_bytes()) else {
        return Err(Code::BadRequest.because(r#"Send {"type": "lobby.subscribe"} first."#).into());
    };
    let player = match &token {
        None => identity::check_open(app).map(|()| None)?,
        Some(token) => Some(identity::for_socket(app, peer, token).await?.account.id),
    };
    Ok((Viewer::new(app, player).await?, token))
}

/// Gives the code to close with, unless the socket is lost.
async fn follow(app: &App, socket: &mut Socket, mut viewer: Viewer, token: Option<String>) -> Option<CloseCode> {
    let lag = SPREAD.mul_f32(rand::random());
    let mut ping = std::pin::pin!(sleep_until(Instant::now() + PING_EVERY.mul_f32(rand::random_range(0.25..1.0))));
    let mut is_alive = true;
    socket.queue(viewer.news()).await?;
    let site = app.settings.get();
    loop {
        socket.flush().await?;
        tokio::select! {
            biased;
            () = viewer.changed() => {
                sleep(lag).await;
                if site.admits_visitors() && !app.settings.get().admits_visitors() {
                    return Some(CloseCode::Restarting);
                }
                socket.queue(viewer.news()).await?;
            }
            heard = socket.hear() => {
                is_alive = true;
                match heard {
                    Heard::TooLarge => return Some(CloseCode::TooLarge),
                    Heard::Closed => return None,
                    Heard::Text(text) if matches!(from_json(text.as_bytes()), Ok(LobbyRequest::Ping)) => {
                        Box::pin(socket.send(&ServerMessage::Pong { server_now_ms: app.clock.now().0, round_trip_ms: 0 })).await?;
                    }
                    _ => {}
                }
                sleep(THROTTLE).await;
            }
            () = &mut ping => {
                std::mem::take(&mut is_alive).then_some(())?;
                if !site.admits_visitors() && Box::pin(identity::is_revoked(app, token.as_deref().unwrap_or_default())).await {
                    return Some(CloseCode::Unauthorized);
                }
                socket.queue_ping(&[]);
                ping.as_mut().reset(Instant::now() + PING_EVERY);
            }
        }
    }
}
