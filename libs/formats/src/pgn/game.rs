//! One PGN game: as written, and then as legal moves.

use std::collections::HashMap;

use anyhow::{Context, Result, anyhow, bail};
use shakmaty::san::{San, SanError};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Color, EnPassantMode, FromSetup, Move, Position, Role, Square};

use super::notation::{self, Outcome};
use crate::fen;

/// Not yet checked against the rules, which is most of the cost of reading.
#[derive(Default)]
pub struct WrittenGame {
    pub(super) number: u64,
    pub(super) line: u64,
    /// By lowercase name.
    pub(super) tags: HashMap<String, String>,
    pub(super) moves: Vec<WrittenMove>,
    pub outcome: Option<Outcome>,
    /// The first thing that could not be read, and its line.
    pub(super) flaw: Option<(u64, String)>,
}

pub(super) struct WrittenMove {
    pub san: San,
    pub line: u64,
    pub clock_ms: Option<u32>,
}

pub struct MainLine {
    pub start: Chess,
    /// Each with the mover's clock after it. `None` is a null move.
    moves: Vec<(Option<Move>, Option<u32>)>,
    end: Chess,
}

impl MainLine {
    pub fn plies(&self) -> usize {
        self.moves.len()
    }

    /// The moves before any null move, each with the milliseconds that its mover had left.
    pub fn playable(&self) -> impl Iterator<Item = (Move, Option<u32>)> {
        self.moves.iter().map_while(|&(legal, clock_ms)| Some((legal?, clock_ms)))
    }

    pub fn final_fen(&self) -> String {
        fen::write(&self.end)
    }
}

impl WrittenGame {
    pub fn main_line(&self) -> Result<MainLine> {
        let start = self.start().with_context(|| self.place())?;
        let mut end = start.clone();
        let mut moves = Vec::with_capacity(self.moves.len());
        for WrittenMove { san, line, clock_ms } in &self.moves {
            let legal = play(&mut end, *san).map_err(|error| {
                let fault = if error == SanError::AmbiguousSan { "ambiguous" } else { "illegal" };
                let dots = end.turn().fold_wb(".", "...");
                anyhow!("{}: {}{dots} {san} is {fault} in {}", self.place_of(*line), end.fullmoves(), fen::write(&end))
            })?;
            moves.push((legal, *clock_ms));
        }
        match &self.flaw {
            Some((line, flaw)) => bail!("{}: {flaw}", self.place_of(*line)),
            None => Ok(MainLine { start, moves, end }),
        }
    }

    /// By its name in lowercase. A tag that is empty or `?` counts as missing.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.get(name).map(String::as_str).filter(|value| !matches!(*value, "" | "?"))
    }

    /// A `?` after it marks a provisional one, and 0 stands for none.
    pub fn rating(&self, color: Color) -> Option<u32> {
        let rating = self.tag(color.fold_wb("whiteelo", "blackelo"))?.trim_end_matches('?').parse().ok();
        rating.filter(|&rating| rating > 0)
    }

    /// The base and the increment in milliseconds, if the game has one period.
    pub fn time_control(&self) -> Option<(u32, u32)> {
        self.tag("timecontrol").and_then(notation::time_control)
    }

    /// As in "game 3, line 40".
    pub fn place(&self) -> String {
        self.place_of(self.line)
    }

    fn start(&self) -> Result<Chess> {
        let standard = ["standard", "chess", "normal", "from position"];
        if let Some(variant) = self.tag("variant").filter(|name| !standard.contains(&name.to_lowercase().as_str())) {
            bail!("the variant {variant:?} is not standard chess");
        }
        self.tag("fen").map_or_else(|| Ok(Chess::new()), fen::read)
    }

    fn place_of(&self, line: u64) -> String {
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
