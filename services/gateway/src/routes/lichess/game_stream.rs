//! One game's stream. Its subscription follows the game from owner to owner, so a failover does not end it.

use axum::{extract::State, response::Response};
use flagfall_api::ServerMessage;
use flagfall_game::GameId;
use flagfall_http::{Peer, Reply, Segment};
use flagfall_lichess::Mirror;
use flagfall_link::Deliveries;

use super::stream::{self, End, Outlet, hear};
use crate::app::{App, Player, attendance, play, streams::Purpose};

pub(super) async fn open(
    State(app): State<App>,
    player: Player,
    peer: Peer,
    Segment(game): Segment<GameId>,
) -> Reply<Response> {
    stream::open(app, player, peer, Purpose::Game(game), async move |outlet| {
        let (client, deliveries) = attendance::connect(&outlet.app, outlet.player.caller).await;
        attendance::subscribe(&outlet.app, &client, game).await;
        let mut has_begun = false;
        let was_cut = outlet.carry(follow(&outlet, game, deliveries, &mut has_begun)).await;
        attendance::disconnect(&outlet.app, &client, outlet.player.id(), was_cut).await;
        // A bot takes the stream's end for the game's. Only the `gameStart` of a new event stream brings it back.
        if was_cut && has_begun {
            outlet.dismiss_event_streams().await;
        }
    })
    .await
}

async fn follow(outlet: &Outlet, id: GameId, deliveries: Deliveries, has_begun: &mut bool) -> Result<(), End> {
    let mut state = None;
    // A greeting starts with the state, and then the lease.
    let mut mirror = loop {
        match (hear(&deliveries).await?, state.take()) {
            (ServerMessage::State { game, .. }, _) => state = Some(Mirror::new(*game, outlet.player.id())),
            (ServerMessage::Lease { writer, epoch, .. }, Some(mirror)) => {
                if !writer && !mirror.is_over() {
                    play::wish_for_seat(&outlet.app, &outlet.player, id, epoch).await?;
                }
                break mirror;
            }
            (_, mirror) => state = mirror,
        }
    };
    outlet.send(&mirror.full()).await?;
    *has_begun = true;
    // A bot whose event stream has reconnected starts a second engine for this game. The first must stop.
    outlet.dismiss_earlier(Some(id)).await;
    while !mirror.is_over() {
        if let Some(line) = mirror.hear(hear(&deliveries).await?) {
            outlet.send(&line).await?;
        }
    }
    Ok(())
}
