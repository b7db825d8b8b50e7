//! Telling players of what has happened elsewhere. Notices travel through the cache, which may lose them, so new
//! games and revoked tokens are also polled for.

use std::time::Duration;

use flagfall_api::ServerMessage;
use flagfall_cache::Notice;
use flagfall_game::{GameId, Moment, PlayerId};
use flagfall_link::{Client, Delivery, Greeting};
use flagfall_store::{CellId, StartedGame, TokenHash};
use flagfall_telemetry::warn_rarely;
use futures::StreamExt;
use tokio::time::{Instant, timeout};

use super::{actor::Player, gateway::App, streams::Purpose};

const ANNOUNCE_PATIENCE: Duration = Duration::from_millis(100);

fn of_revocation((player, token): (PlayerId, TokenHash)) -> Notice {
    Notice::Revoked { player, token_hash: token.0 }
}

/// Those of these games that their cells have, or could be given. A matchmaker announces the rest when they do.
async fn located(app: &App, games: Vec<StartedGame>) -> Vec<(StartedGame, CellId)> {
    let places = app.bridge.locate(&Vec::from_iter(games.iter().map(|game| game.id))).await;
    games.into_iter().filter_map(|game| Some((game, *places.get(&game.id)?))).collect()
}

pub(super) async fn started(app: &App, games: impl IntoIterator<Item = StartedGame>) {
    let of_start = |(game, cell): (StartedGame, CellId)| Notice::Started {
        game: game.id,
        players: [game.players.white, game.players.black],
        cell: cell.0,
    };
    announce(app, located(app, Vec::from_iter(games)).await.into_iter().map(of_start).collect()).await;
}

/// Ends the sockets and streams of tokens that the store has just revoked.
pub(super) async fn revoked(app: &App, player: PlayerId, tokens: Vec<TokenHash>) {
    app.bridge.spread_account(player).await;
    announce(app, tokens.into_iter().map(|token| of_revocation((player, token))).collect()).await;
}

/// With the new token too, the player can then get back to their games while the directory is away.
pub(super) fn token_made(app: &App, player: PlayerId) {
    let bridge = app.bridge.clone();
    tokio::spawn(async move { bridge.spread_account(player).await });
}

/// The session's copy of its account is out of date.
pub(super) async fn account_changed(app: &App, player: &Player) {
    app.bridge.spread_account(player.id()).await;
    announce(app, vec![Notice::Stale { token_hash: player.session.token.hash.0.clone() }]).await;
}

/// The same for all of a player's sessions.
pub(super) async fn renamed(app: &App, player: PlayerId) -> super::error::Result<()> {
    let sessions = app.directory.sessions(player).await?.into_iter().map(|session| session.token);
    let personal = app.directory.personal_tokens(player).await?.into_iter().map(|token| token.hash);
    announce(app, sessions.chain(personal).map(|hash| Notice::Stale { token_hash: hash.0 }).collect()).await;
    Ok(())
}

/// Sends a message to all the sockets of these players.
pub(super) async fn tell(app: &App, players: impl Iterator<Item = PlayerId>, message: &ServerMessage) {
    announce(app, players.map(|player| Notice::Message { player, json: message.to_json() }).collect()).await;
}

/// Tells the gateways that need to know. What is safe to hear twice is acted on here first, whatever the cache does.
pub(super) async fn announce(app: &App, notices: Vec<Notice>) {
    if notices.is_empty() {
        return;
    }
    for notice in notices.iter().filter(|notice| !matches!(notice, Notice::Message { .. })) {
        act_on(app, notice.clone()).await;
    }
    if let Ok(Err(error)) = timeout(ANNOUNCE_PATIENCE, app.cache.announce(&notices)).await {
        warn_rarely!(%error, "cannot tell the other gateways; they will find out from the database");
    }
}

/// The clients here of a new game's players, unless they have been told of it.
async fn newly_seated(app: &App, game: GameId, players: [PlayerId; 2], cell: CellId) -> Vec<Client> {
    let mut clients = Vec::new();
    if app.routers.to(cell).is_some() && app.hub.note_start(game, app.clock.now()) {
        for socket in players.into_iter().flat_map(|player| app.hub.clients(player, None)) {
            clients.extend(app.routers.client_in(cell, &socket).await);
        }
    }
    clients
}

async fn act_on(app: &App, notice: Notice) {
    match notice {
        Notice::Started { game, players, cell } => {
            app.bridge.note_cell(game, CellId(cell)).await;
            for client in newly_seated(app, game, players, CellId(cell)).await {
                client.subscribe(game, Greeting::Matched).await;
            }
        }
        Notice::Message { player, json } => {
            let message = Delivery::Message(json.into(), Instant::now());
            app.hub.clients(player, None).iter().for_each(|client| client.offer(message.clone()));
        }
        Notice::Stale { token_hash } => app.sessions.forget(&TokenHash(token_hash)).await,
        Notice::Revoked { player, token_hash } => {
            let token = TokenHash(token_hash);
            app.sessions.forget(&token).await;
            app.streams.revoke(player, &token);
            app.hub.clients(player, Some(&token)).iter().for_each(|client| client.offer(Delivery::Revoked));
        }
        Notice::Dismissed { player, token_hash, game, at_ms, by, is_cut } => {
            let purpose = game.map_or(Purpose::Events, Purpose::Game);
            app.streams.dismiss(player, &TokenHash(token_hash), purpose, Moment(at_ms), by, is_cut);
        }
    }
}

pub(super) async fn follow(app: &App) {
    let mut notices = app.cache.notices().flat_map(futures::stream::iter);
    while let Some(notice) = notices.next().await {
        act_on(app, notice).await;
    }
}

/// Acts on what has happened since then. It finds the games of those players whose presence has been reported.
pub(super) async fn poll(app: &App, since: Moment) -> flagfall_store::Result<()> {
    let (games, tokens) =
        tokio::try_join!(app.bridge.started_for(&app.run, since), app.directory.revoked_since(since))?;
    // A player who came after the start has had the game in their `hello`.
    for (game, cell) in located(app, games).await {
        for client in newly_seated(app, game.id, [game.players.white, game.players.black], cell).await {
            client.introduce(game.id).await;
        }
    }
    for notice in tokens.into_iter().map(of_revocation) {
        act_on(app, notice).await;
    }
    app.hub.forget_starts(since);
    Ok(())
}
