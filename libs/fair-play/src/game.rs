//! A game of standard chess as it was played, and each decision in it.

use std::collections::HashSet;

use shakmaty::{Chess, EnPassantMode, Move, Position, zobrist::Zobrist64};

/// Later moves are not looked at, which bounds what one game costs.
pub const MAX_PLIES: usize = 400;
/// Sites bill a premove nothing, or a tenth of a second.
const PREMOVE_MS: u32 = 100;
/// For a game that says nothing of its clock. Slow, since more is then expected of an honest player.
const CLASSICAL: TimeControl = TimeControl { base_ms: 5_400_000, increment_ms: 30_000 };

#[derive(Debug, Clone)]
pub struct Game {
    pub start: Chess,
    pub plies: Vec<Ply>,
    pub time_control: Option<TimeControl>,
}

#[derive(Debug, Clone, Copy)]
pub struct Ply {
    /// It must be legal.
    pub played: Move,
    /// What the mover had left afterwards.
    pub clock_ms: Option<u32>,
    /// Where that is known. A move that took no time counts as one too.
    pub is_premove: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TimeControl {
    pub base_ms: u32,
    pub increment_ms: u32,
}

/// What a player faced, and what they did.
#[derive(Debug, Clone)]
pub struct Turn {
    /// From 0.
    pub ply: usize,
    pub position: Chess,
    pub previous: Option<Move>,
    pub is_repetition: bool,
    pub played: Move,
    /// Nothing for a premove.
    pub think_ms: Option<u32>,
}

impl Game {
    /// The one that was given, or else what the first clock suggests.
    pub fn likely_time_control(&self) -> TimeControl {
        let by_clock = || Some(TimeControl { base_ms: self.plies.first()?.clock_ms?, increment_ms: 0 });
        self.time_control.or_else(by_clock).unwrap_or(CLASSICAL)
    }

    pub fn turns(&self) -> Vec<Turn> {
        let mut position = self.start.clone();
        let mut seen = HashSet::<Zobrist64>::new();
        let turn = |(ply, &Ply { played, .. }): (usize, &Ply)| {
            let turn = Turn {
                ply,
                position: position.clone(),
                previous: ply.checked_sub(1).map(|before| self.plies[before].played),
                is_repetition: !seen.insert(position.zobrist_hash(EnPassantMode::Legal)),
                played,
                think_ms: self.think_ms(ply),
            };
            position.play_unchecked(played);
            turn
        };
        self.plies.iter().take(MAX_PLIES).enumerate().map(turn).collect()
    }

    /// Nothing, too, where the clock rose by more than the increment, as when a new period begins.
    fn think_ms(&self, ply: usize) -> Option<u32> {
        let Ply { clock_ms, is_premove, .. } = self.plies[ply];
        let before_ms = self.plies[ply.checked_sub(2)?].clock_ms?;
        let increment_ms = self.time_control.map_or(0, |control| control.increment_ms);
        let think_ms = before_ms.saturating_add(increment_ms).checked_sub(clock_ms?)?;
        (think_ms > PREMOVE_MS && !is_premove).then_some(think_ms)
    }
}
