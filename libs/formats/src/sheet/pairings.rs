//! What the rows of a pairing list mean.

use flagfall_api::{ApiError, MemberColumn};
use flagfall_model::Name;

use super::{
    cells::{self, Seen},
    headings::{self, is_among, key},
    rows::Row,
    table::{List, Table},
};
use crate::text::Encoding;

pub const MAX_PAIRS: usize = 1_000;

/// What stands opposite a player who gets the point without a game.
const BYE: &str = "bye fullpointbye fullbye spielfrei freilos exempt descansa descanso libre riposo folga vrij \
    oneven frirond pauza свободен";
/// And opposite one who sits the round out.
const NOT_PAIRED: &str = "notpaired unpaired absent withdrawn halfpointbye halfbye 12bye 12pointbye zeropointbye \
    zerobye requestedbye nichtausgelost nichtgepaart nonapparie noemparejado sinemparejar nonabbinato \
    naoemparceirado naoemparelhado nietingedeeld nietgepaard безпары";

#[derive(Debug, PartialEq, Eq)]
pub enum ListedPair {
    Game {
        white: Name,
        black: Name,
    },
    Bye(Name),
    /// No game, and no point.
    NotPaired(Name),
}

/// Whether one player may sit at several boards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pairings {
    OneGameEach,
    Simultaneous,
}

impl ListedPair {
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Game { white, black } => vec![white, black],
            Self::Bye(name) | Self::NotPaired(name) => vec![name],
        }
    }
}

enum Side {
    Player(Name),
    Bye,
    NotPaired,
}

pub fn pairings(bytes: &[u8], encoding: Encoding, pairings: Pairings) -> Result<List<ListedPair>, ApiError> {
    let mut table = Table::read(bytes, encoding, fit)?;
    let places = places(&table)?;
    table.trim(&places, MAX_PAIRS)?;
    let mut seen = Seen::default();
    let rows = table.items(|row| {
        let sides = (side(row.cell(places[0]))?, side(row.cell(places[1]))?);
        if pairings == Pairings::Simultaneous {
            seen = Seen::default();
        }
        let pair = match sides {
            (Side::Player(white), Side::Player(black)) => ListedPair::Game { white, black },
            (Side::Player(name), Side::Bye) | (Side::Bye, Side::Player(name)) => ListedPair::Bye(name),
            (Side::Player(name), _) | (_, Side::Player(name)) => ListedPair::NotPaired(name),
            _ => return Err("neither side is a player".into()),
        };
        pair.names().into_iter().try_for_each(|name| seen.note(name, row.number))?;
        Ok(pair)
    })?;
    Ok(List { rows, ignored_columns: table.ignored_columns(&places) })
}

fn side(cell: &str) -> Result<Side, String> {
    match key(cell) {
        _ if cell.is_empty() => Err(r#"a player is missing; write "bye" opposite one who has no game"#.into()),
        key if is_among(BYE, &key) => Ok(Side::Bye),
        key if is_among(NOT_PAIRED, &key) => Ok(Side::NotPaired),
        _ => cells::name(cell).map(Side::Player),
    }
}

/// The columns that are headed with a colour.
fn headed(row: &Row, side: usize) -> impl Iterator<Item = usize> {
    row.filled().filter(move |(_, heading)| headings::side(heading) == Some(side)).map(|(place, _)| place)
}

/// Pairing programs may head both sides "Name", with White on the left.
fn both_named(row: &Row) -> Option<[usize; 2]> {
    let names = row.filled().filter(|(_, heading)| headings::member_column(heading) == MemberColumn::Name);
    match Vec::from_iter(names)[..] {
        [(white, one), (black, other)] if key(one) == key(other) => Some([white, black]),
        _ => None,
    }
}

fn fit(row: &Row) -> Option<usize> {
    let weight = |side| headed(row, side).map(|place| headings::weight(row.cell(place))).max();
    weight(0).zip(weight(1)).map(|(white, black)| white + black).or(both_named(row).map(|_| 1))
}

/// The columns of White's and Black's names.
fn places(table: &Table) -> Result<[usize; 2], ApiError> {
    let header = table.require_header(r#"the columns "White" and "Black""#)?;
    let is_standard = |place: &usize| headings::is_standard(header.cell(*place));
    for side in [0, 1] {
        if let [one, other, ..] = Vec::from_iter(headed(header, side).filter(is_standard))[..] {
            return table.refuse_both([one, other], "mean the same; rename or delete one");
        }
    }
    let [white, black] = [0, 1].map(|side| headed(header, side).min_by_key(|place| !is_standard(place)));
    // Beside two columns of names, the colours may head the players' numbers.
    let has_names = |place| table.column(place).any(|cell| cell.contains(char::is_alphabetic));
    Ok(match (white.zip(black), both_named(header)) {
        (Some((white, black)), names) if names.is_none() || has_names(white) => [white, black],
        (Some((white, black)), Some([left, right])) if black < white => [right, left],
        (_, names) => names.expect("a header has both colours or two names"),
    })
}
