//! Asking a running game's owner for what only the journal has.

use std::time::Duration;

use async_trait::async_trait;
use flagfall_game::{Event, GameId};
use flagfall_proto::decode_log;
use flagfall_store::Owners;
use tokio::time::timeout;

use crate::{
    handle::Shards,
    message::{Ask, Reply},
};

/// Longer than a commit, and much shorter than a takeover.
const PATIENCE: Duration = Duration::from_millis(250);

#[async_trait]
impl Owners for Shards {
    async fn tail(&self, game: GameId) -> Option<Vec<Event>> {
        match timeout(PATIENCE, self.ask(game, Ask::Tail)).await {
            Ok(Reply::Done(log)) => decode_log(&log).ok(),
            _ => {
                metrics::counter!("flagfall_journal_searches_total").increment(1);
                None
            }
        }
    }
}
