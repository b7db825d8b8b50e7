//! A process's routers: one for its own cell, and one for each other.

use std::{collections::HashMap, sync::Arc, time::Duration};

use async_trait::async_trait;
use flagfall_game::{Event, GameId};
use flagfall_proto::decode_log;
use flagfall_store::{CellId, Owners, PerCell, Roster};
use flagfall_telemetry::Readiness;
use parking_lot::Mutex;
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;

use crate::{
    handle::{Client, Deliveries, Delivery, Shards},
    message::{Ask, Reply},
    router::{Cargo, Router, Routing},
    transport::Dialer,
};

/// Longer than a commit, and much shorter than a takeover.
const TAIL_PATIENCE: Duration = Duration::from_millis(250);
const FAR_TAIL_PATIENCE: Duration = Duration::from_millis(750);
/// How soon a far client is closed if it was opened just as its socket ended.
const ORPHANED_AFTER: Duration = Duration::from_secs(5);

/// The router to another cell. It ends when it is dropped, and the sockets that have used it are evicted.
pub struct FarRouter {
    shards: Shards,
    /// By the id of the socket's client at the near router.
    clients: Arc<Mutex<HashMap<u64, Client>>>,
    _running: AbortOnDropHandle<()>,
}

#[derive(Clone)]
pub struct Routers {
    pub own: CellId,
    pub near: Shards,
    pub far: PerCell<FarRouter>,
}

impl FarRouter {
    pub fn start(from: CellId, roster: Arc<dyn Roster>, dialer: Arc<dyn Dialer>, batch_wait: Duration) -> Self {
        // Whatever becomes of another cell, this process stays ready.
        let condition = Readiness::default().condition("shards");
        let (router, shards) =
            Router::new(Routing { roster, dialer, cargo: Cargo::FarMoves { from }, batch_wait, condition });
        Self { shards, clients: Arc::default(), _running: AbortOnDropHandle::new(tokio::spawn(router.run())) }
    }

    /// The same socket's client here. What that is sent joins the socket's other deliveries.
    async fn client_for(&self, near: &Client) -> Client {
        if let Some(known) = self.clients.lock().get(&near.id()) {
            return known.clone();
        }
        let (opened, deliveries) = self.shards.open(near.caller).await;
        let client = self.clients.lock().entry(near.id()).or_insert(opened.clone()).clone();
        if client.id() != opened.id() {
            opened.close(false).await;
            return client;
        }
        let clients = self.clients.clone();
        let near = near.clone();
        tokio::spawn(async move {
            let has_fallen_behind = pass_on(deliveries, &near).await;
            if clients.lock().remove(&near.id()).is_some() {
                opened.close(false).await;
                // Only a new socket would get what this one has missed. An eviction holds its player's other clocks.
                if has_fallen_behind { near.close(false).await } else { near.offer(Delivery::Evicted) }
            }
        });
        client
    }
}

/// Returns when either client has ended, and says whether that is because the socket has fallen too far behind.
async fn pass_on(deliveries: Deliveries, near: &Client) -> bool {
    loop {
        match (timeout(ORPHANED_AFTER, deliveries.recv_async()).await, near.outbox.upgrade()) {
            (Ok(Err(_)), _) | (_, None) => return false,
            (Ok(Ok(delivery)), Some(outbox)) => {
                if outbox.try_send(delivery).is_err() {
                    return true;
                }
            }
            (Err(_), Some(_)) => {}
        }
    }
}

impl Routers {
    /// `None` for a cell that this process has not heard of.
    pub fn to(&self, cell: CellId) -> Option<Shards> {
        if cell == self.own { Some(self.near.clone()) } else { Some(self.far.get(cell)?.shards.clone()) }
    }

    /// The client through which a socket of the near router follows its games in that cell.
    pub async fn client_in(&self, cell: CellId, near: &Client) -> Option<Client> {
        Some(if cell == self.own { near.clone() } else { Box::pin(self.far.get(cell)?.client_for(near)).await })
    }

    /// Closes a socket's client in every cell. See [`Client::close`].
    pub async fn close(&self, near: &Client, evicted: bool) {
        let far = Vec::from_iter(self.far.all().iter().filter_map(|router| router.clients.lock().remove(&near.id())));
        for client in far.iter().chain([near]) {
            client.close(evicted).await;
        }
    }
}

#[async_trait]
impl Owners for Routers {
    async fn tail(&self, cell: CellId, game: GameId) -> Option<Vec<Event>> {
        let patience = if cell == self.own { TAIL_PATIENCE } else { FAR_TAIL_PATIENCE };
        match timeout(patience, self.to(cell)?.ask(game, Ask::Tail)).await {
            Ok(Reply::Done(log)) => decode_log(&log).ok(),
            _ => {
                metrics::counter!("flagfall_journal_searches_total").increment(1);
                None
            }
        }
    }

    fn is_busy(&self, cell: CellId) -> bool {
        self.to(cell).is_some_and(|shards| shards.is_busy())
    }
}
