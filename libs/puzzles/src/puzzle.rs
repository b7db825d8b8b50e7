//! One puzzle, and its row in the layout of Lichess's puzzle file.

use shakmaty::{CastlingMode, Chess, Move, Position, fen::Fen, uci::UciMove};

use crate::Themes;

pub const HEADER: &str = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes";
const MAX_ID_BYTES: usize = 16;
const MAX_PLIES: usize = 60;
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

/// What a new site has. `flagfall mine-puzzles` found them in games from Lichess's database, which is CC0.
pub fn starter() -> Vec<Puzzle> {
    let rows = include_str!("../starter.csv").lines();
    rows.filter_map(|row| Puzzle::from_row(row).expect("the miner wrote it")).collect()
}

fn legal(position: &Chess, uci: &str) -> Option<Move> {
    uci.parse::<UciMove>().ok()?.to_move(position).ok()
}

fn shortened(cell: &str) -> String {
    format!("{:?}", String::from_iter(cell.chars().take(40)))
}

impl Puzzle {
    /// `None` for the header and an empty row. The error says what is wrong.
    pub fn from_row(row: &str) -> Result<Option<Self>, String> {
        // No cell that is read holds any of these, whichever a spreadsheet has put between them.
        let cells =
            Vec::from_iter(row.split([',', ';', '\t']).map(|cell| cell.trim_matches([' ', '"', '\r', '\u{feff}'])));
        let cell = |place: usize| cells.get(place).copied().unwrap_or_default();
        if cell(0).eq_ignore_ascii_case("PuzzleId") || cells.iter().all(|cell| cell.is_empty()) {
            return Ok(None);
        } else if cells.len() < 4 {
            return Err(format!("it has too few columns; they are {HEADER}"));
        }
        let number = |place, what: &str, most: u16| {
            let read = cell(place).parse().ok().filter(|number| (1..=most).contains(number));
            read.ok_or_else(|| format!("the {what} {} is no number from 1 to {most}", shortened(cell(place))))
        };
        let id = cell(0);
        if !(1..=MAX_ID_BYTES).contains(&id.len()) || !id.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(format!("the id {} is not 1 to {MAX_ID_BYTES} letters and digits", shortened(id)));
        } else if ["next", "daily"].contains(&id) {
            return Err(format!("the id {id} is reserved"));
        }
        let spaced = |place| Vec::from_iter(cell(place).split_whitespace()).join(" ");
        let puzzle = Self {
            id: id.into(),
            fen: spaced(1),
            moves: spaced(2),
            rating: number(3, "rating", 4_000)?,
            deviation: if cell(4).is_empty() { UNSURE } else { number(4, "deviation", 1_000)? },
            themes: cell(7).split_whitespace().filter_map(|name| name.parse().ok()).collect(),
        };
        puzzle.line().map(|_| Some(puzzle))
    }

    pub fn to_row(&self) -> String {
        let Self { id, fen, moves, rating, deviation, themes } = self;
        let themes = Vec::from_iter(themes.iter().map(<&str>::from)).join(" ");
        format!("{id},{fen},{moves},{rating},{deviation},0,0,{themes}")
    }

    /// Each move, with the position before it.
    fn line(&self) -> Result<Vec<(Chess, Move)>, String> {
        let fen = self.fen.parse::<Fen>().map_err(|cause| format!("the FEN cannot be read: {cause}"))?;
        let mut position: Chess = fen.into_position(CastlingMode::Standard).map_err(|cause| cause.to_string())?;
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
