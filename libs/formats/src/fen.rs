//! Positions of standard chess as FEN.

use anyhow::{Context, Result};
use shakmaty::{CastlingMode, Chess, EnPassantMode, PositionError, fen::Fen};

/// Like the server, drops castling and en passant rights that cannot exist.
pub fn read(text: &str) -> Result<Chess> {
    let fields = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let fen: Fen = fields.parse().with_context(|| format!("{text:?} is not a FEN"))?;
    fen.into_position(CastlingMode::Standard)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .with_context(|| format!("the FEN {text:?} cannot be played"))
}

pub fn write(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}
