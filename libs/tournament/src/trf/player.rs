//! Record 001: a player, and a cell of ten columns for each round.

use super::fields::{self, Columns, is_blank_or_zero, quoted};
use crate::{Colour, MAX_ROUNDS, Outcome, Player, Points, Start};

const NAME_COLUMN: usize = 15;
const AFTER_NAME_COLUMN: usize = 48;
const DECIMAL_POINT_COLUMN: usize = 83;
const FIRST_CELL_COLUMN: usize = 90;
const CELL_WIDTH: usize = 10;
/// No name that a program pads wrongly moves the later columns further than this.
const MAX_SHIFT: usize = 30;

pub struct Listed {
    pub line: usize,
    pub player: Player,
    pub stated_points: Option<Points>,
    /// In round 1, even if that was forfeited.
    pub first_colour: Option<Colour>,
    /// A round in which they have an opponent and no result. It reads as a loss by forfeit.
    pub unfinished: Option<usize>,
}

pub fn read(line: usize, record: &str) -> Result<(Start, Listed), String> {
    let mut columns = Columns::of(record);
    let start = fields::start(&columns.field(5, 8)?)?;
    let name = take_name(&mut columns);
    let rating = match columns.field(49, 52)? {
        rating if rating.is_empty() => None,
        rating => Some(rating.parse().map_err(|_| format!("{} is no rating", quoted(&rating)))?).filter(|&it| it > 0),
    };
    let points = columns.field(81, 84)?;
    let stated_points = (!points.is_empty()).then(|| fields::points(&points)).transpose()?;

    let (mut player, mut first_colour) = (Player { name, rating, ..Player::default() }, None);
    let mut unfinished = None;
    let cells = columns.0.get(FIRST_CELL_COLUMN - 1..).unwrap_or_default().chunks(CELL_WIDTH);
    for (round, cell) in (1..).zip(cells).filter(|(_, cell)| !cell.iter().all(|c| c.is_whitespace())) {
        if round > MAX_ROUNDS {
            return Err(format!("an event has at most {MAX_ROUNDS} rounds"));
        }
        let (outcome, colour) = read_cell(&Columns(cell.into()))
            .map_err(|cause| format!("round {round}, {}, {cause}", quoted(String::from_iter(cell).trim())))?;
        if outcome.opponent().is_some() && cell.get(CELL_WIDTH - 1).is_none_or(|result| result.is_whitespace()) {
            unfinished = unfinished.or(Some(round));
        }
        player.outcomes.insert(round, outcome);
        first_colour = if round == 1 { colour } else { first_colour };
    }
    Ok((start, Listed { line, player, stated_points, first_colour, unfinished }))
}

/// Also brings the later columns back into place. Programs pad a name by its bytes, its characters or its width, and
/// some let a long one overflow, so the decimal point of the score shows where it really ends.
fn take_name(columns: &mut Columns) -> String {
    let is_decimal_point = |&column: &usize| {
        let at = |column: usize| columns.0.get(column - 1).copied().unwrap_or(' ');
        matches!(
            std::array::from_fn(|index| at(column - 3 + index)),
            [' ', _, '0'..='9', '.' | ',', '0' | '5', ' '] | [_, ' ', '0'..='9', '.' | ',', '0' | '5', ' ']
        )
    };
    let mut nearest_first =
        (0..=MAX_SHIFT).flat_map(|shift| [DECIMAL_POINT_COLUMN - shift, DECIMAL_POINT_COLUMN + shift]);
    let point = nearest_first.find(is_decimal_point).unwrap_or(DECIMAL_POINT_COLUMN);
    let last = point + AFTER_NAME_COLUMN - DECIMAL_POINT_COLUMN - 1;
    let name = columns.get(NAME_COLUMN, last);
    if point != DECIMAL_POINT_COLUMN {
        columns.0.splice(..last, [' '; AFTER_NAME_COLUMN - 1]);
    }
    name
}

fn read_cell(cell: &Columns) -> Result<(Outcome, Option<Colour>), String> {
    if [(1, 2), (7, 7), (9, 9)].iter().any(|&(first, last)| !cell.get(first, last).is_empty()) {
        return Err("is not in its columns".into());
    }
    let opponent = match cell.get(3, 6) {
        opponent if is_blank_or_zero(&opponent) => None,
        opponent => Some(fields::start(&opponent).map_err(|_| "has no start number for the opponent")?),
    };
    let colour = match &*cell.get(8, 8) {
        "w" | "W" => Some(Colour::White),
        "b" | "B" => Some(Colour::Black),
        "-" | "" => None,
        _ => return Err("has a colour other than w, b and -".into()),
    };
    let result = cell.get(10, 10).to_uppercase();
    let points = match &*result {
        "1" | "W" | "+" | "F" | "U" => Points::ONE,
        "=" | "½" | "D" | "H" => Points::HALF,
        "0" | "L" | "-" | "Z" | "" => Points::ZERO,
        _ => return Err("has a result other than 1 = 0, W D L, + -, and U F H Z".into()),
    };
    let outcome = match (opponent, &*result) {
        (None, "U") => Outcome::Bye,
        // Before there were letters for byes, programs wrote them as results without an opponent.
        (None, _) => Outcome::Absent(points),
        (Some(_), "U" | "F" | "H" | "Z") => return Err("is a bye, but has an opponent".into()),
        (Some(opponent), "+" | "-" | "") => Outcome::Forfeit { opponent, won: points == Points::ONE },
        (Some(opponent), _) => Outcome::Played { opponent, colour: colour.ok_or("has no colour")?, points },
    };
    Ok((outcome, colour.filter(|_| opponent.is_some())))
}
