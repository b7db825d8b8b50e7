//! Many games' new events in one value: a row of the journal, or a record on the bus.

use flagfall_game::{Event, GameId, ID_LENGTH};
use prost::bytes::Bytes;

use crate::{
    Undecodable,
    stored::{decode_log, encode_log, open, seal},
    v1,
};

/// A body's first byte tells it from a single game's log.
const VERSION: u8 = 2;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Commit {
    /// The ids, with nothing between them. A database can search these without reading the body.
    pub games: String,
    pub body: Vec<u8>,
}

pub fn encode_commit<'a>(runs: impl IntoIterator<Item = (GameId, &'a [Event])>) -> Commit {
    let mut games = String::new();
    let encode = |(game, events): (GameId, &[Event])| {
        games.push_str(game.as_str());
        Bytes::from(encode_log(events))
    };
    let body = seal(VERSION, &v1::Commit { logs: runs.into_iter().map(encode).collect() });
    Commit { games, body }
}

/// Gives the events of the wanted games. It also takes one game's id and log, which is what the bus carries at level 1.
pub fn decode_commit(
    games: &[u8],
    body: &[u8],
    is_wanted: impl Fn(GameId) -> bool,
) -> Result<Vec<(GameId, Vec<Event>)>, Undecodable> {
    let logs = match body.first() {
        Some(&VERSION) => open::<v1::Commit>(VERSION, body)?.logs,
        _ => vec![Bytes::copy_from_slice(body)],
    };
    if games.len() != logs.len() * ID_LENGTH {
        return Err(Undecodable::Field("list of games"));
    }
    let mut runs = Vec::new();
    for (id, log) in games.chunks(ID_LENGTH).zip(logs) {
        let game = id.try_into().or(Err(Undecodable::Field("game")))?;
        if is_wanted(game) {
            runs.push((game, decode_log(&log)?));
        }
    }
    Ok(runs)
}
