//! The traffic file: a header line, then one anonymous game a line, as JSON, in the order in which they started.

use anyhow::{Context, Result, bail, ensure};
use flagfall_formats::{fen, lines::Lines};
use serde::{Deserialize, Serialize};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Position};

use super::{Ending, Script, TimeControl};

const FORMAT: &str = "flagfall-traffic";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RecordedGame {
    pub start_ms: u64,
    pub time_control: Option<TimeControl>,
    pub rated: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fen: Option<String>,
    /// Each with the milliseconds since the one before.
    pub moves: Vec<(UciMove, u32)>,
    pub ending: Ending,
    pub ending_after_ms: u32,
}

pub struct Reader {
    lines: Lines,
    last_start_ms: u64,
}

impl Header {
    pub fn current() -> Self {
        Self { format: FORMAT.to_owned(), version: VERSION }
    }
}

impl RecordedGame {
    pub fn script(&self) -> Result<Script> {
        let start = self.fen.as_deref().map_or_else(|| Ok(Chess::new()), fen::read)?;
        let mut position = start.clone();
        let mut moves = Vec::with_capacity(self.moves.len());
        for (number, &(uci, think_ms)) in (1..).zip(&self.moves) {
            let legal = uci.to_move(&position).ok().with_context(|| format!("ply {number}, {uci}, is illegal"))?;
            position.play_unchecked(legal);
            moves.push((legal, think_ms));
        }
        Ok(Script {
            start_ms: Some(self.start_ms),
            time_control: self.time_control,
            rated: self.rated,
            ending_after_ms: self.ending_after_ms,
            ..Script::new(&start, moves, self.ending)
        })
    }
}

impl Reader {
    pub fn new(lines: Lines) -> Result<Self> {
        let mut reader = Self { lines, last_start_ms: 0 };
        match serde_json::from_str(&reader.next_line()?.unwrap_or_default()) {
            Ok(Header { format, version: VERSION }) if format == FORMAT => Ok(reader),
            Ok(Header { format, version }) if format == FORMAT => {
                bail!("this is version {version} of the traffic format, and only version {VERSION} can be read")
            }
            _ => bail!("the first line is not the header of a traffic file; `record` writes such files"),
        }
    }

    pub fn line(&self) -> u64 {
        self.lines.number()
    }

    pub fn next_game(&mut self) -> Result<Option<RecordedGame>> {
        let Some(text) = self.next_line()? else { return Ok(None) };
        let game: RecordedGame = serde_json::from_str(&text).with_context(|| format!("line {}", self.line()))?;
        ensure!(game.start_ms >= self.last_start_ms, "line {}: games must be in order of `start_ms`", self.line());
        self.last_start_ms = game.start_ms;
        Ok(Some(game))
    }

    fn next_line(&mut self) -> Result<Option<String>> {
        let mut line = String::new();
        while self.lines.read(&mut line)? {
            if !line.trim().is_empty() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use proptest::prelude::*;

    use super::*;
    use crate::games::generate;
    use crate::seeded;

    const HEADER: &str = r#"{"format":"flagfall-traffic","version":1}"#;

    fn read(text: String) -> Result<Vec<Script>, String> {
        let all = || {
            let mut reader = Reader::new(Lines::new(Cursor::new(text)))?;
            std::iter::from_fn(|| reader.next_game().transpose()).map(|game| game?.script()).collect::<Result<_>>()
        };
        all().map_err(|error| format!("{error:#}"))
    }

    fn line(script: &Script) -> String {
        let game = RecordedGame {
            start_ms: script.start_ms.unwrap(),
            time_control: script.time_control,
            rated: script.rated,
            fen: script.fen.clone(),
            moves: script.plies.iter().map(|ply| (ply.uci, ply.think_ms)).collect(),
            ending: script.ending,
            ending_after_ms: script.ending_after_ms,
        };
        serde_json::to_string(&game).unwrap()
    }

    fn starting_at(start_ms: u64) -> Script {
        Script { start_ms: Some(start_ms), ..generate::ordinary_game(0, start_ms) }
    }

    #[test]
    fn a_file_that_cannot_be_replayed_says_why() {
        assert!(read("1. e4".to_owned()).unwrap_err().contains("not the header"));
        assert!(read(HEADER.replace('1', "2")).unwrap_err().contains("version 2"));
        let unsorted = format!("{HEADER}\n{}\n{}", line(&starting_at(9)), line(&starting_at(8)));
        assert_eq!(read(unsorted).unwrap_err(), "line 3: games must be in order of `start_ms`");
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn what_is_written_is_read_back(start_ms: u64, rated: bool, newline in "\n|\r\n|\n \n") {
            let script = Script { rated, ..starting_at(start_ms) };
            prop_assert_eq!(read(format!("\u{feff}{HEADER}{newline}{}{newline}", line(&script))), Ok(vec![script]));
        }

        #[test]
        fn a_file_that_was_cut_short_is_refused_at_that_line(cut: prop::sample::Index) {
            let whole = line(&starting_at(0));
            let error = read(format!("{HEADER}\n{}", &whole[..=cut.index(whole.len() - 1)])).unwrap_err();
            prop_assert!(error.starts_with("line 2: "), "{}", error);
        }
    }
}
