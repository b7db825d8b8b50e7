//! WebSockets with small buffers and a limit on everything.

use std::{collections::HashMap, net::IpAddr, sync::Arc, time::Duration};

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
use parking_lot::Mutex;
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
        let too_large =
            (code == CloseCode::TooLarge).then(|| Code::TooLarge.because("Send messages of at most 64 KiB."));
        let farewell = async {
            if let Some(error) = error.or(too_large) {
                self.send(&ServerMessage::Error(error.into())).await?;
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

/// Counts a process's sockets of one kind.
pub struct SocketLimits {
    per_address: usize,
    in_all: usize,
    open: Mutex<(usize, HashMap<IpAddr, usize>)>,
    gauge: metrics::Gauge,
}

/// One open socket's share of the limits.
pub struct SocketPermit {
    limits: Arc<SocketLimits>,
    address: Option<IpAddr>,
}

impl SocketLimits {
    pub fn new(kind: &'static str, per_address: usize, in_all: usize) -> Arc<Self> {
        Arc::new(Self {
            per_address,
            in_all,
            open: Mutex::default(),
            gauge: metrics::gauge!("flagfall_sockets", "kind" => kind),
        })
    }

    pub fn open(&self) -> usize {
        self.open.lock().0
    }

    /// Without an address, only the process's own limit counts.
    pub fn admit(self: &Arc<Self>, address: Option<IpAddr>) -> Result<SocketPermit, ApiError> {
        let (total, by_address) = &mut *self.open.lock();
        if *total >= self.in_all {
            return Err(Code::Unavailable.because("This server has all the sockets that it can hold. Try again soon."));
        }
        if let Some(address) = address {
            if by_address.get(&address).is_some_and(|&open| open >= self.per_address) {
                let message = format!("One address may have {} sockets. Close some first.", self.per_address);
                return Err(Code::RateLimited.because(message));
            }
            *by_address.entry(address).or_default() += 1;
        }
        *total += 1;
        self.gauge.set(*total as f64);
        Ok(SocketPermit { limits: self.clone(), address })
    }
}

impl SocketPermit {
    /// Stops counting this socket against its address.
    pub fn exempt(&mut self) {
        let by_address = &mut self.limits.open.lock().1;
        if let Some(address) = self.address.take()
            && let Some(open) = by_address.get_mut(&address)
        {
            *open -= 1;
            if *open == 0 {
                by_address.remove(&address);
            }
        }
    }
}

impl Drop for SocketPermit {
    fn drop(&mut self) {
        self.exempt();
        let total = &mut self.limits.open.lock().0;
        *total -= 1;
        self.limits.gauge.set(*total as f64);
    }
}
