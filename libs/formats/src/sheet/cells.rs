//! Names and ratings, as they are written in a list's cells.

use std::collections::HashMap;

use flagfall_model::{InitialRating, InvalidText, Name};
use unicode_normalization::UnicodeNormalization;

use super::faults::quoted;

/// How people write that a cell has no value.
const NOTHING: [&str; 10] = ["", "n/a", "none", "unrated", "unrat", "unr", "ur", "nr", "ungraded", "nc"];
const MARKS: [char; 6] = ['*', '†', '‡', '¹', '²', '³'];

/// The row in which each name first stands.
#[derive(Default)]
pub(super) struct Seen(HashMap<String, usize>);

impl Seen {
    pub fn note(&mut self, name: &Name, row: usize) -> Result<(), String> {
        match self.0.insert(name.folded(), row) {
            None => Ok(()),
            Some(before) if before == row => Err(format!("\"{name}\" is on both sides")),
            Some(before) => Err(format!("\"{name}\" is in row {before} too")),
        }
    }
}

/// A name of up to twice the longest is cut short. Every list cuts it alike, so it still finds its member.
pub(super) fn name(cell: &str) -> Result<Name, String> {
    let line = String::from_iter(Vec::from_iter(unmarked(cell).split_whitespace()).join(" ").nfc());
    let name = match line.parse() {
        _ if line.is_empty() => return Err("the name is missing".into()),
        Err(InvalidText::Length(length)) if line.chars().count() <= 2 * length.most => {
            String::from_iter(line.chars().take(length.most)).parse()
        }
        name => name,
    };
    name.map_err(|cause| format!("{} will not do: {cause}", quoted(cell)))
}

/// Without the mark of a footnote at its end.
pub(super) fn unmarked(cell: &str) -> &str {
    let is_mark = |word: &str| word.contains(MARKS) && word.chars().all(|c| MARKS.contains(&c) || "()".contains(c));
    match (cell.rsplit_once(char::is_whitespace), cell.strip_suffix("*)")) {
        (Some((name, last)), _) if is_mark(last) => name.trim_end(),
        (_, Some(name)) if !name.contains('(') => name.trim_end_matches('*'),
        _ => cell,
    }
}

pub(super) fn is_nothing(cell: &str) -> bool {
    let word = cell.trim_matches(['-', '–', '—', '.', '*', '?', '(', ')']);
    NOTHING.iter().any(|nothing| word.eq_ignore_ascii_case(nothing))
}

/// `None` for a player who has none, which pairing programs write as 0.
pub(super) fn rating(cell: &str) -> Result<Option<InitialRating>, String> {
    if is_nothing(cell) {
        return Ok(None);
    }
    let rating = match number(cell).or_else(|| annotated_number(unmarked(cell))) {
        None => Err("a rating is a number, or empty"),
        Some(0.0) => Ok(None),
        Some(rating) => (rating.round() as i64).try_into().map(Some),
    };
    rating.map_err(|cause| format!("{} will not do: {cause}", quoted(cell)))
}

pub(super) fn number(cell: &str) -> Option<f64> {
    let written = String::from_iter(cell.nfkc()).replace(',', ".");
    // No rating is below ten, so a mark between one digit and three more groups thousands, in any country.
    let number = match Vec::from_iter(written.splitn(3, ['.', ' ', '\'', '’']))[..] {
        [one, three] if one.len() == 1 && three.len() == 3 => format!("{one}{three}"),
        [one, three, fraction] if one.len() == 1 && three.len() == 3 => format!("{one}{three}.{fraction}"),
        _ => written.clone(),
    };
    number.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Federations add a rating's source, or how many games it rests on: "1840 F", "1840*", "1840P12", "1840-45".
fn annotated_number(cell: &str) -> Option<f64> {
    let cell = cell.strip_prefix('(').and_then(|cell| cell.strip_suffix(')')).unwrap_or(cell);
    let (digits, note) = cell.split_at(cell.find(|c: char| !c.is_ascii_digit()).unwrap_or(cell.len()));
    let note = note.trim_matches([' ', '(', ')']);
    let count = match note.chars().next() {
        None => "",
        Some('*' | '?' | '/' | '-' | 'P' | 'p') => note[1..].trim_start(),
        Some('A' | 'E' | 'F' | 'K' | 'N' | 'e') if note.len() == 1 => "",
        Some(_) => return None,
    };
    // A larger number would be the end of a range.
    let is_count = count.is_empty() || count.parse::<u16>().is_ok_and(|count| count < 400);
    digits.parse().ok().filter(|_| is_count)
}
