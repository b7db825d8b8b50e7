use std::time::Duration;

use flagfall_engine::{Engine, Settings};
use shakmaty::{Chess, Position, san::San};

use crate::{HEADER, Layout, Mined, Puzzle, Theme, mine, starter};

const TWO_ROOKS: &str = "a1,7k/5ppp/8/8/8/8/5PPP/RR4K1 b - - 0 1,h8g8 a1a8,900,80,90,10,mate short backRankMate";

fn mined(game: &str) -> Vec<Mined> {
    let mut position = Chess::new();
    let moves = Vec::from_iter(game.split(' ').map(|san| {
        let played = san.parse::<San>().unwrap().to_move(&position).unwrap();
        position.play_unchecked(played);
        played
    }));
    let mut engine =
        Engine::start(&Settings { program: "stockfish".into(), patience: Duration::from_secs(60), niceness: 0 })
            .unwrap();
    mine(&Chess::new(), &moves, |position, nodes, lines| engine.analyse(position, nodes, lines)).unwrap()
}

fn from_row(row: &str) -> Result<Option<Puzzle>, String> {
    Layout::default().read(row)
}

fn texts(moves: &str) -> Vec<String> {
    moves.split_whitespace().map(String::from).collect()
}

#[test]
fn a_missed_mate_is_a_puzzle_and_a_game_of_even_trades_has_none() {
    let [mate] = mined("e4 e5 Bc4 Nc6 d3 a6 Qh5 Nf6").try_into().unwrap();
    assert_eq!((mate.plies, &*mate.puzzle.moves), (7, "g8f6 h5f7"));
    assert_eq!(Vec::from_iter(mate.puzzle.themes.iter()), [Theme::Opening, Theme::Mate, Theme::MateIn1]);
    assert_eq!(from_row(&mate.puzzle.to_row()), Ok(Some(mate.puzzle)));
    assert_eq!(mined("d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bg5 Be7 Bxf6 Bxf6"), []);
}

#[test]
fn any_mate_solves_a_puzzle_and_no_other_move_does() {
    let puzzle = from_row(TWO_ROOKS).unwrap().unwrap();
    let solves = |moves| puzzle.is_solved_by(&texts(moves));
    assert_eq!(["a1a8", "b1b8", "a1a7", "a1h8", ""].map(solves), [true, true, false, false, false]);
}

#[test]
fn a_row_reads_the_same_as_a_spreadsheet_saves_it_and_a_bad_one_names_its_cause() {
    let clean = from_row(TWO_ROOKS).unwrap();
    assert_eq!(Vec::from_iter(clean.as_ref().unwrap().themes.iter()), [Theme::Mate, Theme::BackRankMate]);
    assert_eq!(from_row(&format!("\"{}\";;\r", TWO_ROOKS.replace(',', "\"; \""))), Ok(clean));
    assert_eq!([HEADER, ",,", ""].map(from_row), [Ok(None), Ok(None), Ok(None)]);
    let wrongs =
        [("a1,", "a/1,", "the id"), ("7k", "9k", "FEN"), (" a1a8", " a1b8", "not legal"), (" a1a8", "", "2 to 60")];
    for (right, wrong, cause) in wrongs.into_iter().chain([("900", "-9", "the rating")]) {
        let error = from_row(&TWO_ROOKS.replace(right, wrong)).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_header_says_where_the_columns_are() {
    let fen = "7k/5ppp/8/8/8/8/5PPP/RR4K1 b - - 0 1";
    for (header, row) in [
        ("Themes,Note,Rating,RatingDeviation,Moves,FEN,PuzzleId", "mate backRankMate,\"a, b\",900,80,h8g8 a1a8,@,a1"),
        ("\u{feff}id;note;rating deviation;RATING;fen;moves;themes", "a1;a, b;80;900;@;h8g8 a1a8;mate backRankMate"),
        (&format!("\"{HEADER}\""), &format!("\"{TWO_ROOKS}\"")),
    ] {
        let mut layout = Layout::default();
        assert_eq!([header, &row.replace('@', fen)].map(|row| layout.read(row)), [Ok(None), from_row(TWO_ROOKS)]);
    }
    assert_eq!(from_row("FEN,PuzzleId,Moves,Elo"), Err("this header has no column Rating".into()));
    assert_eq!(from_row(&TWO_ROOKS.replacen("a1", "FEN", 1)).unwrap().unwrap().id, "FEN");
}

#[test]
fn numbers_and_themes_may_be_spelt_as_a_spreadsheet_does() {
    for rating in ["\"1,100\"", "1.100", "1\u{a0}100", "1100.0", "1.10E+03"] {
        let row = TWO_ROOKS.replace("900", rating).replace("mate ", "Mate ");
        assert_eq!(from_row(&row), from_row(&TWO_ROOKS.replace("900", "1100")), "{rating}");
    }
}

#[test]
fn a_position_is_stored_in_the_usual_spelling_and_with_small_counters() {
    assert_eq!(from_row(&TWO_ROOKS.replace(" b - - 0 1", "_b_-_-_0_0000001")), from_row(TWO_ROOKS));
    assert!(from_row(&TWO_ROOKS.replace(" 0 1", " 0 99999999999")).unwrap_err().contains("more than 9999 moves"));
}

#[test]
fn a_new_site_has_a_few_hundred_that_their_solutions_solve() {
    let all = starter();
    assert!(all.len() >= 200, "{}", all.len());
    for puzzle in all {
        let own = Vec::from_iter(texts(&puzzle.moves).into_iter().skip(1).step_by(2));
        assert!(puzzle.is_solved_by(&own) && !puzzle.is_solved_by(&own[..own.len() - 1]), "{puzzle:?}");
    }
}
