//! Which column of a member list holds what: by its heading, by its cells, or as a person says.

use flagfall_api::{
    ApiError,
    MemberColumn::{self, FirstName, Group, Ignore, LastName, Name, Password, Rating},
};

use super::{
    cells,
    faults::{fault, quoted, refusal},
    headings::{self, member_column},
    rows::Row,
    table::Table,
};

/// What a list can have only one column of.
const SINGLE: [MemberColumn; 4] = [Name, FirstName, LastName, Password];
const BIRTH_YEARS: std::ops::RangeInclusive<i32> = 1_920..=2_040;

/// How a member list's columns get their meanings.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Columns {
    /// A column of groups is ignored, and named.
    ByHeading,
    /// By heading, groups included.
    WithGroups,
    /// One for each column of the list's preview.
    Assigned(Vec<MemberColumn>),
}

/// The meaning of each column.
pub(super) struct Meanings(pub Vec<MemberColumn>);

impl Meanings {
    pub fn new(table: &Table, columns: &Columns) -> Result<Self, ApiError> {
        if let Columns::Assigned(assigned) = columns {
            return Self::assigned(table, assigned);
        }
        let header = table.require_header(r#"a column "Name", or "First name" and "Last name""#)?;
        for meaning in SINGLE.into_iter().chain([Rating]) {
            let standard = header.filled().filter(|(_, it)| headings::is_standard(it) && member_column(it) == meaning);
            if let [(one, _), (other, _), ..] = Vec::from_iter(standard)[..] {
                return table.refuse_both([one, other], "mean the same; rename or delete one");
            }
        }
        let mut meanings = Self::headed(table);
        if let Some(place) = meanings.likely_ratings(table) {
            let advice = r#"head it "Rating" if it does, and delete it if not"#;
            return fault(header.number, format!("{} may hold ratings; {advice}", quoted(&table.label(place))));
        }
        if *columns == Columns::ByHeading {
            meanings.replace(Group, Ignore);
        }
        Ok(meanings)
    }

    /// For a person to check, so it may guess.
    pub fn proposed(table: &Table) -> Self {
        let mut meanings = Self::headed(table);
        if let Some(place) = meanings.likely_ratings(table) {
            meanings.0[place] = Rating;
        }
        if !has_names(&meanings.0) {
            // Titles and federations are in capitals, and classes have digits.
            let is_name = |cell: &&str| cell.contains(|c: char| c.is_alphabetic() && !c.is_uppercase());
            let count = |place| table.column(place).filter(is_name).filter(|it| !it.contains(char::is_numeric)).count();
            let unknown = || meanings.places(Ignore).filter(|&place| table.column(place).next().is_some());
            let found = unknown().find(|&place| 2 * count(place) > table.rows.len()).or(unknown().next());
            if let Some(place) = found {
                meanings.0[place] = Name;
            }
        }
        meanings
    }

    fn assigned(table: &Table, assigned: &[MemberColumn]) -> Result<Self, ApiError> {
        let (mut meanings, width) = (Self(assigned.to_vec()), table.width());
        if assigned.len() != width {
            return Err(refusal(format!("The list has {width} columns, and {} were assigned", assigned.len())));
        } else if !has_names(assigned) {
            return Err(refusal("Choose the column that holds the names"));
        }
        for meaning in SINGLE {
            if let [one, other, ..] = Vec::from_iter(meanings.places(meaning))[..] {
                return table.refuse_both([one, other], "are assigned the same meaning; change one");
            }
        }
        meanings.settle_names(table, |_| true);
        Ok(meanings)
    }

    fn headed(table: &Table) -> Self {
        let meaning = |place| match (table.heading(place), member_column(table.heading(place))) {
            (heading, Ignore) if headings::mentions_rating(heading) && ratings_in(table, place).is_some() => Rating,
            (_, meaning) => meaning,
        };
        let mut meanings = Self((0..table.width()).map(meaning).collect());
        for meaning in SINGLE {
            if let Some(best) = meanings.places(meaning).min_by_key(|&it| !headings::is_standard(table.heading(it))) {
                meanings.replace(meaning, Ignore);
                meanings.0[best] = meaning;
            }
        }
        meanings.settle_names(table, headings::is_bare_name);
        meanings
    }

    /// Beside a first name, "Name" holds the last name, and the other way round; unless it has that part already.
    fn settle_names(&mut self, table: &Table, may_be_a_part: fn(&str) -> bool) {
        let (whole, part, other) = match [Name, FirstName, LastName].map(|meaning| self.places(meaning).next()) {
            [Some(whole), Some(first), None] => (whole, first, LastName),
            [Some(whole), None, Some(last)] => (whole, last, FirstName),
            _ => return,
        };
        let spaced = |cell: &str| format!(" {} ", cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " "));
        let both = table.rows.iter().filter(|row| !row.cell(whole).is_empty() && !row.cell(part).is_empty());
        let repeats = Vec::from_iter(both.map(|row| spaced(row.cell(whole)).contains(&spaced(row.cell(part)))));
        if may_be_a_part(table.heading(whole)) && 2 * repeats.iter().filter(|&&it| it).count() <= repeats.len() {
            self.0[whole] = other;
        } else {
            self.0[part] = Ignore;
        }
    }

    /// In a list without ratings, a column of numbers that nothing but ratings explains.
    fn likely_ratings(&self, table: &Table) -> Option<usize> {
        let is_unexplained = |ratings: Vec<i32>| {
            let counts_up = ratings.len() > 1 && ratings.is_sorted_by(|one, next| one + 1 == *next);
            !counts_up && !ratings.iter().all(|year| BIRTH_YEARS.contains(year))
        };
        let found = self.places(Ignore).find(|&place| ratings_in(table, place).is_some_and(is_unexplained));
        found.filter(|_| !self.0.contains(&Rating))
    }

    fn replace(&mut self, meaning: MemberColumn, with: MemberColumn) {
        self.0.iter_mut().filter(|it| **it == meaning).for_each(|it| *it = with);
    }

    pub fn places(&self, meaning: MemberColumn) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&place| self.0[place] == meaning)
    }

    /// The places of all the columns that are not ignored.
    pub fn read(&self) -> Vec<usize> {
        (0..self.0.len()).filter(|&place| self.0[place] != Ignore).collect()
    }
}

fn has_names(meanings: &[MemberColumn]) -> bool {
    [Name, FirstName, LastName].iter().any(|name| meanings.contains(name))
}

/// A column's ratings, if it has some, and mostly nothing else.
fn ratings_in(table: &Table, place: usize) -> Option<Vec<i32>> {
    let read = Vec::from_iter(table.column(place).map(cells::rating));
    let ratings = Vec::from_iter(read.iter().flatten().flatten().map(|rating| rating.0));
    let others = read.iter().filter(|cell| cell.is_err()).count();
    (ratings.len() > 4 * others && !headings::is_other_number(table.heading(place))).then_some(ratings)
}

/// A member list's header has a name, or both its parts.
pub(super) fn fit(row: &Row) -> Option<usize> {
    let known = Vec::from_iter(row.filled().map(|(_, it)| (member_column(it), it)).filter(|(it, _)| *it != Ignore));
    let has = |meaning| known.iter().any(|(it, _)| *it == meaning);
    (has(Name) || has(FirstName) && has(LastName)).then(|| known.iter().map(|(_, it)| headings::weight(it)).sum())
}
