//! WebSockets with small buffers and a limit on everything.

mod connection;

use std::{future::poll_fn, time::Duration};

use axum::{
    body::Body,
    extract::{FromRequest, Request},
    response::Response,
};
use bytes::Bytes;
use flagfall_api::{ApiError, Code, ServerMessage};
use futures::FutureExt;
use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::{net::TcpStream, time::timeout};
use tungstenite::{
    Message, Utf8Bytes,
    handshake::server::create_response_with_body,
    protocol::{
        CloseFrame,
        frame::coding::{Control, Data, OpCode},
    },
};

use self::connection::Connection;
use crate::{Failure, Reply};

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

pub struct Upgrade {
    response: Response,
    upgraded: OnUpgrade,
}

impl<S: Send + Sync> FromRequest<S> for Upgrade {
    type Rejection = Failure;

    async fn from_request(mut request: Request, _: &S) -> Reply<Self> {
        let response = create_response_with_body(&request, Body::empty).ok();
        let found = response.zip(request.extensions_mut().remove());
        let (response, upgraded) = found.ok_or_else(|| Code::BadRequest.because("Open this path as a WebSocket."))?;
        Ok(Self { response, upgraded })
    }
}

impl Upgrade {
    /// `open` should give the socket a task of its own, which then keeps no room for all that opening it took.
    pub fn run<F: Future<Output = ()> + Send + 'static>(
        self,
        open: impl FnOnce(Socket) -> F + Send + 'static,
    ) -> Response {
        tokio::spawn(async move {
            let Ok(upgraded) = self.upgraded.await else { return };
            let parts = upgraded.downcast::<TokioIo<TcpStream>>().expect("`serve` gives hyper a TCP stream");
            let connection = Connection::new(parts.io.into_inner(), parts.read_buf);
            open(Socket(Box::new(connection))).await;
        });
        self.response
    }
}

/// Boxed, so that the futures that it is moved through do not each keep room for it.
pub struct Socket(Box<Connection>);

pub enum Heard {
    Text(Utf8Bytes),
    Pong(Bytes),
    /// A ping, which is answered for us, or a binary frame.
    Other,
    TooLarge,
    Closed,
}

impl Socket {
    /// Safe to cancel.
    pub async fn hear(&mut self) -> Heard {
        match poll_fn(|context| self.0.poll_message(context)).await {
            Ok(Message::Text(text)) => Heard::Text(text),
            Ok(Message::Pong(payload)) => Heard::Pong(payload),
            // A close is echoed by the next read, which then fails.
            Ok(_) => Heard::Other,
            Err(tungstenite::Error::Capacity(_)) => Heard::TooLarge,
            Err(_) => Heard::Closed,
        }
    }

    /// Adds JSON to what the next [`Socket::flush`] writes. `None` if the socket is lost.
    pub async fn queue(&mut self, json: Bytes) -> Option<()> {
        self.0.queue(OpCode::Data(Data::Text), &json);
        if self.0.is_full() { self.flush().await } else { Some(()) }
    }

    pub fn queue_ping(&mut self, payload: &[u8]) {
        self.0.queue(OpCode::Control(Control::Ping), payload);
    }

    /// Nearly every write is done at once, and then needs no timer.
    pub async fn flush(&mut self) -> Option<()> {
        let mut write = poll_fn(|context| self.0.poll_flush(context));
        match (&mut write).now_or_never() {
            Some(written) => written.ok(),
            None => Box::pin(timeout(WRITE_PATIENCE, write)).await.ok()?.ok(),
        }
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
            self.0.queue_close(CloseFrame { code: (code as u16).into(), reason: "".into() }).ok()?;
            self.flush().await?;
            // Closing with unread data would reset the connection, and the client might lose what was just sent.
            while !matches!(self.hear().await, Heard::TooLarge | Heard::Closed) {}
            Some(())
        };
        timeout(CLOSE_PATIENCE, farewell).await.ok();
    }
}
