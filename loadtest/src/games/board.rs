//! A position that knows when the server would end the game by itself.

use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, EnPassantMode, Move, Position};

#[derive(Clone)]
pub struct Board {
    position: Chess,
    /// Every position since the last capture or pawn move, this one included.
    repeatable: Vec<Zobrist64>,
}

impl Board {
    pub fn new(position: Chess) -> Self {
        Self { repeatable: vec![position.zobrist_hash(EnPassantMode::Legal)], position }
    }

    pub fn position(&self) -> &Chess {
        &self.position
    }

    pub fn play(&mut self, legal: Move) {
        if legal.is_zeroing() {
            self.repeatable.clear();
        }
        self.position.play_unchecked(legal);
        self.repeatable.push(self.position.zobrist_hash(EnPassantMode::Legal));
    }

    pub fn is_over(&self) -> bool {
        let repetitions = self.repeatable.iter().filter(|&hash| Some(hash) == self.repeatable.last()).count();
        repetitions >= 3 || self.position.halfmoves() >= 100 || self.position.is_game_over()
    }
}
