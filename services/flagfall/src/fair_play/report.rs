//! One line for each player, the most suspect first.

use std::collections::BTreeMap;

use flagfall_fair_play::Tally;
use serde::Serialize;

use super::Record;
use crate::output;

/// The normal curve says nothing reliable about smaller chances.
const LEAST_CHANCE: f64 = 1e-6;

#[derive(Serialize)]
struct Row<'a> {
    name: &'a str,
    games: u32,
    moves: u32,
    score: f64,
    flagged: bool,
    enough_games: bool,
    chance: Option<f64>,
    play_score: f64,
    timing_score: Option<f64>,
    agreement: Option<f64>,
    expected_agreement: Option<f64>,
    loss: Option<f64>,
    expected_loss: Option<f64>,
    unrated_games: u32,
}

pub fn json(records: &BTreeMap<&str, Record>) -> String {
    rows(records).iter().map(|row| serde_json::to_string(row).expect("a row is plain data") + "\n").collect()
}

pub fn table(records: &BTreeMap<&str, Record>) -> String {
    let against = |seen: Option<f64>, expected: Option<f64>, digits: usize| {
        let percent = |(seen, expected)| format!("{:.digits$}% ({:.digits$}%)", 100.0 * seen, 100.0 * expected);
        seen.zip(expected).map(percent).unwrap_or_default()
    };
    let cells = |row: Row| {
        let finding = match row.chance {
            None => "not enough games".into(),
            Some(chance) if row.flagged => format!("FLAGGED: 1 in {:.0}", 1.0 / chance),
            Some(chance) => format!("1 in {:.0}", 1.0 / chance),
        };
        [
            row.name.into(),
            row.games.to_string(),
            row.moves.to_string(),
            against(row.agreement, row.expected_agreement, 0),
            against(row.loss, row.expected_loss, 1),
            row.timing_score.map(|score| format!("{score:+.1}")).unwrap_or_default(),
            format!("{:+.2}", row.score),
            finding,
        ]
    };
    let header =
        ["Name", "Games", "Moves", "Agreement (expected)", "Loss (expected)", "Timing", "Score", "In honest play"];
    output::aligned(header, rows(records).into_iter().map(cells))
}

fn rows<'a>(records: &BTreeMap<&'a str, Record>) -> Vec<Row<'a>> {
    let rounded = |number: f64| (number * 1e4).round() / 1e4;
    let mut rows = Vec::from_iter(records.iter().map(|(name, Record { evidence, unrated_games })| {
        let assessment = evidence.assess();
        let for_each_move = |Tally { seen, expected }| {
            [seen, expected].map(|sum| (evidence.moves > 0).then(|| rounded(sum / f64::from(evidence.moves))))
        };
        let ([agreement, expected_agreement], [loss, expected_loss]) =
            (for_each_move(evidence.agreement), for_each_move(evidence.loss));
        Row {
            name,
            games: evidence.games,
            moves: evidence.moves,
            score: rounded(assessment.score),
            flagged: assessment.is_flagged,
            enough_games: assessment.chance.is_some(),
            chance: assessment.chance.map(|chance| chance.max(LEAST_CHANCE)),
            play_score: rounded(assessment.play),
            timing_score: assessment.timing.map(rounded),
            agreement,
            expected_agreement,
            loss,
            expected_loss,
            unrated_games: *unrated_games,
        }
    }));
    rows.sort_by(|one, other| other.enough_games.cmp(&one.enough_games).then(other.score.total_cmp(&one.score)));
    rows
}
