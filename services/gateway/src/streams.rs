//! Replies that go on: a line of JSON at a time, for clients that have no sockets.

use std::{convert::Infallible, time::Duration};

use axum::{
    body::Body,
    http::{HeaderName, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use flagfall_api::{ApiError, Code, lichess::NDJSON};
use flagfall_cache::Notice;
use flagfall_game::{GameId, Moment, PlayerId};
use flagfall_http::{Peer, Reply};
use flagfall_link::Caller;
use flagfall_store::TokenHash;
use futures::{StreamExt, stream};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use serde::Serialize;
use tokio::{
    sync::mpsc,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::{App, auth::Player};

/// More than the games that a player may have running.
const MAX_STREAMS_A_PLAYER: usize = 128;
const QUEUED_LINES: usize = 16;
/// Clients give up after 15 s of silence.
const KEEP_ALIVE: Duration = Duration::from_secs(6);
/// A stream whose first line takes longer is refused, so that no empty line comes before it.
const OPENING_PATIENCE: Duration = Duration::from_secs(5);
/// How long a line waits for a client that does not read.
const READER_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Events,
    Game(GameId),
    Seek,
}

/// The open streams of this gateway.
#[derive(Default)]
pub(crate) struct Streams(Mutex<FxHashMap<PlayerId, Vec<Open>>>);

struct Open {
    id: u64,
    token: TokenHash,
    purpose: Purpose,
    opened_at: Moment,
    end: CancellationToken,
}

impl Streams {
    pub fn revoke(&self, player: PlayerId, token: &TokenHash) {
        self.end(player, |open| open.token == *token);
    }

    pub fn dismiss(&self, player: PlayerId, token: &TokenHash, purpose: Purpose, at: Moment, by: u64) {
        self.end(player, |open| {
            open.purpose == purpose && open.token == *token && open.opened_at <= at && open.id != by
        });
    }

    fn end(&self, player: PlayerId, is_meant: impl Fn(&Open) -> bool) {
        let streams = self.0.lock();
        streams.get(&player).into_iter().flatten().filter(|open| is_meant(open)).for_each(|open| open.end.cancel());
    }
}

/// Why a stream ends.
pub(crate) enum End {
    /// It has said all that there is, or its client has gone, or its token has.
    Over,
    /// The service has let it down, and its client should open it again.
    Cut(ApiError),
}

impl<E: Into<ApiError>> From<E> for End {
    fn from(error: E) -> Self {
        Self::Cut(error.into())
    }
}

/// The writing end of a stream.
pub(crate) struct Outlet {
    pub app: App,
    pub caller: Caller,
    pub token: TokenHash,
    id: u64,
    opened_at: Moment,
    end: CancellationToken,
    lines: mpsc::Sender<Result<Bytes, ApiError>>,
}

/// Runs `feed` in a task of its own, and answers once it has written a line or failed. A stream counts as a socket.
pub(crate) async fn open<F: Future<Output = ()> + Send + 'static>(
    app: App,
    player: &Player,
    peer: Peer,
    purpose: Purpose,
    feed: impl FnOnce(Outlet) -> F,
) -> Reply<Response> {
    let permit = app.sockets.admit((!player.session.is_synthetic()).then_some(peer.address))?;
    let (sender, mut lines) = mpsc::channel(QUEUED_LINES);
    tokio::spawn(feed(Outlet::new(app, player, purpose, sender)?));
    let first = timeout(OPENING_PATIENCE, lines.recv()).await.ok().flatten().ok_or_else(ApiError::unavailable)??;
    let rest =
        stream::unfold((lines, permit), async |(mut lines, permit)| Some((lines.recv().await?.ok()?, (lines, permit))));
    let body = Body::from_stream(stream::iter([first]).chain(rest).map(Ok::<_, Infallible>));
    // The second header keeps nginx from holding lines back.
    Ok(([(CONTENT_TYPE, NDJSON), (HeaderName::from_static("x-accel-buffering"), "no")], body).into_response())
}

pub(crate) fn line(item: &impl Serialize) -> Bytes {
    let mut line = serde_json::to_vec(item).expect("lines have only string keys");
    line.push(b'\n');
    line.into()
}

impl Outlet {
    fn new(
        app: App,
        player: &Player,
        purpose: Purpose,
        lines: mpsc::Sender<Result<Bytes, ApiError>>,
    ) -> Result<Self, ApiError> {
        let id = rand::random();
        let end = CancellationToken::new();
        let token = player.session.token.hash.clone();
        let opened_at = app.clock.now();
        let mut streams = app.streams.0.lock();
        let open = streams.entry(player.caller.player).or_default();
        if open.len() >= MAX_STREAMS_A_PLAYER {
            let message = format!("A player may have {MAX_STREAMS_A_PLAYER} streams. Close some.");
            return Err(Code::RateLimited.because(message));
        }
        open.push(Open { id, token: token.clone(), purpose, opened_at, end: end.clone() });
        drop(streams);
        Ok(Self { app, caller: player.caller, token, id, opened_at, end, lines })
    }

    pub async fn send(&self, item: &impl Serialize) -> Result<(), End> {
        self.write(line(item)).await
    }

    pub async fn send_empty_line(&self) -> Result<(), End> {
        self.write(Bytes::from_static(b"\n")).await
    }

    async fn write(&self, line: Bytes) -> Result<(), End> {
        self.lines.send_timeout(Ok(line), READER_PATIENCE).await.map_err(|_| End::Over)
    }

    /// Keeps the stream alive while `work` feeds it, and says whether the service cut it short.
    pub async fn carry(&self, work: impl Future<Output = Result<(), End>>) -> bool {
        let keep_alive = async {
            loop {
                sleep(KEEP_ALIVE).await;
                self.send_empty_line().await?;
            }
        };
        let ended = tokio::select! {
            ended = work => ended,
            ended = keep_alive => ended,
            () = self.lines.closed() => Ok(()),
            () = self.end.cancelled() => Ok(()),
            () = self.app.config.stop.cancelled() => Err(ApiError::unavailable().into()),
        };
        let Err(End::Cut(error)) = ended else { return false };
        // The client sees this only if no line has come before it.
        self.lines.try_send(Err(error)).ok();
        true
    }

    /// Ends this token's earlier streams of a game, or without one its event streams, on every gateway.
    pub async fn dismiss_earlier(&self, game: Option<GameId>) {
        self.dismiss(game, self.opened_at).await;
    }

    /// Ends all of this token's event streams, on every gateway.
    pub async fn dismiss_event_streams(&self) {
        self.dismiss(None, self.app.clock.now()).await;
    }

    async fn dismiss(&self, game: Option<GameId>, Moment(at_ms): Moment) {
        let player = self.caller.player;
        let token_hash = self.token.0.clone();
        self.app.announce(vec![Notice::Dismissed { player, token_hash, game, at_ms, by: self.id }]).await;
    }
}

impl Drop for Outlet {
    fn drop(&mut self) {
        let mut streams = self.app.streams.0.lock();
        if let Some(open) = streams.get_mut(&self.caller.player) {
            open.retain(|open| open.id != self.id);
            if open.is_empty() {
                streams.remove(&self.caller.player);
            }
        }
    }
}
