//! A player's event stream. To the rest of the site it is one of their sockets.

use std::collections::HashMap;

use axum::{extract::State, response::Response};
use flagfall_api::{ChallengeStatus, ServerMessage, Status};
use flagfall_http::{Peer, Reply};
use flagfall_lichess::{Event, Mirror};
use flagfall_link::{Client, Deliveries, Greeting};
use flagfall_model::Challenge;

use super::{
    challenges::translate,
    stream::{self, End, Outlet, hear},
};
use crate::app::{App, Player, attendance, challenges, streams::Purpose};

pub(super) async fn open(State(app): State<App>, player: Player, peer: Peer) -> Reply<Response> {
    stream::open(app, player, peer, Purpose::Events, async |outlet| {
        // A bot starts an engine for each `gameStart`, so a token's older stream must not announce games too.
        outlet.dismiss_earlier(None).await;
        let (client, deliveries) = attendance::connect(&outlet.app, outlet.player.caller).await;
        let was_cut = outlet.carry(follow(&outlet, &client, deliveries)).await;
        attendance::disconnect(&outlet.app, &client, outlet.player.id(), was_cut).await;
    })
    .await
}

async fn follow(outlet: &Outlet, client: &Client, deliveries: Deliveries) -> Result<(), End> {
    let app = &outlet.app;
    let player = outlet.player.id();
    attendance::attend(app, client, player, outlet.player.session.token.hash.clone(), Greeting::State).await?;
    let open = challenges::open(app, &outlet.player).await?;
    outlet.send_empty_line().await?;
    for challenge in open.iter().rev() {
        tell(outlet, challenge).await?;
    }

    let mut running = HashMap::<String, Mirror>::new();
    loop {
        let message = hear(&deliveries).await?;
        match message {
            ServerMessage::Challenge { challenge } => {
                let is_repeat = challenge.status == ChallengeStatus::Open
                    && open.iter().any(|told| told.id.as_str() == challenge.challenge_id);
                if let Some(id) = challenge.challenge_id.parse().ok().filter(|_| !is_repeat) {
                    tell(outlet, &Challenge { status: challenge.status, ..challenges::find(app, id).await? }).await?;
                }
            }
            // A new owner sends the state again, and that is no second start.
            ServerMessage::State { game_id, game } | ServerMessage::Matched { game_id, game, .. }
                if !running.contains_key(&game_id) && game.status == Status::Active =>
            {
                let mirror = running.entry(game_id).or_insert(Mirror::new(*game, player));
                outlet.send(&Event::GameStart { game: mirror.brief() }).await?;
            }
            ServerMessage::State { ref game_id, .. }
            | ServerMessage::Move(flagfall_api::MoveEvent { ref game_id, .. })
            | ServerMessage::Ended { ref game_id, .. } => {
                let id = game_id.clone();
                let Some(mirror) = running.get_mut(&id) else { continue };
                mirror.hear(message);
                if mirror.is_over() {
                    outlet.send(&Event::GameFinish { game: mirror.brief() }).await?;
                    running.remove(&id);
                }
            }
            _ => {}
        }
    }
}

async fn tell(outlet: &Outlet, challenge: &Challenge) -> Result<(), End> {
    let event: fn(_) -> Event = match challenge.status {
        ChallengeStatus::Open => |challenge| Event::Challenge { challenge },
        ChallengeStatus::Declined => |challenge| Event::ChallengeDeclined { challenge },
        ChallengeStatus::Cancelled | ChallengeStatus::Expired => |challenge| Event::ChallengeCanceled { challenge },
        ChallengeStatus::Accepted => return Ok(()),
    };
    outlet.send(&event(Box::new(translate(&outlet.app, std::slice::from_ref(challenge)).await?.remove(0)))).await
}
