//! Puzzle files: a row is skipped with a short cause, or is a puzzle that its solution solves.

use std::io::Cursor;

use flagfall_formats::lines::Lines;
use flagfall_puzzles::Layout;

use crate::campaign::Campaign;

const SEEDS: [&str; 3] = [
    "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes\n\
     a1,7k/5ppp/8/8/8/8/5PPP/RR4K1 b - - 0 1,h8g8 a1a8,900,80,90,10,mate backRankMate\n",
    "\u{feff}Note;Rating;Moves;Puzzle id;FEN\r\
     \"a; b\";1500;e8g8 b7a8q g2h1n e1c1;b2;r3k2r/1P6/8/8/8/8/6p1/R3K2R b Qk - 0 30\r",
    "c3\t4k3/3p4/8/4P3/8/8/8/4K3 b - - 99 9999\td7d5 e5d6\t4000\r\n",
];
const TOKENS: &str =
    ",|;|\t|\"| |PuzzleId|FEN|Moves|Rating|Themes|next|fork|0000|e8h8|Q@e4|a7a8k|KQkq|HAha|d6|~|[Qq]|+1+1|/8";

fn check(input: &[u8]) -> bool {
    let (mut lines, mut line) = (Lines::new(Cursor::new(input.to_vec())), String::new());
    let (mut layout, mut is_whole) = (Layout::default(), true);
    while lines.read(&mut line).unwrap() {
        match layout.read(&line) {
            Ok(None) => {}
            Ok(Some(puzzle)) => {
                let solution = Vec::from_iter(puzzle.moves.split(' ').skip(1).step_by(2).map(String::from));
                assert!(puzzle.is_solved_by(&solution) && !puzzle.is_solved_by(&[]));
                assert!(puzzle.fen.len() < 120, "what is stored has a limit");
                assert_eq!(Layout::default().read(&puzzle.to_row()), Ok(Some(puzzle)));
            }
            Err(cause) => {
                assert!(cause.len() < 500 && !cause.contains(char::is_control), "{cause}");
                is_whole = false;
            }
        }
    }
    is_whole
}

#[test]
fn a_row_is_skipped_with_its_cause_or_reads_back_and_can_be_solved() {
    Campaign { seeds: SEEDS.map(Vec::from).into(), tokens: TOKENS.as_bytes(), cases: 1_000, check }.run();
}
