//! Compares each move with an engine's. Nothing here depends on who played it.

use serde::{Deserialize, Serialize};
use shakmaty::{Chess, Move, Position};

use crate::Turn;

/// The search that the model was fitted to: so many nodes, for so many lines.
pub const NODES: u32 = 15_000;
pub const LINES: usize = 3;

pub const BOOK_MOVES: u32 = 8;
const DECIDED_CENTIPAWNS: i32 = 500;
/// A move is forced if every other loses this share of a point.
const FORCED_GAP: f64 = 0.25;
/// Lichess's constant, which the page's review uses too.
const SLOPE_PER_CENTIPAWN: f64 = 0.003_682_08;

/// A move, and what it is worth to the player who makes it, in centipawns.
pub type Line = (Move, i32);

/// One point of a plot.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Reviewed {
    pub ply: usize,
    pub think_ms: Option<u32>,
    pub kind: Kind,
}

/// Only a choice is counted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Book,
    Repetition,
    Decided,
    Forced,
    Choice(Choice),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Choice {
    pub situation: Situation,
    pub grade: Grade,
    /// The share of a point that the move gave away.
    pub loss: f64,
}

/// What makes the best move easy or hard to find. It must not depend on the move that was played.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Situation {
    /// The share of a point that each of the best moves is worth. With two legal moves, the second is repeated.
    pub points: [f64; LINES],
    pub legal_moves: u32,
    pub best_captures: bool,
    /// The best move takes the piece that has just moved.
    pub best_takes_back: bool,
}

/// Grades rather than raw losses: one blunder then cannot hide twenty perfect moves, and a move that only a deeper
/// search prefers still counts for nearly as much as our engine's own.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Best,
    Equal,
    Fair,
    Inaccuracy,
    Mistake,
}

impl Grade {
    pub const ALL: [Self; 5] = [Self::Best, Self::Equal, Self::Fair, Self::Inaccuracy, Self::Mistake];

    /// About in step with how much more often an engine makes such a move than a person.
    pub fn credit(self) -> f64 {
        [1.0, 0.8, 0.4, 0.15, 0.0][self as usize]
    }

    fn of_loss(loss: f64) -> Self {
        match loss {
            ..=0.02 => Self::Equal,
            ..=0.05 => Self::Fair,
            ..=0.10 => Self::Inaccuracy,
            _ => Self::Mistake,
        }
    }
}

impl Reviewed {
    pub fn choice(&self) -> Option<&Choice> {
        if let Kind::Choice(choice) = &self.kind { Some(choice) } else { None }
    }
}

/// Gives one result for each turn. `analyse` answers with a position's best [`LINES`] moves, best first, from a search
/// of [`NODES`]. It is never asked about a position without a legal move.
pub fn review<E>(turns: &[Turn], mut analyse: impl FnMut(&Chess) -> Result<Vec<Line>, E>) -> Result<Vec<Reviewed>, E> {
    // The position after one turn is the position before the next.
    let mut last: Option<(Chess, Vec<Line>)> = None;
    let mut analyse = |position: &Chess| {
        let lines = match last.take() {
            Some((known, lines)) if known == *position => lines,
            _ => analyse(position)?,
        };
        last = Some((position.clone(), lines.clone()));
        Ok(lines)
    };
    let one = |turn: &Turn| Ok(Reviewed { ply: turn.ply, think_ms: turn.think_ms, kind: kind(turn, &mut analyse)? });
    turns.iter().map(one).collect()
}

fn kind<E>(turn: &Turn, analyse: &mut impl FnMut(&Chess) -> Result<Vec<Line>, E>) -> Result<Kind, E> {
    let legal_moves = turn.position.legal_moves().len() as u32;
    if turn.position.fullmoves().get() <= BOOK_MOVES {
        return Ok(Kind::Book);
    } else if turn.is_repetition {
        return Ok(Kind::Repetition);
    } else if legal_moves == 1 {
        return Ok(Kind::Forced);
    }
    let lines = analyse(&turn.position)?;
    let (best, centipawns) = lines[0];
    let points: [f64; LINES] = std::array::from_fn(|rank| points(lines[rank.min(lines.len() - 1)].1));
    if centipawns.abs() > DECIDED_CENTIPAWNS {
        return Ok(Kind::Decided);
    } else if points[0] - points[1] >= FORCED_GAP {
        return Ok(Kind::Forced);
    }
    let kept = match lines.iter().position(|&(first, _)| first == turn.played) {
        Some(rank) => points[rank],
        // The search has already found it no better than its last line.
        None => points_after(turn, analyse)?.min(points[LINES - 1]),
    };
    let loss = points[0] - kept;
    let situation = Situation {
        points,
        legal_moves,
        best_captures: best.is_capture(),
        best_takes_back: turn.previous.is_some_and(|previous| best.is_capture() && previous.to() == best.to()),
    };
    let grade = if turn.played == best { Grade::Best } else { Grade::of_loss(loss) };
    Ok(Kind::Choice(Choice { situation, grade, loss }))
}

fn points_after<E>(turn: &Turn, analyse: &mut impl FnMut(&Chess) -> Result<Vec<Line>, E>) -> Result<f64, E> {
    let mut after = turn.position.clone();
    after.play_unchecked(turn.played);
    Ok(match (after.legal_moves().is_empty(), after.is_check()) {
        (true, true) => 1.0,
        (true, false) => 0.5,
        (false, _) => 1.0 - points(analyse(&after)?[0].1),
    })
}

/// A pawn matters more in a level position than in a lopsided one.
fn points(centipawns: i32) -> f64 {
    1.0 / (1.0 + (-SLOPE_PER_CENTIPAWN * f64::from(centipawns)).exp())
}
