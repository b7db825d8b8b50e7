//! Messages from the server, read in one pass and no further than a load needs.

use anyhow::{Context, Result};
use serde::Deserialize;
use shakmaty::uci::UciMove;

pub struct Push<'a> {
    pub game_id: Option<&'a str>,
    pub event: Event<'a>,
}

pub enum Event<'a> {
    Hello { games: Vec<String> },
    Matched(Box<GameState>),
    State(Box<GameState>),
    Move { number: usize, uci: UciMove },
    Ended { reason: &'a str },
    Error { code: &'a str, message: String },
    Other,
}

#[derive(Deserialize)]
pub struct GameState {
    pub game_id: String,
    pub moves: Vec<UciMove>,
    /// Why it ended.
    pub reason: Option<String>,
    pub white: Side,
    pub black: Side,
}

#[derive(Deserialize)]
pub struct Side {
    pub name: String,
    pub rating: Option<u32>,
}

/// Flat, because serde would first copy a tagged enum's whole message into a buffer.
#[derive(Deserialize)]
struct Fields<'a> {
    r#type: &'a str,
    game_id: Option<&'a str>,
    move_number: Option<usize>,
    uci: Option<UciMove>,
    game: Option<Box<GameState>>,
    games: Option<Vec<String>>,
    reason: Option<&'a str>,
    code: Option<&'a str>,
    message: Option<String>,
}

impl<'a> Push<'a> {
    pub fn parse(text: &'a str) -> Result<Self> {
        let quoted = || text.chars().take(200).collect::<String>();
        let fields: Fields = serde_json::from_str(text).with_context(quoted)?;
        Ok(Self { game_id: fields.game_id, event: fields.event().context("a field is missing").with_context(quoted)? })
    }
}

impl<'a> Fields<'a> {
    fn event(self) -> Option<Event<'a>> {
        Some(match self.r#type {
            "hello" => Event::Hello { games: self.games? },
            "game.matched" => Event::Matched(self.game?),
            "game.state" => Event::State(self.game?),
            "game.move" => Event::Move { number: self.move_number?, uci: self.uci? },
            "game.ended" => Event::Ended { reason: self.reason? },
            "error" => Event::Error { code: self.code?, message: self.message? },
            _ => Event::Other,
        })
    }
}
