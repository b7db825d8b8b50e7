//! Asking a game's owner, from a socket or a route alike.

use bytes::Bytes;
use flagfall_api::{ApiError, ClientId, Write};
use flagfall_game::{Command, GameId, Key};
use flagfall_link::{Ask, Caller, Reply};

use crate::Gateway;

/// A write without a key gets a random one, so that sending it again to a new owner cannot apply it twice.
pub(crate) fn command(Caller { player, device }: Caller, write: &Write, round_trip_ms: u32) -> Ask {
    let key = write.idempotency_key.as_ref().map_or_else(|| Key(rand::random()), ClientId::key);
    Ask::Command(Command { player, device, key, epoch: write.epoch, round_trip_ms, action: write.action })
}

impl Gateway {
    /// The owner's answer as JSON.
    pub(crate) async fn ask_owner(&self, game: GameId, ask: Ask) -> Result<Bytes, ApiError> {
        match self.shards.ask(game, ask).await {
            Reply::Done(json) => Ok(json),
            Reply::Refused { error, .. } => Err(error),
            Reply::Rematch(_) => unreachable!("a rematch is asked for on a socket"),
        }
    }
}
