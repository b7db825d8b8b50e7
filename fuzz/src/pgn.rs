//! PGN: each game is played through or names its line, and spoils no other.

use std::io::Cursor;

use flagfall_formats::{
    fen,
    lines::Lines,
    pgn::{MainLine, Reader, WrittenGame},
};
use shakmaty::{Move, Position, san::SanPlus};

use crate::campaign::{Campaign, assert_names_a_line};

const SEEDS: [&str; 5] = [
    "[Event \"Club \\\"A\\\"\"]\n[WhiteElo \"1850?\"]\n[TimeControl \"300+3\"]\n[Result \"1-0\"]\n\n\
     1. e4 { [%clk 0:05:02] } 1... e5 { [%clk 0:04:59.9] } 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O 1-0\n",
    "1.e4! {a\nb} d5?! $2 (1... c5 (1... e6) 2. c3) 2. e5 f5 ; a remark\n% escaped\n\
     3. exf6 e.p. ♞xf6 ½ - ½\n\n1. d4 *",
    "[FEN \"r3k2r/1P6/8/8/8/8/6p1/R3K2R w KQkq - 0 30\"]\r\n30. bxa8(Q)+ Ke7 31. 0-0-0 g2:h1=N 0–1\r\n",
    "[Variant \"Standard\"] [Result \"0-0\"] 1 e2-e4 -- 2 Ng1-f3 Z0 0-0\n[Event \"b\"]\n0-0\n",
    "[FEN \"7k/8/8/8/8/8/8/KQ6 b - - 99 9999\"]\nKg8 Qb8+ Kf7 1/2-1/2",
];
const TOKENS: &str = "[|]|\"|\\|{|}|(|)|;|%|$1|*|1-0|0-0|1/2|½|-|--|0000|1.|1...|e4|Nf3|O-O|b8(Q)|e1g1|a1=K|Kxe8|P@e4|\
    [Event \"|[FEN \"|[Result \"--\"]|[%clk |:|“|♘|♙|\u{1a}| w | b |KQkq|e3|8/8|~|+0+0";

fn games(input: &[u8]) -> Vec<WrittenGame> {
    let mut reader = Reader::new(Lines::new(Cursor::new(input.to_vec())));
    std::iter::from_fn(|| reader.next_game().unwrap()).collect()
}

fn moves(line: &MainLine) -> Vec<Move> {
    line.playable().map(|(played, _)| played).collect()
}

/// All that can be seen of each game, errors and their lines included.
fn outline(input: &[u8]) -> Vec<String> {
    let shown = |game: &WrittenGame| {
        let line = game.main_line().map(|line| (Vec::from_iter(line.playable()), line.final_fen()));
        format!("{:?} {:?} {:?}", line.map_err(|error| format!("{error:#}")), game.outcome, game.time_control())
    };
    games(input).iter().map(shown).collect()
}

fn assert_reads_back(line: &MainLine) {
    let mut position = line.start.clone();
    let mut text = format!("[FEN \"{}\"]\n", fen::write(&position));
    for played in moves(line) {
        assert!(position.is_legal(played));
        text += &format!("{} ", SanPlus::from_move_and_play_unchecked(&mut position, played));
    }
    assert_eq!(moves(&games(text.as_bytes())[0].main_line().unwrap()), moves(line), "{text}");
}

fn check(input: &[u8]) -> bool {
    let lines = Vec::from_iter(games(input).iter().map(WrittenGame::main_line));
    for line in &lines {
        match line {
            Ok(line) => assert_reads_back(line),
            Err(error) => assert_names_a_line(&error.to_string(), ", line ", input),
        }
    }
    if let Ok(text) = str::from_utf8(input) {
        let unix = text.replace("\r\n", "\n").replace('\r', "\n");
        assert_eq!(outline(unix.replace('\n', "\r").as_bytes()), outline(input), "with other line ends");
        let last = games(format!("{text}\n*\n[Event \"next\"]\n1. e4 e5 *").as_bytes()).pop().unwrap();
        assert_eq!(last.main_line().unwrap().plies(), 2, "the game after it");
    }
    lines.iter().all(Result::is_ok)
}

#[test]
fn a_game_reads_back_or_names_its_line_and_spoils_no_other() {
    Campaign { seeds: SEEDS.map(Vec::from).into(), tokens: TOKENS.as_bytes(), cases: 400, check }.run();
}
