//! Replies that go on: a line of JSON at a time, for clients that have no sockets.

use std::time::Duration;

use axum::{
    body::Body,
    http::{HeaderName, header::CONTENT_TYPE},
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use flagfall_api::{ApiError, ServerMessage, media::NDJSON, to_json};
use flagfall_http::{Peer, Reply};
use flagfall_link::{Deliveries, Delivery};
use futures::{StreamExt, stream};
use serde::Serialize;
use tokio::{
    sync::mpsc,
    time::{sleep, timeout},
};

use crate::app::{
    App, Player,
    streams::{Open, Purpose},
};

const QUEUED_LINES: usize = 16;
/// Clients give up after 15 s of silence.
const KEEP_ALIVE: Duration = Duration::from_secs(6);
/// A stream whose first line takes longer is refused, so that no empty line comes before it.
const OPENING_PATIENCE: Duration = Duration::from_secs(5);
/// How long a line waits for a client that does not read.
const READER_PATIENCE: Duration = Duration::from_secs(20);

/// Why a stream ends.
pub(super) enum End {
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
pub(super) struct Outlet {
    pub app: App,
    pub player: Player,
    pub open: Open,
    lines: mpsc::Sender<Result<Bytes, ApiError>>,
}

/// Runs `feed` in a task of its own, and answers once it has written a line or failed. A stream counts as a socket.
pub(super) async fn open<F: Future<Output = ()> + Send + 'static>(
    app: App,
    player: Player,
    peer: Peer,
    purpose: Purpose,
    feed: impl FnOnce(Outlet) -> F,
) -> Reply<Response> {
    let permit = app.sockets.admit((!player.session.is_synthetic()).then_some(peer.address))?;
    let (sender, mut lines) = mpsc::channel(QUEUED_LINES);
    let open = app.streams.open(&player, purpose, app.clock.now())?;
    tokio::spawn(feed(Outlet { app, player, open, lines: sender }));
    let first = timeout(OPENING_PATIENCE, lines.recv()).await.ok().flatten().ok_or_else(ApiError::unavailable)??;
    // An error breaks the reply off. BotLi opens a stream again only then, and takes an orderly end as final.
    let rest = stream::unfold((lines, permit), async |(mut lines, permit)| {
        let line = lines.recv().await?;
        if line.is_err() {
            // The connection is dropped with whatever has not been written to it yet.
            tokio::task::yield_now().await;
        }
        Some((line, (lines, permit)))
    });
    let body = Body::from_stream(stream::iter([Ok(first)]).chain(rest));
    // The second header keeps nginx from holding lines back.
    Ok(([(CONTENT_TYPE, NDJSON), (HeaderName::from_static("x-accel-buffering"), "no")], body).into_response())
}

pub(super) fn line(item: &impl Serialize) -> Bytes {
    (to_json(item) + "\n").into()
}

impl Outlet {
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
            () = self.open.end.cancelled() => Ok(()),
            () = self.open.cut.cancelled() => Err(ApiError::unavailable().into()),
            () = self.app.config.stop.cancelled() => Err(ApiError::unavailable().into()),
        };
        let Err(End::Cut(error)) = ended else { return false };
        // The client can read this only if no line has come before it.
        self.lines.send_timeout(Err(error), OPENING_PATIENCE).await.ok();
        true
    }
}

impl Drop for Outlet {
    fn drop(&mut self) {
        self.app.streams.close(self.player.id(), &self.open);
    }
}

/// The next message that a socket in this stream's place would be sent.
pub(super) async fn hear(deliveries: &Deliveries) -> Result<ServerMessage, End> {
    loop {
        match deliveries.recv_async().await.ok() {
            Some(Delivery::Message(json, _)) => {
                // A shard of a later release may send what this one does not know.
                if let Ok(message) = serde_json::from_slice(&json) {
                    return Ok(message);
                }
            }
            Some(Delivery::Refusal(refusal)) => return Err(refusal.2.into()),
            Some(Delivery::Revoked) => return Err(End::Over),
            Some(Delivery::Evicted) | None => return Err(ApiError::unavailable().into()),
        }
    }
}
