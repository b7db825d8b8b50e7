//! One PGN game: as written, and then as legal moves.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail};
use shakmaty::san::{San, SanError};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, EnPassantMode, FromSetup, Move, Position, Role, Square};

use super::notation::{self, Outcome};
use crate::games::{Ending, Script, TimeControl, board};

/// For a move that no clock accounts for, such as each side's first.
const USUAL_THINK_MS: u32 = 1_000;

/// Not yet checked against the rules, which is most of the cost of reading.
#[derive(Default)]
pub struct WrittenGame {
    pub(super) number: u64,
    pub(super) line: u64,
    /// By lowercase name.
    pub(super) tags: HashMap<String, String>,
    pub(super) moves: Vec<WrittenMove>,
    pub(super) outcome: Option<Outcome>,
    /// The first thing that could not be read, and its line.
    pub(super) flaw: Option<(u64, String)>,
}

pub(super) struct WrittenMove {
    pub san: San,
    pub line: u64,
    pub clock_ms: Option<u32>,
}

pub struct MainLine {
    start: Chess,
    /// `None` is a null move.
    moves: Vec<Option<Move>>,
    end: Chess,
}

impl MainLine {
    pub fn plies(&self) -> usize {
        self.moves.len()
    }

    pub fn final_fen(&self) -> String {
        board::fen(&self.end)
    }
}

impl WrittenGame {
    pub fn main_line(&self) -> Result<MainLine> {
        let start = self.start().with_context(|| self.place(self.line))?;
        let mut end = start.clone();
        let mut moves = Vec::with_capacity(self.moves.len());
        for WrittenMove { san, line, .. } in &self.moves {
            let legal = play(&mut end, *san).map_err(|error| {
                let fault = if error == SanError::AmbiguousSan { "ambiguous" } else { "illegal" };
                let dots = end.turn().fold_wb(".", "...");
                anyhow!("{}: {}{dots} {san} is {fault} in {}", self.place(*line), end.fullmoves(), board::fen(&end))
            })?;
            moves.push(legal);
        }
        match &self.flaw {
            Some((line, flaw)) => bail!("{}: {flaw}", self.place(*line)),
            None => Ok(MainLine { start, moves, end }),
        }
    }

    pub fn script(&self) -> Result<Script> {
        let MainLine { start, moves, .. } = self.main_line()?;
        let has_clocks = self.moves.iter().any(|written| written.clock_ms.is_some());
        let time_control = self.tag("timecontrol").and_then(notation::time_control).filter(|_| has_clocks);
        let on_time = self.tag("termination").is_some_and(|why| why.to_lowercase().contains("time"));
        let ending = match self.outcome {
            _ if on_time && time_control.is_some() => Ending::Flag,
            Some(Outcome::Won(winner)) => Ending::resignation(!winner),
            Some(Outcome::Drawn) => Ending::Agreement,
            Some(Outcome::Open) | None => Ending::Rule,
        };
        let time_control = time_control.unwrap_or(TimeControl::LONGEST);
        let thinks = (0..).map(|ply| self.think_ms(ply, time_control.increment_ms).unwrap_or(USUAL_THINK_MS));
        // No server accepts a null move, so the side that would make one resigns.
        let ending = if moves.contains(&None) { Ending::Rule } else { ending };
        let playable = moves.into_iter().map_while(|legal| legal).zip(thinks);
        Ok(Script { time_control: Some(time_control), ..Script::new(&start, playable, ending) })
    }

    /// Nothing, if the clock rose by more than the increment because the opponent gave time.
    fn think_ms(&self, ply: usize, increment_ms: u32) -> Option<u32> {
        let before_ms = self.moves.get(ply.checked_sub(2)?)?.clock_ms?;
        Some(before_ms.saturating_add(increment_ms).saturating_sub(self.moves.get(ply)?.clock_ms?))
    }

    fn start(&self) -> Result<Chess> {
        let standard = ["standard", "chess", "normal", "from position"];
        if let Some(variant) = self.tag("variant").filter(|name| !standard.contains(&name.to_lowercase().as_str())) {
            bail!("the variant {variant:?} is not standard chess");
        }
        self.tag("fen").map_or_else(|| Ok(Chess::new()), board::parse_fen)
    }

    pub(super) fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name).map(String::as_str).filter(|value| !matches!(*value, "" | "?"))
    }

    fn place(&self, line: u64) -> String {
        format!("game {}, line {line}", self.number)
    }
}

fn play(position: &mut Chess, san: San) -> Result<Option<Move>, SanError> {
    if san == San::Null {
        *position = after_null_move(position).ok_or(SanError::IllegalSan)?;
        return Ok(None);
    }
    let legal = san.to_move(position).or_else(|error| loosely(position, san).ok_or(error))?;
    position.play_unchecked(legal);
    Ok(Some(legal))
}

/// A move that is given by its two squares alone, or whose sign of a capture is wrong.
fn loosely(position: &Chess, san: San) -> Option<Move> {
    let San::Normal { role, file, rank, capture, to, promotion } = san else { return None };
    match (role, file, rank) {
        (Role::Pawn, None, _) => None,
        (Role::Pawn, Some(file), Some(rank)) => {
            UciMove::Normal { from: Square::from_coords(file, rank), to, promotion }.to_move(position).ok()
        }
        _ => San::Normal { role, file, rank, capture: !capture, to, promotion }.to_move(position).ok(),
    }
}

/// Nothing, if the side to move is in check.
fn after_null_move(position: &Chess) -> Option<Chess> {
    let mut setup = position.to_setup(EnPassantMode::Legal);
    setup.fullmoves = setup.fullmoves.saturating_add(setup.turn.is_black().into());
    setup.halfmoves = setup.halfmoves.saturating_add(1);
    setup.swap_turn();
    Chess::from_setup(setup, position.castles().mode()).ok()
}
