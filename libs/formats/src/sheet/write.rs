//! Tables as CSV.

use std::collections::HashMap;

use flagfall_game::GameId;
use flagfall_model::{EventSummary, Reason, Status, VisibleGame};

use super::rows::FORMULA_STARTS;
use crate::pgn;

pub fn write<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    write_rows([header.map(String::from)].into_iter().chain(rows))
}

/// The rows are of one length. No cell is a formula. The byte order mark is what makes Excel read the file as UTF-8.
pub fn write_rows(rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>) -> String {
    let as_text = |cell: String| if cell.starts_with(FORMULA_STARTS) { format!("'{cell}") } else { cell };
    let mut writer = csv::Writer::from_writer(Vec::from("\u{FEFF}"));
    for row in rows {
        writer.write_record(row.into_iter().map(as_text)).expect("a vector takes any row");
    }
    String::from_utf8(writer.into_inner().expect("a vector takes any row")).expect("the cells are UTF-8")
}

/// An event's games, which come in the order of their rounds and boards. Each side's points have a column of their
/// own, because a spreadsheet takes `1-0` for a date.
pub fn results(visible_games: &[VisibleGame], corrections: &HashMap<GameId, Status>) -> String {
    let rows = pgn::boards(visible_games).map(|(visible, round, board)| {
        let setup = visible.game.setup();
        let outcome = visible.game.outcome();
        let corrected = corrections.get(&setup.id).copied().filter(|_| outcome.is_some());
        let end = outcome.map_or("unfinished", |outcome| Reason::from(outcome.reason).into());
        let [white_points, black_points] = match corrected.unwrap_or(outcome.into()) {
            Status::WhiteWon => ["1", "0"],
            Status::BlackWon => ["0", "1"],
            Status::Draw => ["0.5", "0.5"],
            Status::Active | Status::Aborted => ["", ""],
        };
        [
            round.to_string(),
            board.to_string(),
            setup.seats.white.name.clone(),
            setup.seats.black.name.clone(),
            white_points.into(),
            black_points.into(),
            if corrected.is_some() { "corrected" } else { end }.into(),
            setup.id.to_string(),
        ]
    });
    write(["Round", "Board", "White", "Black", "White points", "Black points", "End", "Game"], rows)
}

pub fn standings(event: &EventSummary) -> String {
    let rows = event.standings.iter().map(|row| {
        let [wins, draws, losses] = [row.results.wins, row.results.draws, row.results.losses].map(|it| it.to_string());
        [row.rank.to_string(), row.name.clone(), row.points.to_string(), wins, draws, losses]
    });
    write(["Rank", "Name", "Points", "Wins", "Draws", "Losses"], rows)
}
