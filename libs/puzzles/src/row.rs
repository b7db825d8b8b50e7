//! A puzzle as a row of Lichess's puzzle file, also after a spreadsheet has saved that file.

use shakmaty::{EnPassantMode, fen::Fen};

use crate::{
    Puzzle,
    puzzle::{UNSURE, position, shortened},
};

pub const HEADER: &str = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes";
/// The columns that are read. The first [`REQUIRED`] must be there.
const HEADINGS: [&str; 6] = ["PuzzleId", "FEN", "Moves", "Rating", "RatingDeviation", "Themes"];
const REQUIRED: usize = 4;
const DELIMITERS: [char; 3] = [',', ';', '\t'];
const MAX_ID_BYTES: usize = 16;

/// Where a file's rows have their cells: as in [`HEADER`], until a header says otherwise.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    /// For each of [`HEADINGS`].
    places: [Option<usize>; 6],
    /// Without a header it may be any, since no cell that is read holds one.
    delimiter: Option<char>,
}

impl Default for Layout {
    fn default() -> Self {
        Self { places: [0, 1, 2, 3, 4, 7].map(Some), delimiter: None }
    }
}

/// What a new site has. `flagfall mine-puzzles` found them in games from Lichess's database, which is CC0.
pub fn starter() -> Vec<Puzzle> {
    let mut layout = Layout::default();
    include_str!("../starter.csv").lines().filter_map(|row| layout.read(row).expect("the miner wrote it")).collect()
}

fn cells(row: &str, delimiter: Option<char>) -> Vec<&str> {
    let is_delimiter = |c| delimiter.map_or(DELIMITERS.contains(&c), |delimiter| c == delimiter);
    let mut is_quoted = false;
    let mut cells = Vec::from_iter(row.split(|c| {
        is_quoted ^= c == '"';
        !is_quoted && is_delimiter(c)
    }));
    // A spreadsheet that expected another delimiter has quoted the whole row as one cell.
    if cells.len() == 1 {
        cells = row.split(is_delimiter).collect();
    }
    cells.iter().map(|cell| cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '"' | '\u{feff}'))).collect()
}

fn is_heading(cell: &str, heading: &str) -> bool {
    let letters = cell.bytes().filter(|byte| !b" _-".contains(byte)).map(|byte| byte.to_ascii_lowercase());
    letters.eq(heading.bytes().map(|byte| byte.to_ascii_lowercase()))
        || heading == HEADINGS[0] && cell.eq_ignore_ascii_case("id")
}

impl Layout {
    /// `None` for a row that is no header. One heading alone could be a puzzle's id.
    pub fn of_header(row: &str) -> Option<Result<Self, String>> {
        let delimiter = DELIMITERS.into_iter().max_by_key(|&delimiter| row.matches(delimiter).count());
        let cells = cells(row, delimiter);
        let places = HEADINGS.map(|heading| cells.iter().position(|cell| is_heading(cell, heading)));
        (places.iter().flatten().count() > 1).then(|| match places[..REQUIRED].iter().position(Option::is_none) {
            Some(missing) => Err(format!("this header has no column {}", HEADINGS[missing])),
            None => Ok(Self { places, delimiter }),
        })
    }

    /// Takes each row of a file in turn. `None` is for a header and an empty row, and an error says what is wrong.
    pub fn read(&mut self, row: &str) -> Result<Option<Puzzle>, String> {
        if let Some(layout) = Self::of_header(row) {
            *self = layout?;
            return Ok(None);
        }
        let cells = cells(row, self.delimiter);
        let found = self.places.map(|place| cells.get(place?).copied());
        if cells.iter().all(|cell| cell.trim_matches(DELIMITERS).is_empty()) {
            return Ok(None);
        } else if let Some(missing) = found[..REQUIRED].iter().position(Option::is_none) {
            return Err(format!("it has too few columns, and so no {}", HEADINGS[missing]));
        }
        let [id, fen, moves, rating, deviation, themes] = found.map(Option::unwrap_or_default);
        if !(1..=MAX_ID_BYTES).contains(&id.len()) || !id.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(format!("the id {} is not 1 to {MAX_ID_BYTES} letters and digits", shortened(id)));
        } else if ["next", "daily"].contains(&id) {
            return Err(format!("the id {id} is reserved"));
        }
        let rating = number(rating, "rating", 4_000)?;
        let spaced = |cell: &str| Vec::from_iter(cell.split_whitespace()).join(" ");
        let puzzle = Puzzle {
            id: id.into(),
            // Written anew, since the reader takes spellings of any length, which the page does not.
            fen: Fen::from_position(&position(&spaced(fen))?, EnPassantMode::Legal).to_string(),
            moves: spaced(moves),
            rating,
            deviation: if deviation.is_empty() { UNSURE } else { number(deviation, "deviation", 1_000)? },
            themes: themes.split_whitespace().filter_map(|name| name.parse().ok()).collect(),
        };
        puzzle.line().map(|_| Some(puzzle))
    }
}

/// A spreadsheet may have grouped its thousands, or given it a fraction of zero.
fn number(cell: &str, what: &str, most: u16) -> Result<u16, String> {
    let plain = match cell.split_once([',', '.', ' ', '\u{a0}']) {
        Some((one, three)) if one.len() == 1 && three.len() == 3 => format!("{one}{three}"),
        _ => cell.replace(',', "."),
    };
    let read = plain.parse().ok().filter(|it: &f64| it.fract() == 0.0 && (1.0..=most.into()).contains(it));
    read.map(|whole| whole as u16)
        .ok_or_else(|| format!("the {what} {} is no whole number from 1 to {most}", shortened(cell)))
}

impl Puzzle {
    /// In the layout of [`HEADER`].
    pub fn to_row(&self) -> String {
        let Self { id, fen, moves, rating, deviation, themes } = self;
        let themes = Vec::from_iter(themes.iter().map(<&str>::from)).join(" ");
        format!("{id},{fen},{moves},{rating},{deviation},0,0,{themes}")
    }
}
