//! Being there: what a socket, or a stream in its place, does when it opens and closes.

use std::time::Duration;

use flagfall_cache::Notice;
use flagfall_game::{GameId, Moment, PlayerId};
use flagfall_link::{Caller, Client, Deliveries, Delivery, Echo, Greeting};
use flagfall_store::{GameStream, TokenHash};
use tokio::time::timeout;

use super::{actor::Player, error::Result, gateway::App, notices, reaching, streams::Open};

/// A poll finds a new game whose notice was missed.
const LISTEN_PATIENCE: Duration = Duration::from_millis(100);

/// The client can follow games. It must be given to [`disconnect`] in the end.
pub async fn connect(app: &App, caller: Caller) -> (Client, Deliveries) {
    app.routers.near.open(caller).await
}

/// The player is online, and the client hears of all their games: these running ones, and any that start.
pub async fn attend(
    app: &App,
    client: &Client,
    player: PlayerId,
    token: TokenHash,
    greeting: Greeting,
) -> Result<Vec<GameId>> {
    // It enters the hub first, so that a game which starts now is in the list, or is pushed to it, or both.
    app.hub.enter(player, client.clone(), token)?;
    timeout(LISTEN_PATIENCE, app.cache.listen_for(player)).await.ok();
    let running = app.running_games.ask(player).await?;
    // Being there matters nothing to a correspondence game, and would load it.
    let followed = running.iter().filter(|(_, timing)| greeting != Greeting::Silent || !timing.is_correspondence());
    let games = Vec::from_iter(followed.map(|&(game, _)| game));
    let places = app.bridge.locate(&games).await;
    // One that its cell does not have yet is announced when it does.
    for (&game, &cell) in games.iter().filter_map(|game| places.get_key_value(game)) {
        if let Some(client) = app.routers.client_in(cell, client).await {
            client.subscribe(game, greeting).await;
        }
    }
    Ok(running.into_iter().map(|(game, _)| game).collect())
}

/// Whether [`subscribe`] would have to ask a database where the game is.
pub async fn must_look_for(app: &App, game: GameId) -> bool {
    app.bridge.known_cell(game).await.is_none()
}

/// The game's state, or a refusal, comes among the client's deliveries.
pub async fn subscribe(app: &App, client: &Client, game: GameId) {
    match reaching::client(app, client, game).await {
        Ok(client) => client.subscribe(game, Greeting::State).await,
        Err(error) => client.offer(Delivery::Refusal(Box::new((game, Echo::Nothing, error.0)))),
    }
}

/// `evicted` if the server, not the player, ends the connection.
pub async fn disconnect(app: &App, client: &Client, player: PlayerId, evicted: bool) {
    if app.hub.leave(player, client, app.clock.now()) {
        app.cache.stop_listening_for(player);
    }
    app.routers.close(client, evicted).await;
}

/// Ends, on every gateway, the streams that this token had opened before this one: those of `game`, or without one its
/// event streams.
pub async fn dismiss_earlier_streams(app: &App, player: &Player, by: &Open, game: Option<GameId>) {
    dismiss(app, player, by, game, by.opened_at, false).await;
}

/// Has this token's client open its event stream again, on whichever gateway that is.
pub async fn cut_event_streams(app: &App, player: &Player, by: &Open) {
    dismiss(app, player, by, None, app.clock.now(), true).await;
}

async fn dismiss(app: &App, player: &Player, by: &Open, game: Option<GameId>, at: Moment, is_cut: bool) {
    let token_hash = player.session.token.hash.0.clone();
    let notice = Notice::Dismissed { player: player.id(), token_hash, game, at_ms: at.0, by: by.id, is_cut };
    notices::announce(app, vec![notice]).await;
}

fn game_stream(player: &Player, game: GameId, open: &Open) -> GameStream {
    GameStream { player: player.id(), device: player.caller.device, game, opened_at: open.opened_at }
}

/// Lets [`lost_game_streams`] find this stream, should this gateway crash. The game goes on if that cannot be stored.
pub async fn note_game_stream(app: &App, player: &Player, game: GameId, open: &Open) {
    app.directory.note_game_stream(game_stream(player, game, open), &app.run).await.ok();
}

pub async fn forget_game_stream(app: &App, player: &Player, game: GameId, open: &Open) {
    app.directory.forget_game_stream(game_stream(player, game, open)).await.ok();
}

/// The games whose stream this device opened after `since`, on a gateway that has crashed. Each is given once.
pub async fn lost_game_streams(app: &App, player: &Player, since: Moment) -> Result<Vec<GameId>> {
    let lost = app.directory.take_lost_game_streams(player.id(), player.caller.device).await?;
    Ok(lost.into_iter().filter_map(|(game, opened_at)| (opened_at >= since).then_some(game)).collect())
}

/// Whether a crowd has just connected at once, so that every queue on the way to a player is longer than usual.
pub fn is_stormy(app: &App) -> bool {
    app.routers.near.is_stormy()
}
