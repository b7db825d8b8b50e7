//! One game as two synthetic players will play it.

use flagfall_formats::fen;
use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;
use shakmaty::{CastlingMode, Chess, Color, Move, Position};

use super::board::Board;

#[derive(Clone, Debug, PartialEq)]
pub struct Script {
    /// From the start of a recording. Without it, the game starts as soon as a table is free.
    pub start_ms: Option<u64>,
    pub time_control: Option<TimeControl>,
    pub rated: bool,
    pub fen: Option<String>,
    pub first_mover: Color,
    pub plies: Vec<Ply>,
    pub ending: Ending,
    pub ending_after_ms: u32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ply {
    pub uci: UciMove,
    pub think_ms: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TimeControl {
    pub base_ms: u32,
    pub increment_ms: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// The last move ends the game.
    Rule,
    WhiteResigns,
    BlackResigns,
    Agreement,
    Flag,
    Abort,
}

impl TimeControl {
    /// The most that the server allows, for games in which no flag should fall.
    pub const LONGEST: Self = Self { base_ms: 3 * 3_600_000, increment_ms: 0 };

    /// The most that a clock can show after this many plies.
    pub fn most_ms(self, plies: usize) -> u64 {
        u64::from(self.base_ms) + u64::from(self.increment_ms) * plies.div_ceil(2) as u64
    }

    /// Stays within what the server allows.
    pub fn sped_up(self, speed: f64) -> Self {
        let scaled = |ms: u32| (f64::from(ms) / speed) as u32;
        Self {
            base_ms: scaled(self.base_ms).clamp(1_000, Self::LONGEST.base_ms),
            increment_ms: scaled(self.increment_ms).min(180_000),
        }
    }
}

impl Ending {
    pub fn resignation(loser: Color) -> Self {
        loser.fold_wb(Self::WhiteResigns, Self::BlackResigns)
    }
}

impl Script {
    /// Stops where the server's rules end the game. If they do not, and `ending` cannot, the side to move resigns.
    pub fn new(start: &Chess, legal_moves: impl IntoIterator<Item = (Move, u32)>, ending: Ending) -> Self {
        let mut board = Board::new(start.clone());
        let mut plies = Vec::new();
        let mut legal_moves = legal_moves.into_iter();
        while !board.is_over()
            && let Some((legal, think_ms)) = legal_moves.next()
        {
            plies.push(Ply { uci: legal.to_uci(CastlingMode::Standard), think_ms });
            board.play(legal);
        }
        let ending = match (ending, plies.len()) {
            _ if board.is_over() => Ending::Rule,
            (Ending::Rule, _) | (Ending::Abort, 2..) => Ending::resignation(board.position().turn()),
            (_, 0..2) => Ending::Abort,
            _ => ending,
        };
        Self {
            start_ms: None,
            time_control: Some(TimeControl::LONGEST),
            rated: false,
            fen: (*start != Chess::new()).then(|| fen::write(start)),
            first_mover: start.turn(),
            plies,
            ending,
            ending_after_ms: 0,
        }
    }

    pub fn duration_ms(&self) -> u64 {
        self.plies.iter().map(|ply| u64::from(ply.think_ms)).sum::<u64>() + u64::from(self.ending_after_ms)
    }

    /// The same moves on a clock that cannot run out, for a run that sets its own pace.
    pub fn unhurried(self) -> Self {
        let to_move = self.first_mover ^ (self.plies.len() % 2 == 1);
        let ending = if self.ending == Ending::Flag { Ending::resignation(to_move) } else { self.ending };
        Self { start_ms: None, time_control: Some(TimeControl::LONGEST), ending, ending_after_ms: 0, ..self }
    }

    pub fn sped_up(mut self, speed: f64) -> Self {
        let scaled = |ms: f64| ms / speed;
        self.plies.iter_mut().for_each(|ply| ply.think_ms = scaled(ply.think_ms.into()) as u32);
        self.ending_after_ms = scaled(self.ending_after_ms.into()) as u32;
        self.start_ms = self.start_ms.map(|ms| scaled(ms as f64) as u64);
        self.time_control = self.time_control.map(|control| control.sped_up(speed));
        self
    }
}
