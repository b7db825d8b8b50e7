use super::*;
use crate::{Colour, Forbidden, Points, System, chart::swiss};

const FILE: &str = "\
012 Autumn Open
142 9
001    1      Player 1                          2000                             1.5    1     3 w 1     2 b =
001    2      Player 2                          1900                             1.5    2     4 b +     1 w =
001    3      Player 3                          1800                             1.0    3     1 b 0  0000 - U
001    4      Player 4                          1700                             0.5    5     2 w -  0000 - H
001    5      Player 5                          1600                             1.0    4  0000 - U  0000 - Z
";

fn expected() -> Event {
    swiss(5, &["1>3 2+4 5U", "2=1 3U 4H 5Z"])
}

#[track_caller]
fn event(text: &str) -> Event {
    read(text).unwrap().event
}

#[track_caller]
fn with(records: &str) -> Event {
    event(&format!("{records}\n{FILE}"))
}

#[track_caller]
fn refusal(text: &str) -> String {
    read(text).unwrap_err().to_string()
}

#[test]
fn any_line_ending_a_byte_order_mark_and_unknown_records_read_like_a_clean_file() {
    for ending in ["\n", "\r", "\r\n", "  \n\n", "\n### é\nXXQ 1\n022\n"] {
        assert_eq!(event(&FILE.replace('\n', ending)), expected(), "{ending:?}");
    }
    assert_eq!(event(&FILE.replace("012 Autumn Open\n", "\u{FEFF}")), expected());
}

#[test]
fn cells_are_read_as_other_programs_write_them() {
    let spellings = [
        ("3 w 1", "3 W w"),
        ("   3 w 1", "0003 w 1"),
        ("0000 - U", "       U"),
        ("0000 - H", "0000 - ="),
        ("0000 - Z", "       -"),
        ("4 b +", "4 - +"),
        ("1.5    1", "1,5     "),
        ("1.5    1", "        "),
    ];
    for (usual, other) in spellings {
        assert_eq!(event(&FILE.replace(usual, other)), expected(), "{other:?}");
    }
}

#[test]
fn a_name_that_is_padded_by_its_bytes_or_overflows_moves_no_column() {
    let long = "Player with a name of more than 33 letters";
    for (name, padding) in [("Игрок", 28), ("Игрок", 23), ("Joue\u{301}r", 27), (long, 0)] {
        let mut expected = expected();
        expected.players.get_mut(&1).unwrap().name = name.into();
        assert_eq!(event(&FILE.replace(&format!("{:33}", "Player 1"), &format!("{name}{:padding$}", ""))), expected);
    }
}

#[test]
fn both_editions_say_the_same_in_their_own_records() {
    let old = with("XXC black1\nXXZ 2 3\nXXA    1  1.0  1.0  0.5\nXXA    2  1.0  1.0  0.5\nXXP 1 4 5\nXXS WW=1 D=0.5");
    let new = with(
        "152 B\n240 Z   3    2    3\n250       1.0   1   2    1    2\n250       0.5   3        1    2\n\
         260   1  99    1    4    5\n162  W 1.0    D 0.5    L 0.0",
    );
    assert_eq!(old, new);
    assert_eq!(new.first_colour, Colour::Black);
    assert_eq!(new.forbidden, [Forbidden { rounds: 1..=99, players: vec![1, 4, 5] }]);
    assert_eq!(new.players[&2].acceleration, [(1, Points::ONE), (2, Points::ONE), (3, Points::HALF)].into());
    assert_eq!(event(&FILE.replace("142 9", "XXR 9")), expected());
}

#[test]
fn a_coming_bye_may_be_in_its_cell_or_in_a_record_and_in_the_score_or_not() {
    let in_cell = FILE.replace("2 b =", "2 b =  0000 - H");
    assert_eq!(event(&in_cell), with("240 H   3    1"));
    assert_eq!(event(&in_cell.replace("1.5    1", "2.0    1")), with("240 H   3    1"));
    assert_eq!(event(&in_cell).rounds_paired(), 2);
}

#[test]
fn without_a_first_colour_round_1_shows_it() {
    assert_eq!(event(&FILE.replace("3 w 1", "3 b 1").replace("1 b 0", "1 w 0")).first_colour, Colour::Black);
}

#[test]
fn baku_acceleration_needs_only_its_name() {
    let listed = with("250       1.0   1   3    1    4\n250       0.5   4   5    1    4");
    assert_eq!(with("192 FIDE_DUTCH_2026_BAKU"), listed);
}

#[test]
fn tie_breaks_are_the_files_own_or_those_of_its_system() {
    let tie_breaks = |record| read(&format!("{FILE}{record}")).unwrap().tie_breaks;
    assert_eq!(tie_breaks("212 PTS,DE,ARO"), TieBreak::list("DE,ARO"));
    assert_eq!(tie_breaks("092 Individual: Round-Robin").unwrap(), TieBreak::usual(System::RoundRobin));
    assert!(tie_breaks("202 KS").is_err());
}

#[test]
fn results_that_contradict_each_other_are_refused_with_their_lines() {
    let cases = [
        ("1 b 0", "1 b 1", "line 3: in round 1, players 1 and 3 (line 5) have more than one point between them"),
        ("1 b 0", "1 w 0", "line 3: in round 1, players 1 and 3 (line 5) have the same colour"),
        ("1 b 0", "1 b -", "line 3: in round 1, players 1 and 3 (line 5) disagree on whether their game was a forfeit"),
        ("1 b 0", "2 b 0", "line 3: in round 1, players 1 and 3 (line 5) disagree on whether they met"),
        ("3 w 1", "9 w 1", "line 3: in round 1, player 1 meets 9, who is not in the file"),
        ("3 w 1", "1 w 1", "line 3: in round 1, player 1 is their own opponent"),
        ("1.0    4", "2.0    4", "line 7: player 5 has a score of 2, but results that make 1"),
        ("001    5", "001    4", "line 7: the start number 4 is also on line 6"),
        ("012 Autumn Open", "240 H   1    2", "line 1: player 2 has another result in round 1"),
    ];
    for (right, wrong, message) in cases {
        assert_eq!(refusal(&FILE.replace(right, wrong).replace('\n', "\r\n")), message);
    }
}

#[test]
fn what_cannot_be_read_or_honoured_is_refused_and_never_guessed() {
    let cases = [
        ("3 w 1", "3 w 7", "line 3: round 1, \"3 w 7\", has a result other than"),
        ("3 w 1", " 3 w 1", "line 3: round 1, \"3 w\", is not in its columns"),
        (" 2000 ", "  2000", "line 3: \"2000\" does not keep to the columns 49 to 52"),
        ("142 9", "142 100", "line 2: \"100\" is no round from 1 to 99"),
        ("142 9", "XXP 1 6", "line 2: player 6 is not in the file"),
        ("142 9", "162  W 3.0    D 1.0", "line 2: the scoring \"W 3.0\" is not supported"),
        ("142 9", "BBW  3.0", "line 2: the scoring \"BBW 3.0\" is not supported"),
        ("001 ", "", "no line starts with 001"),
    ];
    for (right, wrong, message) in cases {
        let refusal = refusal(&FILE.replace(right, wrong));
        assert!(refusal.starts_with(message), "{refusal}");
    }
}

#[test]
fn players_and_rounds_have_limits() {
    let players = String::from_iter((1..=MAX_PLAYERS + 1).map(|start| format!("001 {start:4}\n")));
    assert_eq!(refusal(&players), "line 2001: an event has at most 2000 players");
    let rounds = format!("{:89}{}", "001    1", "  0000 - Z".repeat(100));
    assert_eq!(refusal(&rounds), "line 1: an event has at most 99 rounds");
}

#[test]
fn acceleration_is_limited_by_what_it_covers_so_the_most_of_it_reads_back() {
    let players = String::from_iter((1..=MAX_PLAYERS).map(|start| format!("001 {start:4}\n")));
    let everyone = "250       1.0   1  99    1 2000\n";
    assert!(refusal(&format!("{players}{everyone}{everyone}")).starts_with("line 2002: the records 250 overlap"));
    let accelerated = event(&format!("{players}250       1.0   1   6    1 2000"));
    assert_eq!(event(&write("Open", &accelerated, &[])), accelerated);
}

#[test]
fn nothing_is_read_that_its_columns_could_not_hold_again() {
    assert!(refusal("001    1\nXXA    1  255").starts_with("line 2: \"255\" is no number of whole or half points"));
    assert_eq!(event(&FILE.replace("2000", "  +0")).players[&1].rating, None);
    let longest = event(&format!("{:1069}  0000 - U\nXXZ 1", "001    1"));
    assert_eq!(Vec::from_iter(longest.players[&1].outcomes.keys()), [&99]);
}

#[test]
fn a_game_without_a_result_scores_nothing_and_is_named() {
    let line = |start, cell| format!("001 {start:4}{:72} 0.0       {cell}\n", "");
    let report = read(&(line(1, "   2 w") + &line(2, "   1 b"))).unwrap();
    assert_eq!(report.event.players[&1].points_after(1), Points::ZERO);
    assert_eq!(report.unfinished.unwrap().to_string(), "line 1: the game in round 1 has no result yet");
}
