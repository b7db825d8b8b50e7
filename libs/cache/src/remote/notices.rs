//! Notices over Redis: one channel for everyone, and one for each player, which only their gateways subscribe to.

use std::{
    collections::{HashMap, HashSet, hash_map::Entry},
    sync::Arc,
    time::Duration,
};

use flagfall_game::PlayerId;
use futures::{FutureExt, StreamExt, future::BoxFuture, stream::BoxStream};
use parking_lot::Mutex;
use redis::{Client, Pipeline, aio::PubSubSink};
use tokio::{
    sync::{Notify, oneshot},
    time::{sleep, timeout},
};

use super::connection::{Connection, PATIENCE, off_thread};
use crate::notice::Notice;

const EVERYONE: &str = "flagfall:notices";
const CHANNELS_AT_ONCE: usize = 1_000;
/// A subscription that does not answer a ping is made anew.
const PING_EVERY: Duration = Duration::from_secs(20);
const RETRY_AFTER: Duration = Duration::from_millis(500);

fn channel(player: PlayerId) -> String {
    format!("{EVERYONE}:{player}")
}

/// Unless they may be addressed, all go to everyone.
pub(super) fn publishing(notices: &[Notice], may_address: bool) -> Pipeline {
    let json = |notices: &[&Notice]| serde_json::to_vec(notices).expect("notices are plain data");
    let (addressed, rest): (Vec<_>, Vec<_>) = notices.iter().partition(|it| may_address && !it.addressees().is_empty());
    let mut pipeline = redis::pipe();
    for notice in addressed {
        for &player in notice.addressees() {
            pipeline.publish(channel(player), json(&[notice])).ignore();
        }
    }
    if !rest.is_empty() {
        pipeline.publish(EVERYONE, json(&rest)).ignore();
    }
    pipeline
}

/// The players who are listened for.
#[derive(Default)]
pub(super) struct Audience {
    inner: Mutex<Inner>,
    has_changed: Notify,
}

#[derive(Default)]
struct Inner {
    counts: HashMap<PlayerId, u32>,
    /// `None` while there is no subscription to change.
    changes: Option<Changes>,
}

#[derive(Default)]
struct Changes {
    players: HashSet<PlayerId>,
    waiting: Vec<oneshot::Sender<()>>,
}

impl Audience {
    pub fn add(&self, player: PlayerId) -> BoxFuture<'static, ()> {
        let (done, wait) = oneshot::channel();
        let inner = &mut *self.inner.lock();
        *inner.counts.entry(player).or_default() += 1;
        if let Some(changes) = &mut inner.changes {
            changes.players.insert(player);
            changes.waiting.push(done);
            self.has_changed.notify_one();
        }
        wait.map(drop).boxed()
    }

    pub fn remove(&self, player: PlayerId) {
        let inner = &mut *self.inner.lock();
        let Entry::Occupied(mut count) = inner.counts.entry(player) else { return };
        *count.get_mut() -= 1;
        if *count.get() == 0 {
            count.remove();
            inner.changes.iter_mut().for_each(|changes| changes.players.extend([player]));
            self.has_changed.notify_one();
        }
    }

    /// Keeps the subscription in step, until it fails.
    async fn keep(&self, mut sink: PubSubSink) -> Option<()> {
        {
            let inner = &mut *self.inner.lock();
            inner.changes = Some(Changes { players: inner.counts.keys().copied().collect(), waiting: Vec::new() });
        }
        loop {
            let (waiting, (come, gone)): (_, (Vec<_>, Vec<_>)) = {
                let inner = &mut *self.inner.lock();
                let Changes { players, waiting } = inner.changes.replace(Changes::default())?;
                (waiting, players.into_iter().partition(|player| inner.counts.contains_key(player)))
            };
            let channels = |some: &[PlayerId]| Vec::from_iter(some.iter().copied().map(channel));
            for some in come.chunks(CHANNELS_AT_ONCE) {
                timeout(PATIENCE * 3, sink.subscribe(channels(some))).await.ok()?.ok()?;
            }
            drop(waiting);
            for some in gone.chunks(CHANNELS_AT_ONCE) {
                timeout(PATIENCE * 3, sink.unsubscribe(channels(some))).await.ok()?.ok()?;
            }
            if timeout(PING_EVERY, self.has_changed.notified()).await.is_err() {
                timeout(PATIENCE * 3, sink.ping::<redis::Value>()).await.ok()?.ok()?;
            }
        }
    }
}

async fn subscribe(
    client: Client,
    connection: &Connection,
    audience: Arc<Audience>,
) -> Option<BoxStream<'static, Vec<Notice>>> {
    // While the other connection is down, trying would only cost.
    connection.get().await.ok()?;
    let subscribed = off_thread(async move {
        let mut subscription = client.get_async_pubsub().await?;
        subscription.subscribe(EVERYONE).await.map(|()| subscription)
    });
    let (sink, messages) = timeout(PATIENCE * 3, subscribed).await.ok()?.ok()?.split();
    let messages = messages.take_until(async move { audience.keep(sink).await });
    // A later release may send notices that this one does not know.
    Some(messages.map(|message| serde_json::from_slice(message.get_payload_bytes()).unwrap_or_default()).boxed())
}

pub(super) fn follow(
    client: Client,
    connection: Connection,
    audience: Arc<Audience>,
) -> BoxStream<'static, Vec<Notice>> {
    let subscriptions =
        futures::stream::unfold((client, connection, audience), async |(client, connection, audience)| {
            audience.inner.lock().changes = None;
            loop {
                match subscribe(client.clone(), &connection, audience.clone()).await {
                    Some(subscription) => return Some((subscription, (client, connection, audience))),
                    None => sleep(RETRY_AFTER).await,
                }
            }
        });
    subscriptions.flatten().boxed()
}
