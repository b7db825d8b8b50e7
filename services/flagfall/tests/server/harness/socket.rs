//! A player's or a spectator's WebSocket.

use std::time::Duration;

use futures::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::{
    net::TcpStream,
    time::{sleep, timeout},
};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async, tungstenite::Message};

use super::PATIENCE;

pub struct Socket {
    stream: WebSocketStream<MaybeTlsStream<TcpStream>>,
    /// How long it sits on each of the server's pings.
    pub pong_delay: Duration,
}

impl Socket {
    pub async fn open(url: &str) -> Self {
        Self { stream: connect_async(url).await.unwrap().0, pong_delay: Duration::ZERO }
    }

    pub async fn send(&mut self, message: Value) {
        self.stream.send(Message::text(message.to_string())).await.unwrap();
    }

    /// The next message, or the code with which the server closed. That is 1006 if it gave none.
    async fn hear(&mut self) -> Result<Value, u16> {
        loop {
            match self.stream.next().await {
                Some(Ok(Message::Text(text))) => return Ok(serde_json::from_str(&text).unwrap()),
                // The pong leaves with the next read.
                Some(Ok(Message::Ping(_))) => sleep(self.pong_delay).await,
                Some(Ok(Message::Close(Some(frame)))) => return Err(frame.code.into()),
                _ => return Err(1006),
            }
        }
    }

    /// Skips the messages before it, but fails on an unexpected `error`.
    pub async fn next_where(&mut self, what: &str, is_it: impl Fn(&Value) -> bool) -> Value {
        let find = async {
            loop {
                match self.hear().await {
                    Ok(message) if is_it(&message) => return message,
                    Ok(message) => assert_ne!(message["type"], "error", "waiting for {what}, got {message}"),
                    Err(code) => panic!("waiting for {what}, the socket closed with {code}"),
                }
            }
        };
        timeout(PATIENCE, find).await.unwrap_or_else(|_| panic!("waited in vain for {what}"))
    }

    pub async fn next_of(&mut self, kind: &str) -> Value {
        self.next_where(kind, |message| message["type"] == kind).await
    }

    /// Waits until the server has closed its side too.
    pub async fn close(&mut self) {
        self.stream.close(None).await.unwrap();
        while self.stream.next().await.is_some_and(|heard| heard.is_ok()) {}
    }

    pub async fn close_code(&mut self) -> u16 {
        let drain = async {
            loop {
                if let Err(code) = self.hear().await {
                    return code;
                }
            }
        };
        timeout(PATIENCE, drain).await.expect("the server closes the socket")
    }
}
