//! One game's stream. Its subscription follows the game from owner to owner, so a failover does not end it.

use std::time::Duration;

use axum::{extract::State, response::Response};
use flagfall_api::ServerMessage;
use flagfall_game::GameId;
use flagfall_http::{Peer, Reply, Segment};
use flagfall_lichess::{GameLine, Mirror};
use flagfall_link::Deliveries;
use tokio::time::{Instant, timeout_at};

use super::stream::{self, End, Outlet, hear};
use crate::app::{App, Player, attendance, play, streams::Purpose};

/// A bot claims when it is told that 0 seconds are left, and misses that if it is busy just then.
const COUNT_DOWN_EVERY: Duration = Duration::from_secs(5);

pub(super) async fn open(
    State(app): State<App>,
    player: Player,
    peer: Peer,
    Segment(game): Segment<GameId>,
) -> Reply<Response> {
    stream::open(app, player, peer, Purpose::Game(game), async move |outlet| {
        let Outlet { app, player, open, .. } = &outlet;
        let (client, deliveries) = attendance::connect(app, player.caller).await;
        attendance::subscribe(app, &client, game).await;
        let mut has_begun = false;
        let was_cut = outlet.carry(follow(&outlet, game, deliveries, &mut has_begun)).await;
        attendance::disconnect(app, &client, player.id(), was_cut).await;
        // lichess-bot takes the stream's end for the game's. Only a new `gameStart` brings it back.
        if was_cut && has_begun {
            attendance::cut_event_streams(app, player, open).await;
        }
        let (app, player, open) = (app.clone(), player.clone(), open.clone());
        drop(outlet);
        if has_begun {
            attendance::forget_game_stream(&app, &player, game, &open).await;
        }
    })
    .await
}

async fn follow(outlet: &Outlet, id: GameId, deliveries: Deliveries, has_begun: &mut bool) -> Result<(), End> {
    let Outlet { app, player, open, .. } = outlet;
    let mut state = None;
    // A greeting starts with the state, and then the lease.
    let mirror = loop {
        match (hear(&deliveries).await?, state.take()) {
            (ServerMessage::State { game, .. }, _) => state = Some(Mirror::new(*game, player.id())),
            (ServerMessage::Lease { writer, epoch, .. }, Some(mirror)) => {
                if !writer && !mirror.is_over() {
                    play::wish_for_seat(app, player, id, epoch).await?;
                }
                break mirror;
            }
            (_, mirror) => state = mirror,
        }
    };
    outlet.send(&mirror.full()).await?;
    *has_begun = true;
    // A bot whose event stream has reconnected starts a second engine for this game. The first must stop.
    attendance::dismiss_earlier_streams(app, player, open, Some(id)).await;
    // Without a clock, a bot comes back to its game by itself.
    let is_urgent = mirror.has_clock() && !mirror.is_over();
    let note = async {
        if is_urgent {
            attendance::note_game_stream(app, player, id, open).await;
        }
        Ok(())
    };
    tokio::try_join!(relay(outlet, mirror, deliveries), note).map(drop)
}

async fn relay(outlet: &Outlet, mut mirror: Mirror, deliveries: Deliveries) -> Result<(), End> {
    // While the opponent is gone: from when the game can be claimed, and when the player was last told so.
    let mut countdown: Option<(Instant, Instant)> = None;
    while !mirror.is_over() {
        let heard = match countdown {
            None => Some(hear(&deliveries).await?),
            Some((claim_at, told_at)) => {
                let again_at = told_at + COUNT_DOWN_EVERY;
                let tell_at = if told_at < claim_at { again_at.min(claim_at) } else { again_at };
                timeout_at(tell_at, hear(&deliveries)).await.ok().transpose()?
            }
        };
        let now = Instant::now();
        if let Some(ServerMessage::Presence { claim_in_ms, .. }) = heard {
            countdown = claim_in_ms.map(|ms| (now + Duration::from_millis(ms.into()), now));
        }
        let line = match (heard, &mut countdown) {
            (Some(message), _) => mirror.hear(message),
            (None, Some((claim_at, told_at))) => {
                *told_at = now;
                let left_s = claim_at.saturating_duration_since(now).as_secs_f64().ceil() as u32;
                let line = GameLine::OpponentGone { gone: true, claim_win_in_seconds: Some(left_s) };
                mirror.waits_for_opponent().then_some(line)
            }
            (None, None) => None,
        };
        if let Some(line) = line {
            outlet.send(&line).await?;
        }
    }
    Ok(())
}
