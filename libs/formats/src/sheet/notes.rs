//! Tells the notes that people and programs put under a table from its rows. In doubt, a row stays.

use super::rows::Row;

/// No name holds one of these.
const SIGNS: [&str; 6] = ["://", "©", "chess-results", "swiss-manager", "vegachess", "swiss manager"];
const OPENINGS: [&str; 9] =
    ["www.", "generated ", "created ", "printed ", "exported ", "updated ", "last update", "annotation", "anmerkung"];
/// Words of a name that have no capital.
const PARTICLES: [&str; 22] = [
    "al", "bin", "binti", "da", "das", "de", "del", "della", "den", "der", "di", "do", "dos", "e", "el", "la", "las",
    "los", "ter", "van", "von", "y",
];

/// `read` has the places of the columns that the list is read from.
pub(super) fn remove(rows: &mut Vec<Row>, read: &[usize]) {
    let lone_from = rows.iter().rposition(|row| lone_text(row).is_none()).map_or(0, |at| at + 1);
    let gap_at = (lone_from.max(1)..rows.len()).find(|&at| rows[at].number > rows[at - 1].number + 1);
    while let Some((place, text)) = rows.last().and_then(lone_text) {
        let is_apart = gap_at.is_some_and(|at| at < rows.len());
        let is_note = match (read.contains(&place), is_apart) {
            (false, true) => true,
            (true, false) => is_signed(text) || is_prose(text) && text.split_whitespace().count() > 5,
            _ => is_signed(text) || is_prose(text),
        };
        if !is_note {
            break;
        }
        rows.pop();
    }
    // The foot of each page has them too.
    rows.retain(|row| !lone_text(row).is_some_and(|(_, text)| is_signed(text)));
}

/// A row's only cell, leaving aside a footnote's mark before it.
fn lone_text(row: &Row) -> Option<(usize, &str)> {
    match Vec::from_iter(row.filled().take(3))[..] {
        _ if row.is_unclosed => None,
        [lone] => Some(lone),
        [(place, mark), (_, text)] if is_footnote(mark) && is_prose(text) => Some((place, mark)),
        _ => None,
    }
}

pub(super) fn may_be_a_name(text: &str) -> bool {
    text.starts_with(char::is_alphabetic) && !text.contains(char::is_numeric) && !is_signed(text) && !is_prose(text)
}

fn is_footnote(text: &str) -> bool {
    text.starts_with('*') && text.trim_start_matches('*').starts_with(')')
}

fn is_signed(text: &str) -> bool {
    let text = text.to_lowercase();
    is_footnote(&text) || SIGNS.iter().any(|sign| text.contains(sign))
}

fn is_prose(text: &str) -> bool {
    let lower = text.to_lowercase();
    let words = Vec::from_iter(text.split_whitespace());
    let is_plain = |word: &&&str| !word.starts_with(char::is_uppercase) && !PARTICLES.contains(word);
    let is_sentence = words.len() > 3
        && text.starts_with(|c: char| c.is_uppercase() || c == '*')
        && 2 * words.iter().filter(is_plain).count() > words.len();
    is_sentence || text.contains(": ") || text.ends_with(':') || OPENINGS.iter().any(|it| lower.starts_with(it))
}
