//! Finds a list's header. What stands above it is dropped as a title, so a member's row must never pass for one.

use std::cmp::Reverse;

use flagfall_api::{ApiError, MemberColumn};

use super::{
    cells,
    faults::{fault, quoted},
    headings::{self, member_column},
    notes,
    rows::Row,
};

/// How many filled rows may stand above the header.
const MAX_TITLE_ROWS: usize = 20;
/// How many of a text's first rows decide where its header is.
pub(super) const TOP_ROWS: usize = 2 * MAX_TITLE_ROWS;

/// How well a row would do as the header of one kind of list, if at all.
pub(super) type Fit = fn(&Row) -> Option<usize>;

/// The first of the top rows that fit best.
pub(super) fn find(rows: &[Row], fit: Fit) -> Option<(Reverse<usize>, usize)> {
    let top = rows.iter().take(MAX_TITLE_ROWS + 1).enumerate();
    top.filter_map(|(at, row)| Some((Reverse(fit(row)?), at))).filter(|&(_, at)| !is_a_member(rows, at)).min()
}

/// The header of a list that none fits, if its first full row has a known heading, or words above numbers.
pub(super) fn likely(rows: &[Row]) -> Option<usize> {
    let at = rows.iter().take(3).position(|row| row.filled().count() > 1).unwrap_or(0);
    let (row, below) = rows.get(at..)?.split_first()?;
    let is_number = |cell: &str| cells::number(cell).is_some();
    let is_heading = |(place, cell): (usize, &str)| {
        member_column(cell) != MemberColumn::Ignore || cells::rating(cell).is_err() && mostly(below, place, is_number)
    };
    let is_header = !row.filled().any(|(_, cell)| is_number(cell)) && row.filled().any(is_heading);
    (is_header && !is_a_member(rows, at)).then_some(at)
}

/// Refuses a header that has rows of the list above it, as sorting a sheet together with its header leaves it.
pub(super) fn check_titles(rows: &[Row], at: usize) -> Result<(), ApiError> {
    // One line of text above a header is a title, however much it looks like a name.
    let fewest = if rows[at].filled().count() > 1 { 1 } else { 2 };
    let above = listed_above(rows, at);
    let Some(first) = above.first().filter(|_| above.len() >= fewest) else { return Ok(()) };
    let (cell, header) = (quoted(first.filled().next().map_or("", |(_, cell)| cell)), rows[at].number);
    let advice = "move the header to the top, or leave an empty row under a title";
    fault(
        first.number,
        format!("{cell} seems to be in the list, but stands above the header in row {header}; {advice}"),
    )
}

/// A single word such as "Student" or "Schuler" may be a heading, and also somebody's role or name.
fn is_a_member(rows: &[Row], at: usize) -> bool {
    let (row, top) = (&rows[at], &rows[..rows.len().min(TOP_ROWS)]);
    let [(place, word)] = Vec::from_iter(row.filled().filter(|(_, cell)| headings::is_known(cell)))[..] else {
        return false;
    };
    let has_a_rating = row
        .filled()
        .any(|(place, cell)| is_rating(cell) && mostly(top[..at].iter().chain(&top[at + 1..]), place, is_rating));
    let is_a_value = top.iter().any(|other| other.cell(place) == word && !other.filled().eq(row.filled()));
    !headings::says_name(word) && (has_a_rating || is_a_value || !listed_above(rows, at).is_empty())
}

/// The rows right above this one that have a name, and the same kinds of cells as a row below it.
fn listed_above(rows: &[Row], at: usize) -> &[Row] {
    let kinds = |row: &Row| Vec::from_iter(row.filled().map(|(place, it)| (place, cells::number(it).is_some())));
    let is_listed = |row: &Row| {
        let texts = || row.filled().map(|(_, cell)| cell);
        (texts().count() > 1 || rows[at].filled().count() == 1)
            && texts().any(notes::may_be_a_name)
            && !texts().any(headings::is_title)
            && rows[at + 1..].iter().take(MAX_TITLE_ROWS).any(|below| kinds(below) == kinds(row))
    };
    let is_last = at + 1 == rows.len() && rows[at].filled().count() == 1;
    let belongs = |&above: &usize| {
        let row = &rows[above];
        row.number + 1 == rows[above + 1].number && (is_listed(row) || is_last && kinds(row) == kinds(&rows[at]))
    };
    &rows[at - (0..at).rev().take_while(belongs).count()..at]
}

fn is_rating(cell: &str) -> bool {
    matches!(cells::rating(cell), Ok(Some(_)))
}

/// Whether this holds for most of a column's filled cells.
fn mostly<'a>(rows: impl IntoIterator<Item = &'a Row>, place: usize, holds: impl Fn(&str) -> bool) -> bool {
    let filled = Vec::from_iter(rows.into_iter().map(|row| row.cell(place)).filter(|cell| !cell.is_empty()));
    2 * filled.iter().filter(|cell| holds(cell)).count() > filled.len()
}
