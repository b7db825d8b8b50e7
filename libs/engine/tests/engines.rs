//! Stockfish, and small engines that fail in each way.

use std::{path::PathBuf, time::Duration};

use flagfall_engine::{Engine, Error, Line, Settings};
use shakmaty::{CastlingMode, Chess, fen::Fen};

fn settings(program: impl Into<PathBuf>) -> Settings {
    Settings { program: program.into(), patience: Duration::from_secs(120), niceness: 19 }
}

fn position(fen: &str) -> Chess {
    fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap()
}

fn written(lines: Vec<Line>) -> Vec<String> {
    lines.iter().map(|(first, worth)| format!("{} {worth}", first.to_uci(CastlingMode::Standard))).collect()
}

/// The two best first moves, by an engine that runs this script to search.
fn fake(script: &str) -> Result<Vec<String>, Error> {
    let folder = tempfile::tempdir().unwrap();
    // Linked, because a program that was just written cannot be run while another test's fork still has it open.
    std::os::unix::fs::symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fake-engine"), folder.path().join("fake"))
        .unwrap();
    std::fs::write(folder.path().join("fake.go"), script).unwrap();
    Engine::start(&settings(folder.path().join("fake")))?.analyse(&Chess::new(), 1_000, 2).map(written)
}

#[test]
fn stockfish_answers_alike_whatever_it_searched_before() {
    let mut engine = Engine::start(&settings("stockfish")).unwrap();
    let first = engine.analyse(&Chess::new(), 5_000, 3).unwrap();
    assert_eq!(first.len(), 3);

    let mate = written(engine.analyse(&position("6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1"), 5_000, 2).unwrap());
    assert_eq!(mate[0], "a1a8 99999");
    let only_move = written(engine.analyse(&position("k7/8/1K6/8/8/8/8/7R b - - 0 1"), 5_000, 3).unwrap());
    assert_eq!(only_move, ["a8b8 -99999"]);

    assert_eq!(engine.analyse(&Chess::new(), 5_000, 3).unwrap(), first);
}

#[test]
fn the_answer_is_the_last_depth_that_was_finished() {
    let lines = fake(
        "echo 'info string score cp x pv y
        info depth 1 multipv 1 score cp 9 pv a2a3
        info depth 1 multipv 2 score cp 8 pv h2h3
        info depth 2 multipv 1 score cp 30 nodes 7 pv e2e4 e7e5
        info depth 2 currmove d2d4
        info depth 2 multipv 2 score cp 20 pv d2d4
        info depth 3 multipv 1 score cp 90 lowerbound pv c2c4
        info depth 3 multipv 2 score cp 25 pv e2e4
        info depth 3 multipv 1 score cp 95 pv c2c4
        info depth 2 multipv 2 score cp 30 pv e2e4
        bestmove c2c4 ponder e7e5'",
    );
    assert_eq!(lines.unwrap(), ["e2e4 30", "d2d4 20"]);
}

#[cfg(target_os = "linux")]
#[test]
fn an_engine_has_the_lowest_priority() {
    let script = "echo \"info score cp $(nice) pv e2e4\ninfo multipv 2 score cp 0 pv d2d4\nbestmove e2e4\"";
    assert_eq!(fake(script).unwrap()[0], "e2e4 19");
}

#[test]
fn a_missing_or_silent_engine_is_named() {
    let missing = Engine::start(&settings("no-such-engine")).err().unwrap().to_string();
    assert!(missing.starts_with("the engine no-such-engine cannot be started: No such file"), "{missing}");
    let silent = Engine::start(&Settings { patience: Duration::from_millis(50), ..settings("cat") }).err().unwrap();
    assert_eq!(silent.to_string(), "the engine cat hangs: it gave no answer to `uci` in 50ms");
}

#[test]
fn a_crash_and_each_kind_of_nonsense_are_named() {
    for (script, complaint) in [
        ("exit 3", "crashed or quit (exit status: 3)"),
        ("echo bestmove e2e5", "printed nonsense: a move that is not legal, in \"bestmove e2e5\""),
        ("printf 'bestmove \\033[2J\\377\\n'", "not legal, in \"bestmove \\u{1b}[2J\u{FFFD}\""),
        ("echo info score cp lots pv e2e4", "`cp` without a number"),
        ("echo info score good pv e2e4", "a score without `cp` or `mate`"),
        ("echo info score cp 1 pv e2e4; echo bestmove e2e4", "without the scores of its best 2 (MultiPV)"),
        ("exec yes", "10000 lines without an answer to `go nodes 1000`, in \"y\""),
        ("exec cat /dev/zero", "a line of over 16 KiB"),
    ] {
        let error = fake(script).unwrap_err().to_string();
        assert!(error.contains("/fake ") && error.contains(complaint), "{script}: {error}");
    }
}
