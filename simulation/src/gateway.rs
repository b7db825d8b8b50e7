//! A gateway without its HTTP: the real router, and sockets that are channels.

use std::{sync::Arc, time::Duration};

use flagfall_game::GameId;
use flagfall_link::{Ask, Caller, Cargo, Delivery, Dialer, Echo, Greeting, Router, Routing, Shards};
use flagfall_store::Roster;
use flagfall_telemetry::Readiness;
use futures::{StreamExt, stream::FuturesUnordered};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender};

const BATCH_WAIT: Duration = Duration::from_millis(4);

/// The server's end. It subscribes to its game by itself.
pub struct Socket {
    pub caller: Caller,
    pub game: GameId,
    pub asks: UnboundedReceiver<Ask>,
    pub deliveries: UnboundedSender<Delivery>,
}

pub async fn serve(roster: Arc<dyn Roster>, dialer: Arc<dyn Dialer>, mut opened: UnboundedReceiver<Socket>) {
    let condition = Readiness::default().condition("shards");
    let (router, shards) =
        Router::new(Routing { roster, dialer, cargo: Cargo::Moves, batch_wait: BATCH_WAIT, condition });
    let mut routing = std::pin::pin!(router.run());
    let mut conversations = FuturesUnordered::new();
    loop {
        tokio::select! {
            biased;
            Some(socket) = opened.recv() => conversations.push(converse(&shards, socket)),
            Some(()) = conversations.next() => {}
            () = &mut routing => unreachable!("its handle is kept"),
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
