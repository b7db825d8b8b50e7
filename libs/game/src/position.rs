//! Positions as text.

use std::{fmt, str::FromStr};

use shakmaty::{
    CastlingMode, Chess, EnPassantMode, Position, PositionError, PositionErrorKinds,
    fen::{Fen, ParseFenError},
};

use crate::{Outcome, Reason};

const MAX_FULLMOVES: u32 = 9_999;

/// The FEN of a position, with an en passant square only when that capture is legal.
pub fn fen_of(position: &Chess) -> String {
    let mut text = String::with_capacity(90);
    Fen::from_position(position, EnPassantMode::Legal).append_to_string(&mut text);
    text
}

/// A legal position from which a game can be played.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StartPosition(Option<Box<Chess>>);

#[derive(Debug, Clone, thiserror::Error)]
pub enum InvalidPosition {
    #[error("this is no FEN: {0}")]
    Unreadable(#[from] ParseFenError),
    #[error("the position is illegal: {0}")]
    Illegal(&'static str),
    #[error("the game would be over before it starts: {0}")]
    Finished(&'static str),
    #[error("the move number must be at most {MAX_FULLMOVES}")]
    MoveNumber,
}

impl StartPosition {
    pub fn is_standard(&self) -> bool {
        self.0.is_none()
    }

    pub fn position(&self) -> Chess {
        self.0.as_deref().cloned().unwrap_or_default()
    }
}

/// Reads a FEN as people type it: any spacing, counters optional, impossible rights dropped.
impl FromStr for StartPosition {
    type Err = InvalidPosition;

    fn from_str(text: &str) -> Result<Self, InvalidPosition> {
        let fen: Fen = text.split_whitespace().collect::<Vec<_>>().join(" ").parse()?;
        let position: Chess = fen
            .into_position(CastlingMode::Standard)
            .or_else(PositionError::ignore_invalid_castling_rights)
            .or_else(PositionError::ignore_invalid_ep_square)
            .map_err(|error: PositionError<Chess>| InvalidPosition::Illegal(explain(error.kinds())))?;
        if position.fullmoves().get() > MAX_FULLMOVES {
            return Err(InvalidPosition::MoveNumber);
        }
        if let Some(outcome) = Outcome::of(&position, 1) {
            return Err(InvalidPosition::Finished(match outcome.reason {
                Reason::Checkmate => "it is checkmate",
                Reason::Stalemate => "it is stalemate",
                Reason::InsufficientMaterial => "there is insufficient material to mate",
                _ => "the fifty moves have passed",
            }));
        }
        let is_standard = fen_of(&position) == fen_of(&Chess::default());
        Ok(Self((!is_standard).then(|| Box::new(position))))
    }
}

impl fmt::Display for StartPosition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&fen_of(&self.position()))
    }
}

fn explain(kinds: PositionErrorKinds) -> &'static str {
    [
        (PositionErrorKinds::EMPTY_BOARD, "the board is empty"),
        (PositionErrorKinds::MISSING_KING, "a king is missing"),
        (PositionErrorKinds::TOO_MANY_KINGS, "a side has more than one king"),
        (PositionErrorKinds::PAWNS_ON_BACKRANK, "a pawn stands on the first or last rank"),
        (PositionErrorKinds::OPPOSITE_CHECK, "the side that has just moved is in check"),
        (PositionErrorKinds::IMPOSSIBLE_CHECK, "no move can have given this check"),
        (PositionErrorKinds::TOO_MUCH_MATERIAL, "a side has more pieces than promotions can give"),
    ]
    .into_iter()
    .find_map(|(kind, text)| kinds.contains(kind).then_some(text))
    .unwrap_or("it is not standard chess")
}
