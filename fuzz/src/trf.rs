//! TRF: a file is refused with its line, or it can be ranked, paired, written again, imported and played on.

use std::collections::BTreeSet;

use flagfall_director::{BoardResult, Sheet, Sight};
use flagfall_game::{Moment, PlayerId, TournamentId};
use flagfall_tournament::{
    Event, Outcome, Player, System, dutch,
    standings::{self, TieBreak},
    trf::{self, Refusal},
};

use crate::campaign::{Campaign, assert_names_a_line};

const SWISS: &str = "\
012 Autumn Open
142 9
212 PTS,DE,BH/C1,SB,ARO,TPR
001    1      Roy, Ann                          2000                             1.5    1     3 w 1     2 b =
001    2      Игрок                             1900                             1.5    2     4 b +     1 w =
001    3      Lee, Ben                          1800                             1.0    3     1 b 0  0000 - U
001    4      Cy                                1700                                          2 w -  0000 - H
001    7      Dee                               1600                             1.0    4  0000 - U  0000 - Z
240 H   4    1
250       1.0   1   3    1    2
260   1   9    1    4
";
const FIRST_ROUND: &str = "\
XXR 5
XXC black1
192 FIDE_DUTCH_2026_BAKU
001    1      Ann
001    2      Ben
001    3      Cy
001    4      Dee
001    5      Eve
001    6      Fay
001    7      Gus
XXZ 3
XXA    1  1.0  0.5  0.5
XXP 1 4 5
XXS WW=1 D=0.5
";
const ROUND_ROBIN: &str = "\
092 Individual: Round-Robin
142 3
001    1      Ann                               2000                                          4 w 1
001    2      Ben                               1900                                          3 w =
001    3      Cy                                1800                                          2 b =
001    4      Dee                               1700                                          1 b 0
";
const TOKENS: &str = "001 |142 |152 B|162  W 1.0|240 F   3    2|250 |260 |XXZ 1|XXZ 2 4|XXA |XXP 1 2 3|XXC rank|ROBIN|\
    _BAKU|DE|WON|BPG|  0000 - U|  0000 - F|  0000 - H|  0000 - Z|     2 w 1|     1 b 0|w|b|+|-|=|1|0|\
    U|H| 1.5 |99.5|    ";
const NOW: Moment = Moment(1);

/// Two players, of whom one has had a bye in the last round that a file can have.
fn longest() -> String {
    format!("001    1      Ann\n{:1069}  0000 - U\n", "001    2      Ben")
}

/// A file is written with short names, a cell for each round so far, and no rule that names a single player.
fn as_written(event: &Event) -> Event {
    let (mut event, paired) = (event.clone(), event.rounds_paired());
    for player in event.players.values_mut() {
        player.name = String::from_iter(player.name.chars().take(33)).trim().into();
        player.outcomes.extend(Vec::from_iter((1..).zip(player.card(paired))));
    }
    event.forbidden.retain(|forbidden| forbidden.players.len() > 1);
    event
}

fn assert_is_legal(event: &Event, round: &dutch::Round) {
    let next = event.rounds_paired() + 1;
    let mut seated = Vec::from_iter(round.boards.iter().flat_map(|&(white, black)| [white, black]).chain(round.bye));
    seated.sort_unstable();
    let present = event.players.iter().filter(|(_, player)| !player.outcomes.contains_key(&next));
    assert_eq!(seated, Vec::from_iter(present.map(|(&start, _)| start)));
    for (white, black) in &round.boards {
        let has_met = |outcome: &Outcome| outcome.is_played() && outcome.opponent() == Some(*black);
        assert!(!event.players[white].outcomes.values().any(has_met));
        let mut rules = event.forbidden.iter().filter(|it| it.rounds.contains(&next));
        assert!(!rules.any(|it| it.players.contains(white) && it.players.contains(black)));
    }
}

fn assert_imports_or_is_refused(text: &str, event: &Event) {
    let Ok((head, contents)) = Sheet::import(text, TournamentId::from_entropy(0), PlayerId::from_entropy(0), NOW)
    else {
        return;
    };
    let mut sheet = Sheet::new(head);
    sheet.apply(contents);
    let exported = |sheet: &Sheet| trf::read(&sheet.trf(Sight::Arbiter).unwrap()).unwrap().event;
    // A round robin's free round scores nothing, whatever the file gave for it.
    if event.system == System::Swiss {
        let points = |player: &Player| player.points_after(event.rounds_paired());
        assert!(exported(&sheet).players.values().map(points).eq(event.players.values().map(points)));
    }
    let Ok(pairing) = sheet.pair() else { return };
    sheet.apply(sheet.start(&pairing, NOW).unwrap());
    for (round, number) in Vec::from_iter(sheet.undecided().map(|board| (board.round, board.number))) {
        sheet.apply(sheet.enter_result(round, number, BoardResult::Draw, NOW).unwrap());
    }
    assert_eq!(sheet.standings(Sight::Arbiter).rows.len(), exported(&sheet).players.len());
}

fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let report = match trf::read(&text) {
        Ok(report) => report,
        Err(Refusal::NoPlayers) => return false,
        Err(refusal) => {
            assert_names_a_line(&refusal.to_string(), "line ", input);
            return false;
        }
    };
    let event = &report.event;
    let tie_breaks = report.tie_breaks.unwrap_or(TieBreak::usual(event.system).into());
    let ranked = BTreeSet::from_iter(standings::rank(event, &tie_breaks).iter().map(|row| row.start));
    assert!(ranked.iter().eq(event.players.keys()));
    dutch::pair(event).iter().for_each(|round| assert_is_legal(event, round));

    let again = trf::read(&trf::write("Again", event, &tie_breaks)).unwrap();
    assert_eq!((again.event, again.tie_breaks), (as_written(event), Ok(tie_breaks)));
    assert_imports_or_is_refused(&text, event);
    true
}

#[test]
fn a_file_names_its_bad_line_or_can_be_ranked_paired_written_and_imported() {
    let seeds = [SWISS, FIRST_ROUND, ROUND_ROBIN, &longest()].map(Vec::from).into();
    Campaign { seeds, tokens: TOKENS.as_bytes(), cases: 400, check }.run();
}
