//! WebSockets with small buffers and a limit on everything.

use std::time::Duration;

use axum::{
    extract::{
        FromRequestParts,
        ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade},
    },
    http::request::Parts,
    response::Response,
};
use bytes::Bytes;
use flagfall_api::{ApiError, Code, MAX_MESSAGE_BYTES, ServerMessage};
use futures::{FutureExt, SinkExt};
use tokio::time::timeout;
use tokio_tungstenite::tungstenite;

use crate::{Failure, Reply};

/// A move fits. The buffer is cleared before each read, so its size costs time as well as memory.
const READ_BUFFER_BYTES: usize = 512;
const WRITE_BUFFER_BYTES: usize = 4_096;
/// A client that takes nothing for this long, with the kernel's buffer full, is dropped.
const WRITE_PATIENCE: Duration = Duration::from_secs(10);
const CLOSE_PATIENCE: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CloseCode {
    Unauthorized = 1008,
    TooLarge = 1009,
    Restarting = 1012,
    TryLater = 1013,
}

pub struct Upgrade(WebSocketUpgrade);

impl<S: Send + Sync> FromRequestParts<S> for Upgrade {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Reply<Self> {
        let upgrade = WebSocketUpgrade::from_request_parts(parts, state).await;
        Ok(Self(upgrade.map_err(|_| Code::BadRequest.because("Open this path as a WebSocket."))?))
    }
}

impl Upgrade {
    pub fn run<F: Future<Output = ()> + Send + 'static>(
        self,
        talk: impl FnOnce(Socket) -> F + Send + 'static,
    ) -> Response {
        self.0
            .read_buffer_size(READ_BUFFER_BYTES)
            .write_buffer_size(WRITE_BUFFER_BYTES)
            .max_frame_size(MAX_MESSAGE_BYTES)
            .max_message_size(MAX_MESSAGE_BYTES)
            .on_upgrade(|socket| talk(Socket(Box::new(socket))))
    }
}

/// Boxed, so that the futures that it is moved through do not each keep room for it.
pub struct Socket(Box<WebSocket>);

pub enum Heard {
    Text(axum::extract::ws::Utf8Bytes),
    Pong(Bytes),
    /// A ping, which is answered for us, or a binary frame.
    Other,
    TooLarge,
    Closed,
}

impl Socket {
    /// Safe to cancel.
    pub async fn hear(&mut self) -> Heard {
        match self.0.recv().await {
            Some(Ok(Message::Text(text))) => Heard::Text(text),
            Some(Ok(Message::Pong(payload))) => Heard::Pong(payload),
            // The close is echoed by the next read, which then ends the stream.
            Some(Ok(Message::Ping(_) | Message::Binary(_) | Message::Close(_))) => Heard::Other,
            Some(Err(error)) => match error.into_inner().downcast_ref() {
                Some(tungstenite::Error::Capacity(_)) => Heard::TooLarge,
                _ => Heard::Closed,
            },
            None => Heard::Closed,
        }
    }

    /// Adds JSON to what the next [`Socket::flush`] writes. `None` if the socket is lost.
    pub async fn queue(&mut self, json: Bytes) -> Option<()> {
        patiently(self.0.feed(Message::Text(json.try_into().ok()?))).await
    }

    pub async fn queue_ping(&mut self, payload: Bytes) -> Option<()> {
        patiently(self.0.feed(Message::Ping(payload))).await
    }

    pub async fn flush(&mut self) -> Option<()> {
        patiently(self.0.flush()).await
    }

    pub async fn send(&mut self, message: &ServerMessage) -> Option<()> {
        self.queue(message.to_json().into()).await?;
        self.flush().await
    }

    /// Says why, if there is more to say than the code.
    pub async fn close(mut self, code: CloseCode, error: Option<ApiError>) {
        let too_large = (code == CloseCode::TooLarge).then(ApiError::message_too_large);
        let farewell = async {
            if let Some(error) = error.or(too_large) {
                self.send(&ServerMessage::Error(Box::new(error.into()))).await?;
            }
            self.0.send(Message::Close(Some(CloseFrame { code: code as u16, reason: "".into() }))).await.ok()?;
            // Closing with unread data would reset the connection, and the client might lose what was just sent.
            while self.0.recv().await?.is_ok() {}
            Some(())
        };
        timeout(CLOSE_PATIENCE, farewell).await.ok();
    }
}

/// Nearly every write is done at once, and then needs no timer.
async fn patiently(mut write: impl Future<Output = Result<(), axum::Error>> + Unpin) -> Option<()> {
    match (&mut write).now_or_never() {
        Some(written) => written.ok(),
        None => Box::pin(timeout(WRITE_PATIENCE, write)).await.ok()?.ok(),
    }
}
