//! What the words and comments of movetext mean.

use shakmaty::Color;
use shakmaty::san::{San, SanPlus};

use crate::games::TimeControl;

/// Annotators' signs, alone or on a move.
const GLYPHS: &str = "!?+-=/#~±∓⩲⩱∞□‼⁇⁉⁈†‡";

#[derive(Debug, PartialEq)]
pub enum Word {
    Move(San),
    Result(Outcome),
    /// A move number or an annotation.
    Ornament,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Won(Color),
    Drawn,
    Open,
}

pub fn word(text: &str) -> Word {
    let text: String = text.chars().filter_map(plain).collect();
    match text.as_str() {
        "1-0" => return Word::Result(Outcome::Won(Color::White)),
        "0-1" => return Word::Result(Outcome::Won(Color::Black)),
        "1/2-1/2" | "½-½" | "1/2" => return Word::Result(Outcome::Drawn),
        "*" => return Word::Result(Outcome::Open),
        _ => {}
    }
    let text = text.replace("0-0-0", "O-O-O").replace("0-0", "O-O");
    let text = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    if text == "--" {
        return Word::Unknown; // A null move, which no server accepts.
    }
    let text = text.split_once('$').map_or(text, |(before_nag, _)| before_nag);
    let text = text.trim_end_matches(|c| GLYPHS.contains(c)).trim_end_matches("e.p.");
    match SanPlus::from_ascii(text.as_bytes()) {
        Ok(parsed) => Word::Move(parsed.san),
        Err(_) if matches!(text, "" | "N") => Word::Ornament,
        Err(_) => Word::Unknown,
    }
}

/// Undoes typesetting.
fn plain(c: char) -> Option<char> {
    Some(match c {
        '‐' | '‑' | '–' | '—' | '−' => '-',
        '…' => '.',
        '×' => 'x',
        '♔' | '♚' => 'K',
        '♕' | '♛' => 'Q',
        '♖' | '♜' => 'R',
        '♗' | '♝' => 'B',
        '♘' | '♞' => 'N',
        '♙' | '♟' => return None,
        other => other,
    })
}

/// `1.` or `1.e4`, but not `1...`.
pub fn opens_a_game(text: &str) -> bool {
    text.strip_prefix("1.").is_some_and(|rest| !rest.starts_with('.'))
}

/// The time in a comment's `[%clk 0:02:59.9]`.
pub fn clock_ms(comment: &str) -> Option<u32> {
    let (time, _) = comment.split_once("[%clk")?.1.split_once(']')?;
    let seconds = time.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.trim().parse::<f64>().ok()?))?;
    Some(to_ms(seconds))
}

/// A `TimeControl` tag of one period, such as `300+3` or `600`.
pub fn time_control(tag: &str) -> Option<TimeControl> {
    let (base, increment) = tag.split_once('+').unwrap_or((tag, "0"));
    let ms = |seconds: &str| seconds.trim().parse().ok().map(to_ms);
    Some(TimeControl { base_ms: ms(base)?, increment_ms: ms(increment)? })
}

fn to_ms(seconds: f64) -> u32 {
    (seconds * 1000.0).round() as u32
}
