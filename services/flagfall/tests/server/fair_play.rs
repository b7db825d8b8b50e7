//! `flagfall fair-play`, which needs no server.

use std::{fs, process::Command, time::Duration};

use flagfall_engine::{Engine, Settings};
use serde_json::{Value, json};
use shakmaty::{CastlingMode, Chess, Position, fen::Fen, san::San};

use crate::harness::engine_of;

/// Move 9, so that no move is book.
const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 9";

struct Ran {
    succeeded: bool,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn players(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

fn game(white: &str, black: &str, moves: &str) -> String {
    format!("[White \"{white}\"]\n[Black \"{black}\"]\n[WhiteElo \"1200\"]\n[FEN \"{START}\"]\n\n{moves} *\n\n")
}

/// `script` can be named as `--engine ./engine`. Beside other tests, an engine of the lowest priority would starve.
fn fair_play(pgn: &str, script: &str, flags: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("games.pgn"), pgn).unwrap();
    engine_of(folder.path(), script);
    let mut command = Command::new(env!("CARGO_BIN_EXE_flagfall"));
    command.current_dir(&folder).args(["fair-play", "games.pgn", "--engine-niceness", "0"]).args(flags);
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Ran { succeeded: output.status.success(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

#[test]
fn a_beginner_who_plays_like_an_engine_is_flagged() {
    let mut engine =
        Engine::start(&Settings { program: "stockfish".into(), patience: Duration::from_secs(60), niceness: 0 })
            .unwrap();
    let pgn = String::from_iter(["e4", "d4", "c4", "Nf3"].map(|first| {
        let mut position: Chess = START.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
        let moves = (0..33).map(|ply| {
            let played = match ply {
                0 => first.parse::<San>().unwrap().to_move(&position).unwrap(),
                _ => engine.analyse(&position, position.turn().fold_wb(20_000, 3_000), 1).unwrap()[0].0,
            };
            let san = San::from_move(&position, played);
            position.play_unchecked(played);
            format!("{san} {{[%clk 0:02:{:02}]}} ", 59 - ply)
        });
        game("cheat", "master", &String::from_iter(moves))
    }));
    let ran = fair_play(&pgn, "", &["--json", "--jobs", "2", "--rating", "3200"]);
    assert!(ran.succeeded && ran.stderr.contains("A rating is missing in 4 games, and 3200 is"), "{}", ran.stderr);
    let [cheat, master] = &ran.players()[..] else { panic!("{}", ran.stdout) };
    assert_eq!([&cheat["name"], &cheat["games"], &cheat["flagged"]], [&json!("cheat"), &json!(4), &json!(true)]);
    assert!(cheat["chance"].as_f64().unwrap() < 1e-3 && cheat["timing_score"].as_f64().unwrap() > 0.0, "{cheat}");
    assert_eq!(master["unrated_games"], 4);
    assert!(master["expected_loss"].as_f64().unwrap() < cheat["expected_loss"].as_f64().unwrap(), "{master}{cheat}");
}

#[test]
fn bad_games_are_named_and_skipped_and_names_stay_text() {
    let shuffle = game("a", "b", &["Nf3 Nf6 Ng1 Ng8"; 5].join(" "));
    let pgn = [
        &game("a\u{1b}[2J", "b", "e4 e5"),
        &game("a", "b", "e5"),
        "[Variant \"Atomic\"] 1. e4 *\n",
        "1. e4 *\n",
        &shuffle,
        &shuffle,
    ];
    let ran = fair_play(&pgn.concat(), "", &[]);
    assert!(ran.succeeded, "{}", ran.stderr);
    for complaint in ["2, line 13: 9. e5 is illegal", "\"Atomic\"", "4, line 16: no White or Black", "repeats game 5"] {
        assert!(ran.stderr.contains(complaint), "{complaint}: {}", ran.stderr);
    }
    assert_eq!(ran.stdout.matches("not enough games\n").count(), 3, "{}", ran.stdout);
    assert!(ran.stdout.contains("\na [2J "), "{}", ran.stdout);
    assert_eq!(fair_play(&pgn.concat(), "", &["--jobs", "2"]).stdout, ran.stdout);

    let empty = fair_play("", "", &[]);
    assert!(!empty.succeeded && empty.stderr.contains("games.pgn has no game that can be analysed"));
}

#[test]
fn a_game_is_tried_again_when_the_engine_crashes() {
    let crashes_once = "mkdir crashed && exit 7\nexec stockfish";
    let ran = fair_play(&game("a", "b", "e4"), crashes_once, &["--json", "--engine", "./engine"]);
    assert!(
        ran.stderr.contains("game 1, line 1, attempt 1 of 3: the engine ./engine crashed or quit (exit status: 7)")
    );
    assert!(ran.succeeded && ran.players().iter().any(|player| player["moves"] == 1), "{}", ran.stderr);
}

#[test]
fn a_game_that_the_engine_always_fails_on_spoils_no_other() {
    let fails_on_black = r#"while read -r line; do case $line in
        uci) echo uciok ;; isready) echo readyok ;; *" b KQkq "*) exit 1 ;;
        go*) printf 'info multipv %s score cp 0 pv %s\n' 1 e2e4 2 d2d4 3 c2c4; echo bestmove e2e4 ;;
    esac; done"#;
    let pgn = game("a", "b", "e4 e5") + &game("c", "?", "d4");
    let ran = fair_play(&pgn, fails_on_black, &["--json", "--engine", "./engine"]);
    assert!(!ran.succeeded && ran.stderr.contains("the results lack 1 game"), "{}", ran.stderr);
    assert_eq!(Vec::from_iter(ran.players().iter().map(|player| &player["name"])), ["c"]);
}

#[test]
fn an_engine_that_is_missing_or_broken_ends_the_command() {
    let pgn = game("a", "b", "e4").repeat(5);
    let missing = fair_play(&pgn, "", &["--engine", "no-such-engine"]);
    assert!(!missing.succeeded && missing.stderr.contains("the engine no-such-engine cannot be started"));
    let broken = fair_play(&pgn, "exec yes", &["--engine", "./engine"]);
    assert!(!broken.succeeded && broken.stdout.is_empty());
    assert_eq!(broken.stderr.matches("the engine ./engine printed nonsense").count(), 4, "{}", broken.stderr);
}
