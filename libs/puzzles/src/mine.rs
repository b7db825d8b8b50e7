//! Finding puzzles: a mistake that leaves one clearly best line. A quick search finds it, and a deeper one must agree.

use sha2::{Digest, Sha256};
use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position, fen::Fen};

use crate::{Puzzle, motifs, puzzle::UNSURE};

const QUICK_NODES: u32 = 3_000;
const DEEP_NODES: u32 = 120_000;
/// Before these plies, every game is one of a few.
const FIRST_PLY: usize = 6;
const LAST_PLY: usize = 300;
const MAX_SOLVERS_MOVES: usize = 4;
/// Of one game, which bounds its cost.
const MAX_DEEP_LOOKS: usize = 3;

// In centipawns.
const WINNING: i32 = 200;
const NOT_WINNING: i32 = 100;
const CLEAR_GAP: i32 = 250;
const MATE: i32 = 90_000;

/// A move, and what it is worth to the player who makes it, in centipawns.
type Line = (Move, i32);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mined {
    pub puzzle: Puzzle,
    /// How many plies of the game came before its position.
    pub plies: usize,
}

fn after(position: &Chess, played: Move) -> Chess {
    let mut next = position.clone();
    next.play_unchecked(played);
    next
}

/// The best move, if it wins and no other does as well.
fn clear_best(position: &Chess, lines: &[Line]) -> Option<Line> {
    let &(best, score) = lines.first()?;
    let second = lines.get(1).map_or(i32::MIN / 2, |line| line.1);
    let is_clear = if score > MATE {
        second <= MATE || after(position, best).is_checkmate()
    } else {
        score >= WINNING && second <= NOT_WINNING && score - second >= CLEAR_GAP
    };
    is_clear.then_some((best, score))
}

/// It ends on the solver's last move that is the only good one. One that begins a mate must finish it.
fn solve<E>(
    start: &Chess,
    analyse: &mut impl FnMut(&Chess, u32, usize) -> Result<Vec<Line>, E>,
) -> Result<Vec<Move>, E> {
    let mut position = start.clone();
    let mut line = Vec::new();
    let mut must_mate = false;
    for _ in 0..MAX_SOLVERS_MOVES {
        if position.legal_moves().is_empty() {
            break;
        }
        let Some((best, score)) = clear_best(&position, &analyse(&position, DEEP_NODES, 2)?) else { break };
        must_mate |= score > MATE;
        line.push(best);
        position.play_unchecked(best);
        if position.legal_moves().is_empty() {
            return Ok(if position.is_checkmate() { line } else { Vec::new() });
        }
        let (defence, _) = analyse(&position, DEEP_NODES / 4, 1)?[0];
        line.push(defence);
        position.play_unchecked(defence);
    }
    line.pop();
    // One quiet move is a puzzle only to an engine.
    let shows_its_point = line.len() > 1 || line.first().is_some_and(|only| only.is_capture());
    Ok(if shows_its_point && !must_mate { line } else { Vec::new() })
}

fn puzzle(before: &Chess, mistake: Move, solution: &[Move]) -> Puzzle {
    let fen = Fen::from_position(before, EnPassantMode::Legal).to_string();
    let uci = |played: &Move| played.to_uci(CastlingMode::Standard).to_string();
    let moves = Vec::from_iter([mistake].iter().chain(solution).map(uci)).join(" ");
    let start = after(before, mistake);
    // The same position from another game is the same puzzle.
    let digest = Sha256::digest(format!("{} {}", start.board(), start.turn()));
    let letters = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let id = digest[..8].iter().map(|&byte| char::from(letters[usize::from(byte) % letters.len()])).collect();
    let themes = motifs::themes(&start, solution);
    Puzzle { id, fen, moves, rating: motifs::likely_rating(themes, solution), deviation: UNSURE, themes }
}

/// `analyse` gives a position's best moves, best first, from a search of so many nodes for so many lines. It is never
/// asked about a position without a legal move.
pub fn mine<E>(
    start: &Chess,
    moves: &[Move],
    mut analyse: impl FnMut(&Chess, u32, usize) -> Result<Vec<Line>, E>,
) -> Result<Vec<Mined>, E> {
    let mut found = Vec::new();
    let mut position = start.clone();
    let mut deep_looks = 0;
    let mut next_free = FIRST_PLY;
    // What the position before the move was worth to the player who made it.
    let mut movers_score = None;
    for (plies, &mistake) in moves.iter().enumerate().take(LAST_PLY) {
        let next = after(&position, mistake);
        let before = std::mem::replace(&mut position, next);
        if plies + 1 < FIRST_PLY || position.legal_moves().is_empty() {
            continue;
        }
        let quick = analyse(&position, QUICK_NODES, 2)?;
        let was_holding = movers_score.replace(quick[0].1).is_some_and(|score| score > -WINNING);
        let Some((best, score)) = clear_best(&position, &quick) else { continue };
        let takes_back = mistake.is_capture() && best.to() == mistake.to() && score <= MATE;
        if was_holding && !takes_back && quick.len() > 1 && plies >= next_free {
            let solution = solve(&position, &mut analyse)?;
            if !solution.is_empty() {
                found.push(Mined { puzzle: puzzle(&before, mistake, &solution), plies });
                next_free = plies + solution.len() + 4;
            }
            deep_looks += 1;
            if deep_looks == MAX_DEEP_LOOKS {
                break;
            }
        }
    }
    Ok(found)
}
