//! What the words and comments of movetext mean.

use shakmaty::san::San;
use shakmaty::{CastlingSide, Color, File, Rank, Role, Square};

/// Annotators' signs, alone or on a move.
const GLYPHS: &str = "!?+-=/:#~±∓⩲⩱∞□‼⁇⁉⁈†‡";

/// The result of a double forfeit, which is also a way to write castling.
pub const BOTH_LOSE: &str = "0-0";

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
    let text = plain(text);
    if let Some(outcome) = outcome(&text) {
        return Word::Result(outcome);
    }
    let text = text.replace("0-0-0", "O-O-O").replace("0-0", "O-O").replace("0000", "--");
    let text = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let text = text.split_once('$').map_or(text, |(before_nag, _)| before_nag);
    if matches!(text.trim_end_matches(['!', '?']), "--" | "Z0" | "@@@@") {
        return Word::Move(San::Null);
    }
    let text = text.trim_end_matches(|c| GLYPHS.contains(c)).trim_end_matches("e.p.");
    match text {
        "" | "N" => Word::Ornament,
        "O-O" | "o-o" | "OO" => Word::Move(San::Castle(CastlingSide::KingSide)),
        "O-O-O" | "o-o-o" | "OOO" => Word::Move(San::Castle(CastlingSide::QueenSide)),
        _ => piece_move(text).map_or(Word::Unknown, Word::Move),
    }
}

fn outcome(text: &str) -> Option<Outcome> {
    let is_half = |score| matches!(score, "1/2" | "½" | "0.5" | "0,5" | ".5");
    // An F marks a forfeit.
    match text.split_once(['-', ':']).map(|(white, black)| (white.trim_end_matches('F'), black.trim_end_matches('F'))) {
        Some(("1", "0")) => Some(Outcome::Won(Color::White)),
        Some(("0", "1")) => Some(Outcome::Won(Color::Black)),
        Some(("0", "0")) if text != BOTH_LOSE => Some(Outcome::Open),
        Some((white, black)) if is_half(white) && is_half(black) => Some(Outcome::Drawn),
        None if matches!(text, "1/2" | "½") => Some(Outcome::Drawn),
        None if text == "*" => Some(Outcome::Open),
        _ => None,
    }
}

/// Whether a result that was written with spaces could begin with this word.
pub fn may_open_a_result(text: &str) -> bool {
    text.starts_with(['0', '1', '½']) && !text.ends_with('.')
}

pub fn is_result(text: &str) -> bool {
    let text = plain(text);
    text == BOTH_LOSE || outcome(&text).is_some()
}

/// Short or long notation, with or without the signs between its parts: `Nf3`, `Ng1-f3`, `e4:d5`, `b8Q`, `b8(Q)`.
fn piece_move(text: &str) -> Option<San> {
    let role = text.chars().next().filter(char::is_ascii_uppercase).and_then(Role::from_char);
    let text = &text[usize::from(role.is_some())..];
    let (squares, promoted) = text.split_at(1 + text.rfind(|c: char| c.is_ascii_digit())?);
    let promotion = match promoted.trim_matches(['=', '/', '(', ')']).as_bytes() {
        [] => None,
        &[letter] => Some(Role::from_char(letter.into())?),
        _ => return None,
    };
    let (from, to) = squares.split_at_checked(squares.len().checked_sub(2)?)?;
    let (file, rank) = match *from.strip_suffix(['-', 'x', ':']).unwrap_or(from).as_bytes() {
        [] => (None, None),
        [rank @ b'1'..=b'8'] => (None, Rank::from_char(rank.into())),
        [file] => (Some(File::from_char(file.into())?), None),
        [file, rank] => (Some(File::from_char(file.into())?), Some(Rank::from_char(rank.into())?)),
        _ => return None,
    };
    let (role, capture) = (role.unwrap_or(Role::Pawn), from.ends_with(['x', ':']));
    Some(San::Normal { role, file, rank, capture, to: Square::from_ascii(to.as_bytes()).ok()?, promotion })
}

/// Undoes typesetting.
pub fn plain(text: &str) -> String {
    text.chars().filter_map(plain_char).collect()
}

fn plain_char(c: char) -> Option<char> {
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
    to_ms(seconds)
}

/// A `TimeControl` tag of one period, such as `300+3` or `600`.
pub fn time_control(tag: &str) -> Option<(u32, u32)> {
    let (base, increment) = tag.split_once('+').unwrap_or((tag, "0"));
    let ms = |seconds: &str| seconds.trim().parse().ok().and_then(to_ms);
    ms(base).zip(ms(increment))
}

fn to_ms(seconds: f64) -> Option<u32> {
    let ms = (seconds * 1000.0).round();
    (0.0..=u32::MAX.into()).contains(&ms).then_some(ms as u32)
}
