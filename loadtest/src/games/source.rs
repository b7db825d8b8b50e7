//! Hands one process its share of the games, as they are needed, so that a file of any size takes constant memory.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use flagfall_formats::lines::Lines;
use flagfall_formats::pgn::Reader as PgnReader;

use super::{Script, generate, pgn, traffic};
use crate::share::Share;

/// A month of Lichess would take hours to check. A broken game further on is reported when its turn comes.
const GAMES_CHECKED_IN_ADVANCE: usize = 20_000;
/// Copies of a recorded game start this far apart, so that they do not move in step.
const COPY_STAGGER_MS: u64 = 37;

pub type Scripts = Box<dyn Iterator<Item = Result<Script>>>;

/// What it takes to play a recording.
#[derive(Debug, Default, PartialEq)]
pub struct Extent {
    pub most_live_games: usize,
    pub duration_ms: u64,
}

pub fn is_traffic(path: &Path) -> bool {
    path.to_string_lossy().to_lowercase().trim_end_matches(".zst").ends_with(".jsonl")
}

/// Which games to play, and at what pace.
#[derive(Default)]
pub struct Selection {
    /// Without one, games are made up.
    pub file: Option<PathBuf>,
    /// For a recording that keeps its own schedule: how many times each game is played.
    pub copies: Option<usize>,
    /// Without it, a rate sets the pace.
    pub speed: Option<f64>,
}

/// Endless, except for a recording that keeps its own schedule.
pub fn scripts(Selection { file, copies, speed }: Selection, seed: u64, share: Share) -> Scripts {
    let scripts: Scripts = match (file, copies) {
        (None, _) => Box::new(share.of_range(usize::MAX).map(move |n| Ok(generate::ordinary_game(seed, n as u64)))),
        (Some(path), Some(copies)) => multiplied(&path, copies, share),
        (Some(path), None) => {
            // Shares shift with each lap, so that a file with fewer games than processes has some for all.
            let lap = move |lap: usize| read(&path, move |number| share.has(number + lap)).filter(is_playable);
            Box::new((0..).flat_map(lap))
        }
    };
    Box::new(scripts.map(move |script| match speed {
        Some(speed) => Ok(script?.sped_up(speed)),
        None => Ok(script?.unhurried()),
    }))
}

pub fn check(path: &Path) -> Result<()> {
    let mut has_moves = false;
    for script in read(path, |_| true).take(GAMES_CHECKED_IN_ADVANCE) {
        has_moves |= !script?.plies.is_empty();
    }
    ensure!(has_moves, "{} has no game with a move", path.display());
    Ok(())
}

/// Reads, and so checks, the whole of a recording.
pub fn extent(path: &Path) -> Result<Extent> {
    let mut ends_ms = BinaryHeap::new();
    let mut extent = Extent::default();
    for script in read(path, |_| true) {
        let script = script?;
        let start_ms = script.start_ms.unwrap_or(0);
        while ends_ms.peek().is_some_and(|&Reverse(end_ms)| end_ms < start_ms) {
            ends_ms.pop();
        }
        let end_ms = start_ms.saturating_add(script.duration_ms());
        ends_ms.push(Reverse(end_ms));
        extent.most_live_games = extent.most_live_games.max(ends_ms.len());
        extent.duration_ms = extent.duration_ms.max(end_ms);
    }
    ensure!(extent.most_live_games > 0, "{} has no game", path.display());
    Ok(extent)
}

fn is_playable(script: &Result<Script>) -> bool {
    !script.as_ref().is_ok_and(|script| script.plies.is_empty())
}

fn multiplied(path: &Path, copies: usize, share: Share) -> Scripts {
    let own_copies = move |number: usize| (0..copies).filter(move |copy| share.has(number * copies + copy));
    let has_a_copy = move |number| own_copies(number).next().is_some();
    let scripts = (0..).filter(move |&number| has_a_copy(number));
    // The file comes first in the pair: when it ends, nothing asks for another number.
    Box::new(read(path, has_a_copy).zip(scripts).flat_map(move |(script, number)| {
        match script {
            Err(error) => vec![Err(error)],
            Ok(script) => own_copies(number)
                .map(|copy| script.start_ms.map(|start_ms| start_ms + copy as u64 * COPY_STAGGER_MS % 1_000))
                .map(|start_ms| Ok(Script { start_ms, ..script.clone() }))
                .collect(),
        }
    }))
}

enum Reader {
    Pgn(PgnReader),
    Traffic(traffic::Reader),
}

impl Reader {
    fn open(path: &Path) -> Result<Self> {
        let lines = Lines::open(path)?;
        Ok(if is_traffic(path) {
            Self::Traffic(traffic::Reader::new(lines).with_context(|| path.display().to_string())?)
        } else {
            Self::Pgn(PgnReader::new(lines))
        })
    }

    /// The outer error is the file's, and the inner one the game's.
    fn next_after(&mut self, skipped: usize) -> Result<Option<Result<Script>>> {
        Ok(match self {
            Self::Pgn(reader) => {
                (0..skipped).try_for_each(|_| reader.next_game().map(drop))?;
                reader.next_game()?.map(|game| pgn::script(&game))
            }
            Self::Traffic(reader) => {
                (0..skipped).try_for_each(|_| reader.next_game().map(drop))?;
                reader.next_game()?.map(|game| game.script().with_context(|| format!("line {}", reader.line())))
            }
        })
    }
}

/// One pass over the games whose number, from 0, is `wanted`.
fn read(path: &Path, wanted: impl Fn(usize) -> bool + 'static) -> Scripts {
    let mut reader = match Reader::open(path) {
        Ok(reader) => Some(reader),
        Err(error) => return Box::new(std::iter::once(Err(error))),
    };
    let name = path.display().to_string();
    let mut numbers = 0..;
    Box::new(std::iter::from_fn(move || {
        let next = reader.as_mut()?.next_after(numbers.position(&wanted)?).transpose()?;
        let script = next.inspect_err(|_| reader = None).flatten();
        Some(script.with_context(|| name.clone()))
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(folder: &tempfile::TempDir, name: &str, bytes: &[u8]) -> PathBuf {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        path
    }

    #[test]
    fn a_compressed_file_is_shared_out_and_played_again_and_again() {
        let folder = tempfile::tempdir().unwrap();
        let frames = ["1. e4 * ", "* 1. d4 d5 *"].map(|text| zstd::encode_all(text.as_bytes(), 0).unwrap());
        let path = file(&folder, "games.pgn.zst", &frames.concat());
        let all = || Selection { file: Some(path.clone()), ..Selection::default() };
        let plies = |index| scripts(all(), 0, Share { index, of: 3 }).map(|script| script.unwrap().plies.len());
        assert_eq!(plies(0).take(4).collect::<Vec<_>>(), [1, 2, 1, 2]);
        assert_eq!(plies(2).take(4).collect::<Vec<_>>(), [2, 1, 2, 1]);
    }

    #[test]
    fn a_recording_is_played_once_sped_up_and_multiplied() {
        let game = |start_ms| {
            let rest = r#""rated":false,"moves":[["e2e4",3000]],"ending":"abort","ending_after_ms":0"#;
            format!("{{\"start_ms\":{start_ms},{rest}}}\n")
        };
        let header = serde_json::to_string(&traffic::Header::current()).unwrap();
        let text = [header + "\n", game(0), game(2_000), game(8_000)].concat();
        let folder = tempfile::tempdir().unwrap();
        let path = file(&folder, "night.jsonl", text.as_bytes());
        let all = || Selection { file: Some(path.clone()), copies: Some(3), speed: Some(2.0) };
        let starts = |index| scripts(all(), 0, Share { index, of: 2 }).map(|script| script.unwrap().start_ms);
        assert_eq!(starts(0).flatten().collect::<Vec<_>>(), [0, 37, 1_018, 4_000, 4_037]);
        assert_eq!(starts(1).flatten().collect::<Vec<_>>(), [18, 1_000, 1_037, 4_018]);
        assert_eq!(extent(&path).unwrap(), Extent { most_live_games: 2, duration_ms: 11_000 });
    }
}
