//! How the rest of a process talks to its router.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use bytes::Bytes;
use flagfall_api::{ApiError, ClientId};
use flagfall_game::GameId;
use tokio::{
    sync::{mpsc, oneshot},
    time::Instant,
};
use tracing::Span;

use crate::{Ask, Caller, Greeting, Reply, measure};

/// How many messages may wait for one socket. A client that reads more slowly than that is dropped.
const QUEUED_DELIVERIES: usize = 1_024;

pub(crate) enum Order {
    Open { client: u64, caller: Caller, outbox: flume::Sender<Delivery> },
    Subscribe { client: u64, game: GameId, greeting: Greeting },
    Introduce { client: u64, game: GameId },
    Follow { client: u64, game: GameId, if_gone: Ask },
    Ask { game: GameId, ask: Ask, since: Instant, asker: Asker, span: Span },
    Close { client: u64, evicted: bool },
}

impl Order {
    pub fn ask(game: GameId, ask: Ask, asker: Asker) -> Self {
        Self::Ask { span: measure::span(game, &ask), game, ask, since: Instant::now(), asker }
    }
}

/// Who waits for a reply.
pub(crate) enum Asker {
    Http(oneshot::Sender<Reply>),
    Socket { client: u64, echo: Echo, late_ms: u32 },
    Nobody,
}

/// What an error repeats of the command that met it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Echo {
    #[default]
    Nothing,
    Key(ClientId),
    MessageId(ClientId),
}

/// What a socket is to send or do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Delivery {
    /// JSON, and since when it has been on its way.
    Message(Bytes, Instant),
    Refusal(Box<(GameId, Echo, ApiError)>),
    /// The socket's token is no longer valid.
    Revoked,
    /// This process is stopping, or cannot reach one of the socket's games.
    Evicted,
}

/// Not tokio's channel, which keeps room for 32 or more messages for every idle socket.
pub type Deliveries = flume::Receiver<Delivery>;

/// A handle on the router.
#[derive(Clone)]
pub struct Shards {
    pub(crate) orders: mpsc::Sender<Order>,
    pub(crate) shared: Arc<Shared>,
}

#[derive(Default)]
pub(crate) struct Shared {
    next_client: AtomicU64,
    pub is_busy: AtomicBool,
    pub is_stormy: AtomicBool,
}

impl Shards {
    /// Answers within a few seconds, with `unavailable` if it must.
    pub async fn ask(&self, game: GameId, ask: Ask) -> Reply {
        let (sender, reply) = oneshot::channel();
        self.order(Order::ask(game, ask, Asker::Http(sender))).await;
        reply.await.unwrap_or_else(|_| ApiError::unavailable().into())
    }

    /// Waits for no answer.
    pub async fn tell(&self, game: GameId, ask: Ask) {
        self.order(Order::ask(game, ask, Asker::Nobody)).await;
    }

    /// Whether running games need all the room that there is, so that no new one should start.
    pub fn is_busy(&self) -> bool {
        self.shared.is_busy.load(Relaxed)
    }

    /// Whether a crowd has just subscribed at once, as after any failure. Every queue on the way to the players is then
    /// longer than usual, those of the load balancer too.
    pub fn is_stormy(&self) -> bool {
        self.shared.is_stormy.load(Relaxed)
    }

    /// Opens a client for one socket. Its deliveries end if it falls too far behind.
    pub async fn open(&self, caller: Caller) -> (Client, Deliveries) {
        let client = self.shared.next_client.fetch_add(1, Relaxed);
        let (outbox, deliveries) = flume::bounded(QUEUED_DELIVERIES);
        let weak_outbox = outbox.downgrade();
        self.order(Order::Open { client, caller, outbox }).await;
        (Client { id: client, caller, shards: self.clone(), outbox: weak_outbox }, deliveries)
    }

    async fn order(&self, order: Order) {
        // A router that has stopped drops the order, and with it whatever waits for an answer.
        self.orders.send(order).await.ok();
    }
}

/// One socket, as the router knows it.
#[derive(Clone)]
pub struct Client {
    id: u64,
    pub(crate) caller: Caller,
    shards: Shards,
    pub(crate) outbox: flume::WeakSender<Delivery>,
}

impl Client {
    pub fn id(&self) -> u64 {
        self.id
    }

    /// Only [`Greeting::State`] greets a socket that is already listening.
    pub async fn subscribe(&self, game: GameId, greeting: Greeting) {
        self.shards.order(Order::Subscribe { client: self.id, game, greeting }).await;
    }

    /// Greets with [`Greeting::Matched`], unless the socket knows of the game in any way.
    pub async fn introduce(&self, game: GameId) {
        self.shards.order(Order::Introduce { client: self.id, game }).await;
    }

    /// Subscribes, unless the socket is listening already. If it has closed, the owner is told `if_gone` instead.
    pub async fn follow(&self, game: GameId, if_gone: Ask) {
        self.shards.order(Order::Follow { client: self.id, game, if_gone }).await;
    }

    /// The answer comes among the deliveries.
    pub async fn ask(&self, game: GameId, ask: Ask, echo: Echo) {
        self.ask_late(game, ask, echo, 0).await;
    }

    /// For a command that answers news which was so long inside the service. The owner counts that as a wait.
    pub async fn ask_late(&self, game: GameId, ask: Ask, echo: Echo, late_ms: u32) {
        let asker = Asker::Socket { client: self.id, echo, late_ms };
        self.shards.order(Order::ask(game, ask, asker)).await;
    }

    /// Adds a delivery that comes from no shard, if there is room.
    pub fn offer(&self, delivery: Delivery) {
        self.outbox.upgrade().map(|outbox| outbox.try_send(delivery));
    }

    /// `evicted` if the server, not the player, ends the socket.
    pub async fn close(&self, evicted: bool) {
        self.shards.order(Order::Close { client: self.id, evicted }).await;
    }
}
