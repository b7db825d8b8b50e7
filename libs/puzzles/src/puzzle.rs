//! One puzzle, and judging an attempt at it.

use shakmaty::{CastlingMode, Chess, Move, Position, fen::Fen, uci::UciMove};

use crate::Themes;

const MAX_PLIES: usize = 60;
/// The page reads no FEN with a longer number.
const MAX_COUNTER: u32 = 9_999;
/// Of a puzzle that nobody has tried.
pub(crate) const UNSURE: u16 = 350;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Puzzle {
    pub id: String,
    /// Before the opponent's move.
    pub fen: String,
    /// As UCI, with spaces between: the opponent's move, and then the solution.
    pub moves: String,
    pub rating: u16,
    pub deviation: u16,
    pub themes: Themes,
}

pub(crate) fn position(fen: &str) -> Result<Chess, String> {
    let fen = fen.parse::<Fen>().map_err(|cause| format!("the FEN cannot be read: {cause}"))?;
    let position: Chess = fen.into_position(CastlingMode::Standard).map_err(|cause| cause.to_string())?;
    if position.fullmoves().get().max(position.halfmoves()) > MAX_COUNTER {
        return Err(format!("the FEN counts more than {MAX_COUNTER} moves"));
    }
    Ok(position)
}

fn legal(position: &Chess, uci: &str) -> Option<Move> {
    uci.parse::<UciMove>().ok()?.to_move(position).ok()
}

pub(crate) fn shortened(cell: &str) -> String {
    format!("{:?}", String::from_iter(cell.chars().take(40)))
}

impl Puzzle {
    /// Each move, with the position before it.
    pub(crate) fn line(&self) -> Result<Vec<(Chess, Move)>, String> {
        let mut position = position(&self.fen)?;
        let mut line = Vec::new();
        for uci in self.moves.split_whitespace().take(MAX_PLIES + 1) {
            let played = legal(&position, uci).ok_or_else(|| format!("the move {} is not legal", shortened(uci)))?;
            line.push((position.clone(), played));
            position.play_unchecked(played);
        }
        if line.is_empty() || line.len() % 2 == 1 || line.len() > MAX_PLIES {
            return Err(format!("it needs 2 to {MAX_PLIES} moves, the opponent's first and the solver's last"));
        }
        Ok(line)
    }

    /// By the solver's own moves. A mate solves it whenever it comes.
    pub fn is_solved_by(&self, moves: &[String]) -> bool {
        let Ok(line) = self.line() else { return false };
        for (step, (position, right)) in line.into_iter().skip(1).step_by(2).enumerate() {
            let Some(tried) = moves.get(step).and_then(|uci| legal(&position, uci)) else { return false };
            if tried != right {
                return position.play(tried).is_ok_and(|after| after.is_checkmate());
            }
        }
        true
    }
}
