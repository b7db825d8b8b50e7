use std::io::Cursor;

use proptest::{prelude::*, test_runner::RngSeed};
use shakmaty::{Chess, Color, Move, Position, san::San};

use super::*;
use crate::lines::Lines;

#[derive(Debug, PartialEq)]
struct Read {
    plies: Vec<Move>,
    outcome: Option<Outcome>,
}

fn written(bytes: impl Into<Vec<u8>>) -> Vec<WrittenGame> {
    let mut reader = Reader::new(Lines::new(Cursor::new(bytes.into())));
    std::iter::from_fn(|| reader.next_game().unwrap()).collect()
}

fn read(bytes: impl Into<Vec<u8>>) -> Vec<Result<Read, String>> {
    let read = |game: &WrittenGame| {
        let line = game.main_line().map_err(|error| format!("{error:#}"))?;
        Ok(Read { plies: line.playable().map(|(played, _)| played).collect(), outcome: game.outcome })
    };
    written(bytes).iter().map(read).collect()
}

fn only(text: &str) -> Read {
    let [game] = read(text).try_into().unwrap();
    game.unwrap()
}

#[test]
fn untidy_pgn_reads_like_clean_pgn() {
    let clean = only("1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0");
    for untidy in [
        "\u{feff}[Event \"a ] \"b\"\"]\r\n\r\n[Site “?”]\r\n1.e4 e5 2.Nf3 Nc6 3.Bc4 Bc5 4.0-0 1–0\r\n",
        "{ first }\n\n1. e4! {a\n\n(b} 1... e5?! $2 (1... c5 (1... e6 *) {)}) 2. Nf3$1\n\nNc6 3. Bc4 Bc5 = 4. O-O 1-0",
        "1.\u{a0}e4 ; Nf3\n% Nf3\n1… e5 2. ♘f3 ♞c6 3. Bc4 Bc5 4. O‑O +/- 1-0 { last }",
        "1 e2-e4 e7–e5 2 Ng1-f3 Nb8c6 3 f1c4 f8-c5 4 e1g1 1 - 0",
    ] {
        assert_eq!(only(untidy), clean, "{untidy}");
    }
    let utf16 = "\u{feff}1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(read(utf16.collect::<Vec<_>>()), [Ok(clean)]);
}

/// Each game's plies and final FEN.
fn inspected(text: &str) -> Vec<(usize, String)> {
    let lines = written(text).into_iter().map(|game| game.main_line().unwrap());
    lines.map(|line| (line.plies(), line.final_fen())).collect()
}

fn plies(text: &str) -> Vec<usize> {
    inspected(text).into_iter().map(|(plies, _)| plies).collect()
}

#[test]
fn games_that_are_only_tags_stay_apart() {
    let fens = ["7k/8/8/8/8/8/8/KQ6 w - - 0 1", "7k/8/8/8/8/8/8/KR6 b - - 0 1"];
    for (before, after) in [("", "\n"), ("[SetUp \"1\"]\n", "\n\n"), ("[White \"?\"]", "\n{ Mate in 9 }\n")] {
        let text = String::from_iter(fens.map(|fen| format!("{before}[FEN \"{fen}\"]{after}")));
        assert_eq!(inspected(&text), fens.map(|fen| (0, fen.to_owned())));
    }
    assert_eq!(plies("[White \"a\"]\n\n[White \"b\"]\n[Annotator \"c\"]\n[Annotator \"d\"]\n\n1. e4 *"), [0, 1]);
}

#[test]
fn a_result_is_one_word_however_it_is_written() {
    for (results, outcome) in [
        ("1/2 - 1/2|½ - ½|½ –½|1/2-\n1/2|0.5-0.5|½:½|1/2|½", Outcome::Drawn),
        ("1 - 0|1:0|1F-0F", Outcome::Won(Color::White)),
        ("0 – 1|0 : 1", Outcome::Won(Color::Black)),
    ] {
        for result in results.split('|') {
            let games = read(format!("1. e4 e5 {result}\n1 d4 d5 {result}"));
            assert_eq!(
                Vec::from_iter(games.into_iter().map(|game| game.unwrap().outcome)),
                [Some(outcome); 2],
                "{result}"
            );
        }
    }
}

#[test]
fn a_forfeit_is_no_move() {
    for result in ["0-0", "0 - 0", "0:0", "+/-", "-:+", "--+", "--"] {
        let game = |moves| format!("[Result \"{result}\"]\n\n{moves} {result} {{ absent }}\n\n");
        let text = ["", "1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0", "1. c4"].map(game).concat();
        assert_eq!(plies(&text), [0, 7, 1], "{result}");
    }
    assert_eq!(plies("[Event \"a\"] 0-0 [Event \"b\"] 1. e4 e5 2. Nf3 Nf6 3. Bc4 Bc5 4. 0-0 0-0"), [0, 8]);
}

#[test]
fn a_promotion_or_a_capture_may_lack_its_sign() {
    for written in ["bxa8N", "ba8=N", "b:a8/N", "bxa8(N)", "b7xa8N", "b7-a8N!", "b7a8n"] {
        let text = format!("[FEN \"r6k/1P6/8/8/8/8/8/1K6 w - - 0 1\"] 1. {written} *");
        assert_eq!(inspected(&text), [(1, "N6k/8/8/8/8/8/8/1K6 b - - 0 1".to_owned())], "{written}");
    }
}

#[test]
fn a_null_move_passes_the_turn_and_ends_what_is_played() {
    for null in ["--", "Z0", "0000", "2...--", "@@@@"] {
        let text = format!("1. e4 e5 2. d4 {null} 3. Nf3 1/2-1/2");
        let fen = "rnbqkbnr/pppp1ppp/8/4p3/3PP3/5N2/PPP2PPP/RNBQKB1R b KQkq - 2 3";
        assert_eq!(inspected(&text), [(5, fen.to_owned())], "{null}");
        assert_eq!(only(&text).plies, only("1. e4 e5 2. d4").plies);
    }
}

#[test]
fn a_name_is_the_same_in_latin_1_and_in_utf_8_and_loses_its_escapes() {
    let games = written(*b"[White \"M\xF6ller\"]\n*\n[White \"M\xC3\xB6ller\"]\n*\n[White \"a\\\\b \\\"c\\\"\"]");
    let names = Vec::from_iter(games.iter().filter_map(|game| game.tag("white")));
    assert_eq!(names, ["Möller", "Möller", r#"a\b "c""#]);
}

#[test]
fn a_tag_without_quotes_does_not_swallow_the_next() {
    let [game] = &written("[Round 1] [White \"Ann\"] *")[..] else { panic!("one game") };
    assert_eq!([game.tag("round"), game.tag("white")], [Some("1"), Some("Ann")]);
}

#[test]
fn what_is_no_time_is_no_clock() {
    for time in ["NaN", "inf", "-5", "9999999"] {
        let game = written(format!("[TimeControl \"{time}\"] 1. e4 {{ [%clk {time}] }} *")).remove(0);
        let (_, clock_ms) = game.main_line().unwrap().playable().next().unwrap();
        assert_eq!((game.time_control(), clock_ms), (None, None), "{time}");
    }
}

#[test]
fn a_rating_may_be_provisional_or_missing() {
    let rating = |text| written(format!("[BlackElo \"{text}\"]"))[0].rating(Color::Black);
    assert_eq!(["1850", "1500?", "?", "-", "0", ""].map(rating), [Some(1_850), Some(1_500), None, None, None, None]);
}

#[test]
fn games_need_no_result_or_tags_between_them() {
    let games = read("1. e4 e5\n\n1. d4 d5 2. c4\n[Event \"a\"]\n[Event \"b\"] 1. c4 * 1. f4 f5");
    assert_eq!(games.into_iter().map(|game| game.unwrap().plies.len()).collect::<Vec<_>>(), [2, 3, 0, 1, 2]);
}

#[test]
fn a_broken_game_is_named_with_its_place_and_spoils_no_other() {
    for (broken, message) in [
        ("1. e4 e5\n2. Ke3 *", "game 2, line 4: 2. Ke3 is illegal"),
        ("1. e4 e5 2. Sf3 *", "game 2, line 3: \"Sf3\" is not a move"),
        ("1. e4 f5 2. Qh5+ -- *", "game 2, line 3: 2... -- is illegal"),
        ("1. e4 d5 2. d5 *", "game 2, line 3: 2. d5 is illegal"),
        ("1. e4 e5 2. Bg1-f3 *", "game 2, line 3: 2. Bg1f3 is illegal"),
        ("1. e4 e5 0-0", "game 2, line 3: 2. O-O is illegal"),
        ("1. e4 { oops\ne5 *", "game 2, line 3: a comment lacks its `}`"),
        ("1. e4 (1. d4\ne5 *", "game 2, line 3: a variation lacks its `)`"),
        ("[FEN \"8/8 w\"] *", "game 2, line 2: \"8/8 w\" is not a FEN"),
        ("[Variant \"Atomic\"] *", "game 2, line 2: the variant \"Atomic\""),
    ] {
        let games = read(format!("1. d4 *\n[Event \"b\"]\n{broken}\n[Event \"c\"]\n1. c4 {{ fine }} *"));
        assert!(matches!(&games[..], [Ok(_), Err(error), Ok(_)] if error.starts_with(message)), "{games:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_game_survives_any_layout(picks: Vec<usize>, gap in r"( |\r\n|\n\n|\t| \{[a-z(; ]{0,9}\} | \(e4\) | \$1 )") {
        let mut position = Chess::new();
        let mut text = String::new();
        let plies = Vec::from_iter(picks.into_iter().map_while(|pick| {
            let legal = position.legal_moves();
            let played = legal[pick.checked_rem(legal.len())?];
            text += &format!("{}{gap}", San::from_move(&position, played));
            position.play_unchecked(played);
            Some(played)
        }));
        prop_assert_eq!(only(&(text + "*")).plies, plies);
    }
}
