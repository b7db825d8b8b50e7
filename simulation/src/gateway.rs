//! A gateway without its HTTP: the real routers, and sockets that are channels.

use std::{sync::Arc, time::Duration};

use flagfall_game::GameId;
use flagfall_link::{Ask, Caller, Cargo, Delivery, Dialer, Echo, Greeting, Router, Routing, Shards};
use flagfall_store::{CellId, Roster};
use flagfall_telemetry::Readiness;
use futures::{StreamExt, stream::FuturesUnordered};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

use crate::ocean::Overseas;

const BATCH_WAIT: Duration = Duration::from_millis(4);

/// The server's end. It subscribes to its game by itself.
pub struct Socket {
    pub caller: Caller,
    pub game: GameId,
    /// Whether the game is in the other cell.
    pub is_far: bool,
    pub asks: UnboundedReceiver<Ask>,
    pub deliveries: UnboundedSender<Delivery>,
}

fn router(roster: Arc<dyn Roster>, dialer: Arc<dyn Dialer>, cargo: Cargo) -> (Router, Shards) {
    let condition = Readiness::default().condition("shards");
    Router::new(Routing { roster, dialer, cargo, batch_wait: BATCH_WAIT, condition })
}

pub async fn serve(
    roster: Arc<dyn Roster>,
    dialer: Arc<dyn Dialer>,
    overseas: Option<Arc<Overseas>>,
    mut opened: UnboundedReceiver<Socket>,
) {
    let (near_router, near) = router(roster, dialer, Cargo::Moves);
    let (far_router, far) = overseas.map(|way| router(way.clone(), way, Cargo::FarMoves { from: CellId(1) })).unzip();
    let mut routing = FuturesUnordered::from_iter([near_router].into_iter().chain(far_router).map(Router::run));
    let mut conversations = FuturesUnordered::new();
    loop {
        tokio::select! {
            biased;
            Some(socket) = opened.recv() => {
                conversations.push(converse(far.as_ref().filter(|_| socket.is_far).unwrap_or(&near), socket));
            }
            Some(()) = conversations.next() => {}
            _ = routing.next() => unreachable!("their handles are kept"),
        }
    }
}

async fn converse(shards: &Shards, mut socket: Socket) {
    let (client, deliveries) = shards.open(socket.caller).await;
    client.subscribe(socket.game, Greeting::State).await;
    loop {
        tokio::select! {
            biased;
            Ok(delivery) = deliveries.recv_async() => match delivery {
                Delivery::Evicted => return client.close(true).await,
                delivery => drop(socket.deliveries.send(delivery)),
            },
            ask = socket.asks.recv() => match ask {
                Some(ask) => client.ask(socket.game, ask, Echo::Nothing).await,
                None => return client.close(false).await,
            },
        }
    }
}
