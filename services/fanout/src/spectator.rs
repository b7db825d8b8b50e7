//! One spectator's socket. Nothing that it sends changes anything.

use std::{collections::HashMap, sync::Arc, time::Duration};

use bytes::Bytes;
use flagfall_api::{ClientMessage, Code, ServerMessage};
use flagfall_http::{CloseCode, Heard, Socket, SocketPermit};
use flagfall_store::TokenHash;
use futures::{
    FutureExt, StreamExt,
    stream::{AbortHandle, BoxStream, SelectAll, abortable},
};
use tokio::{
    sync::watch,
    time::{Instant, sleep, sleep_until},
};
use tokio_util::sync::CancellationToken;

use crate::{App, feed::Feed, programme::Lineup};

/// Under the minute after which most proxies cut an idle socket. One that misses a whole round is dead.
const PING_EVERY: Duration = Duration::from_secs(40);
/// How long a socket goes unread after each message from it.
const THROTTLE: Duration = Duration::from_millis(50);
/// How many messages go into one write.
const WRITTEN_AT_ONCE: usize = 32;

pub(crate) enum Watching {
    Game(Arc<Feed>),
    Programme(watch::Receiver<Lineup>),
}

pub(crate) struct Spectator {
    pub app: App,
    pub socket: Socket,
    /// On a members-only site. It is looked at again with each ping.
    pub token: Option<TokenHash>,
    pub _permit: SocketPermit,
}

/// The messages of all games on a programme, as it changes.
fn follow(app: App, mut lineup: watch::Receiver<Lineup>) -> BoxStream<'static, Bytes> {
    lineup.mark_changed();
    let state = (app, lineup, SelectAll::new(), HashMap::<_, AbortHandle>::new());
    let messages = futures::stream::unfold(state, async |(app, mut lineup, mut streams, mut shown)| {
        loop {
            tokio::select! {
                biased;
                Some(message) = streams.next() => return Some((message, (app, lineup, streams, shown))),
                changed = lineup.changed() => changed.ok()?,
            }
            let mut before = std::mem::take(&mut shown);
            for feed in lineup.borrow_and_update().iter() {
                let handle = before.remove(&feed.game).unwrap_or_else(|| {
                    let (stream, handle) = abortable(feed.clone().stream(app.clock.clone()));
                    streams.push(stream.boxed());
                    handle
                });
                shown.insert(feed.game, handle);
            }
            before.into_values().for_each(|handle| handle.abort());
        }
    });
    messages.boxed()
}

impl Spectator {
    pub fn spawn(mut self, watching: Watching, dismissal: CancellationToken) {
        let messages = match watching {
            Watching::Game(feed) => feed.stream(self.app.clock.clone()).boxed(),
            Watching::Programme(lineup) => follow(self.app.clone(), lineup),
        };
        tokio::spawn(async move {
            if let Some(code) = self.relay(messages, dismissal).await {
                Box::pin(self.socket.close(code, None)).await;
            }
        });
    }

    /// Gives the code to close with, unless the socket is lost.
    async fn relay(
        &mut self,
        mut messages: BoxStream<'static, Bytes>,
        dismissal: CancellationToken,
    ) -> Option<CloseCode> {
        // Spread out, so that a crowd which came at once is not pinged at once.
        let first_ping = Instant::now() + PING_EVERY.mul_f32(rand::random_range(0.25..1.0));
        let mut stop = std::pin::pin!(dismissal.cancelled());
        let mut ping = std::pin::pin!(sleep_until(first_ping));
        let mut is_alive = true;
        loop {
            tokio::select! {
                biased;
                message = messages.next() => {
                    self.socket.queue(message?).await?;
                    for _ in 1..WRITTEN_AT_ONCE {
                        let Some(message) = messages.next().now_or_never() else { break };
                        self.socket.queue(message?).await?;
                    }
                    self.socket.flush().await?;
                }
                heard = self.socket.hear() => {
                    let was_asked = !std::mem::replace(&mut is_alive, true);
                    match heard {
                        Heard::Pong(_) if was_asked => {}
                        Heard::TooLarge => return Some(CloseCode::TooLarge),
                        Heard::Closed => return None,
                        other => Box::pin(self.answer_and_pause(other)).await?,
                    }
                }
                () = &mut ping => {
                    std::mem::take(&mut is_alive).then_some(())?;
                    if let Some(token) = self.token.clone()
                        && Box::pin(self.app.check_member(token)).await.is_err_and(|it| it.code == Code::Unauthorized)
                    {
                        return Some(CloseCode::Unauthorized);
                    }
                    self.socket.queue_ping(&[]);
                    self.socket.flush().await?;
                    ping.as_mut().reset(Instant::now() + PING_EVERY);
                }
                () = &mut stop => return Some(CloseCode::Restarting),
            }
        }
    }

    async fn answer_and_pause(&mut self, heard: Heard) -> Option<()> {
        if matches!(heard, Heard::Text(text) if matches!(ClientMessage::read(&text), Ok(ClientMessage::Ping))) {
            self.socket.send(&ServerMessage::Pong { server_now_ms: self.app.clock.now().0, round_trip_ms: 0 }).await?;
        }
        sleep(THROTTLE).await;
        Some(())
    }
}
