//! A position that knows when the server would end the game by itself.

use anyhow::{Context, Result};
use shakmaty::fen::Fen;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position, PositionError};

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

/// Like the server, drops castling and en passant rights that cannot exist.
pub fn parse_fen(text: &str) -> Result<Chess> {
    let fields = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let fen: Fen = fields.parse().with_context(|| format!("{text:?} is not a FEN"))?;
    fen.into_position(CastlingMode::Standard)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .with_context(|| format!("the FEN {text:?} cannot be played"))
}

pub fn fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}
