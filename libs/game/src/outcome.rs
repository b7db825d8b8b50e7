//! How a game ends.

use shakmaty::{Chess, Color, Position};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Outcome {
    pub winner: Option<Color>,
    pub reason: Reason,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Checkmate,
    Resign,
    Timeout,
    DisconnectForfeit,
    Agreement,
    Stalemate,
    InsufficientMaterial,
    Threefold,
    FiftyMoves,
    TimeoutVsInsufficientMaterial,
    Aborted,
    NoFirstMove,
    Adjudication,
}

impl Outcome {
    pub fn won(winner: Color, reason: Reason) -> Self {
        Self { winner: Some(winner), reason }
    }

    pub fn without_winner(reason: Reason) -> Self {
        Self { winner: None, reason }
    }

    /// An aborted game is neither won nor drawn.
    pub fn is_aborted(self) -> bool {
        matches!(self.reason, Reason::Aborted | Reason::NoFirstMove)
    }

    /// The end that the rules impose on a position that has now stood on the board `occurrences` times.
    pub(crate) fn of(position: &Chess, occurrences: usize) -> Option<Self> {
        let reason = if position.legal_moves().is_empty() {
            if position.is_check() {
                return Some(Self::won(!position.turn(), Reason::Checkmate));
            }
            Reason::Stalemate
        } else if position.is_insufficient_material() {
            Reason::InsufficientMaterial
        } else if occurrences >= 3 {
            Reason::Threefold
        } else if position.halfmoves() >= 100 {
            Reason::FiftyMoves
        } else {
            return None;
        };
        Some(Self::without_winner(reason))
    }

    /// The side to move has run out of time.
    pub(crate) fn flag(position: &Chess) -> Self {
        match forfeit_winner(position) {
            Some(winner) => Self::won(winner, Reason::Timeout),
            None => Self::without_winner(Reason::TimeoutVsInsufficientMaterial),
        }
    }

    /// The side to move has left.
    pub(crate) fn claim(position: &Chess) -> Self {
        Self { winner: forfeit_winner(position), reason: Reason::DisconnectForfeit }
    }
}

fn forfeit_winner(position: &Chess) -> Option<Color> {
    Some(!position.turn()).filter(|&other| !position.has_insufficient_material(other))
}
