//! Telling players of what has happened elsewhere. Notices travel through the cache, which may lose them, so new
//! games and revoked tokens are also polled for.

use std::time::Duration;

use flagfall_api::ServerMessage;
use flagfall_cache::Notice;
use flagfall_game::{GameId, Moment, PlayerId};
use flagfall_link::{Delivery, Greeting};
use flagfall_store::{CellStore, StartedGame, TokenHash};
use flagfall_telemetry::warn_rarely;
use futures::StreamExt;
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use tokio::time::{Instant, sleep, timeout};

use crate::{Gateway, streams::Purpose};

const POLL_EVERY: Duration = Duration::from_secs(1);
/// A transaction may commit this long after the time in its rows.
const POLL_OVERLAP_MS: u32 = 5_000;
const ANNOUNCE_PATIENCE: Duration = Duration::from_millis(100);

/// The new games that this gateway's sockets have been told of, and when. A socket that opens later finds the game
/// in its `hello` instead.
#[derive(Default)]
pub(crate) struct Announced(Mutex<FxHashMap<GameId, Moment>>);

pub(crate) fn started(game: StartedGame) -> Notice {
    Notice::Started { game: game.id, players: [game.players.white, game.players.black] }
}

pub(crate) fn message(player: PlayerId, message: &ServerMessage) -> Notice {
    Notice::Message { player, json: message.to_json() }
}

fn revoked(player: PlayerId, token: TokenHash) -> Notice {
    Notice::Revoked { player, token_hash: token.0 }
}

impl Gateway {
    /// Tells every gateway. What is safe to hear twice is acted on here first, whatever the cache does.
    pub(crate) async fn announce(&self, notices: Vec<Notice>) {
        for notice in notices.iter().filter(|notice| !matches!(notice, Notice::Message { .. })) {
            self.act_on(notice.clone()).await;
        }
        if let Ok(Err(error)) = timeout(ANNOUNCE_PATIENCE, self.cache.announce(&notices)).await {
            warn_rarely!(%error, "cannot tell the other gateways; they will find out from the database");
        }
    }

    /// Ends the sockets and streams of tokens that the store has just revoked.
    pub(crate) async fn announce_revoked(&self, player: PlayerId, tokens: Vec<TokenHash>) {
        self.announce(tokens.into_iter().map(|token| revoked(player, token)).collect()).await;
    }

    async fn act_on(&self, notice: Notice) {
        match notice {
            Notice::Started { game, players } => {
                if self.announced.0.lock().insert(game, self.clock.now()).is_none() {
                    for client in players.into_iter().flat_map(|player| self.hub.clients(player, None)) {
                        client.subscribe(game, Greeting::Matched).await;
                    }
                }
            }
            Notice::Message { player, json } => {
                let message = Delivery::Message(json.into(), Instant::now());
                self.hub.clients(player, None).iter().for_each(|client| client.offer(message.clone()));
            }
            Notice::Revoked { player, token_hash } => {
                let token = TokenHash(token_hash);
                self.sessions.forget(&token).await;
                self.streams.revoke(player, &token);
                self.hub.clients(player, Some(&token)).iter().for_each(|client| client.offer(Delivery::Revoked));
            }
            Notice::Dismissed { player, token_hash, game, at_ms, by } => {
                self.streams.dismiss(
                    player,
                    &TokenHash(token_hash),
                    game.map_or(Purpose::Events, Purpose::Game),
                    Moment(at_ms),
                    by,
                );
            }
        }
    }

    pub(crate) async fn follow_notices(&self) {
        let mut notices = self.cache.notices().flat_map(futures::stream::iter);
        while let Some(notice) = notices.next().await {
            self.act_on(notice).await;
        }
    }

    /// It never ends.
    pub(crate) async fn poll_for_missed_notices(&self) {
        let mut polled_at = self.clock.now();
        loop {
            sleep(POLL_EVERY).await;
            let since = polled_at - POLL_OVERLAP_MS;
            let now = self.clock.now();
            match tokio::try_join!(self.store.started_since(since), self.store.revoked_since(since)) {
                Ok((games, tokens)) => {
                    let tokens = tokens.into_iter().map(|(player, token)| revoked(player, token));
                    for notice in games.into_iter().map(started).chain(tokens) {
                        self.act_on(notice).await;
                    }
                    self.announced.0.lock().retain(|_, at| *at + POLL_OVERLAP_MS > since);
                    polled_at = now;
                }
                Err(error) => warn_rarely!(%error, "cannot look for new games"),
            }
        }
    }
}
