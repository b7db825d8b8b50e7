//! A socket that reconnects by itself, as a browser's does.

use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use anyhow::Result;
use futures::future::LocalBoxFuture;
use futures::{FutureExt, SinkExt, StreamExt};
use tokio::time::{Instant, sleep};
use tokio_tungstenite::MaybeTlsStream;
use tokio_tungstenite::tungstenite::{Error, Message, Utf8Bytes};

use super::api::{PATIENCE, retry_after};
use super::dialer::{Dialer, Socket};

const FIRST_CONNECTION_PATIENCE: Duration = Duration::from_secs(5);

pub struct Link {
    dialer: Rc<Dialer>,
    path: String,
    turn: usize,
    state: State,
    /// Whether the socket may have a message without anything new to read.
    has_more: bool,
    outage: Option<Outage>,
}

enum State {
    Dialing(LocalBoxFuture<'static, Result<Socket>>),
    Open(Box<Socket>),
}

/// From the loss of a socket until its owner finds that another one works.
#[derive(Clone, Copy)]
pub struct Outage {
    pub since: Instant,
    pub attempts: u32,
}

pub enum Heard {
    Text(Utf8Bytes),
    Closed,
    Reopened,
}

impl Link {
    /// `number` spreads links over the dialer's URLs.
    pub async fn open(dialer: &Rc<Dialer>, number: usize, path: String) -> Result<Self> {
        let began = Instant::now();
        let socket = loop {
            match dialer.clone().dial(number, path.clone()).boxed_local().await {
                Ok(socket) => break socket,
                Err(error) => match asked_to_wait(&error) {
                    Some(pause) if began.elapsed() < PATIENCE => sleep(pause + pause_before(1)).await,
                    None if began.elapsed() < FIRST_CONNECTION_PATIENCE => sleep(pause_before(2)).await,
                    _ => return Err(error.context("cannot open a socket")),
                },
            }
        };
        Ok(Self {
            dialer: dialer.clone(),
            path,
            turn: number,
            state: State::Open(Box::new(socket)),
            has_more: true,
            outage: None,
        })
    }

    /// Also answers the server's pings and redials, so an owner must be waiting here whenever it can. Cancel safe.
    pub async fn next(&mut self) -> Heard {
        loop {
            match &mut self.state {
                State::Dialing(dialing) => match dialing.await {
                    Ok(socket) => {
                        self.state = State::Open(Box::new(socket));
                        self.has_more = true;
                        return Heard::Reopened;
                    }
                    Err(_) => self.redial(),
                },
                State::Open(socket) => {
                    match poll_fn(|context| poll_socket(socket, &mut self.has_more, context)).await {
                        Some(Ok(Message::Text(text))) => return Heard::Text(text),
                        Some(Ok(Message::Close(_)) | Err(_)) | None => {
                            self.redial();
                            return Heard::Closed;
                        }
                        Some(Ok(_)) => {}
                    }
                }
            }
        }
    }

    /// Says whether the text was written. A broken socket shows in `next`.
    pub async fn send(&mut self, text: String) -> bool {
        match &mut self.state {
            State::Open(socket) => socket.send(Message::text(text)).await.is_ok(),
            State::Dialing(_) => false,
        }
    }

    /// Drops the socket without a goodbye, and tries the next URL.
    pub fn redial(&mut self) {
        let outage = self.outage.get_or_insert(Outage { since: Instant::now(), attempts: 0 });
        let pause = pause_before(outage.attempts);
        outage.attempts += 1;
        self.turn += 1;
        let dialer = self.dialer.clone();
        let turn = self.turn;
        let path = self.path.clone();
        self.state = State::Dialing(Box::pin(async move {
            sleep(pause).await;
            dialer.dial(turn, path).await
        }));
    }

    pub fn end_outage(&mut self) -> Option<Outage> {
        self.outage.take()
    }
}

fn asked_to_wait(error: &anyhow::Error) -> Option<Duration> {
    match error.downcast_ref()? {
        Error::Http(refusal) => retry_after(refusal.headers()),
        _ => None,
    }
}

/// A table asks both its sockets whenever anything happens, and the protocol clears its buffer before each attempt.
fn poll_socket(
    socket: &mut Socket,
    has_more: &mut bool,
    context: &mut Context,
) -> Poll<Option<Result<Message, Error>>> {
    if let MaybeTlsStream::Plain(tcp) = socket.get_ref()
        && !*has_more
    {
        ready!(tcp.poll_read_ready(context))?;
    }
    let heard = socket.poll_next_unpin(context);
    *has_more = heard.is_ready();
    heard
}

fn pause_before(attempt: u32) -> Duration {
    Duration::from_millis(100).mul_f64(f64::from(attempt.min(10)) * rand::random_range(0.5..1.5))
}
