//! A game as PGN, in the export format.

use std::fmt::Write;

use flagfall_game::{Color, Mode, Reason, Timing, Variant};
use flagfall_model::{Status, VisibleGame};
use shakmaty::Position;

const LINE_LENGTH: usize = 79;

/// What to write of a game. Its result is always written.
#[derive(Debug, Clone, Copy)]
pub struct Parts {
    pub tags: bool,
    pub moves: bool,
    pub clocks: bool,
}

/// Ends with an empty line, so that games can follow each other.
pub fn write(visible: &VisibleGame) -> String {
    write_in_round(visible, None, "-".into())
}

/// An event's games, which come in the order of their rounds and boards. Broadcast tools match a game to its board by
/// `Round`, written as round.board.
pub fn write_event(visible_games: &[VisibleGame]) -> String {
    boards(visible_games)
        .map(|(visible, round, board)| write_in_round(visible, None, format!("{round}.{board}")))
        .collect()
}

/// Each game of an event with its round and its board. The games of one round began at the same moment.
pub(crate) fn boards(visible_games: &[VisibleGame]) -> impl Iterator<Item = (&VisibleGame, u32, u32)> {
    let rounds =
        visible_games.chunk_by(|one, other| one.game.setup().created_at == other.game.setup().created_at).zip(1..);
    rounds.flat_map(|(boards, round)| boards.iter().zip(1..).map(move |(visible, board)| (visible, round, board)))
}

/// Under this event's name, or else its own.
pub fn write_in_round(visible: &VisibleGame, event: Option<&str>, round: String) -> String {
    write_parts(visible, event, round, Parts { tags: true, moves: true, clocks: true })
}

pub fn write_parts(visible: &VisibleGame, event: Option<&str>, round: String, parts: Parts) -> String {
    let mut pgn = String::new();
    for (name, value) in if parts.tags { tags(visible, event, round) } else { Vec::new() } {
        let value = value.replace('\\', r"\\").replace('"', r#"\""#);
        writeln!(pgn, "[{name} \"{value}\"]").expect("a string takes any text");
    }
    let mut column = LINE_LENGTH;
    for word in movetext(visible, parts) {
        let fits = column + 1 + word.len() <= LINE_LENGTH;
        column = word.len() + if fits { column + 1 } else { 0 };
        if !pgn.is_empty() {
            pgn.push(if fits { ' ' } else { '\n' });
        }
        pgn.push_str(&word);
    }
    pgn + "\n\n"
}

pub fn result(status: Status) -> &'static str {
    match status {
        Status::WhiteWon => "1-0",
        Status::BlackWon => "0-1",
        Status::Draw => "1/2-1/2",
        Status::Active | Status::Aborted => "*",
    }
}

fn tags(visible: &VisibleGame, event: Option<&str>, round: String) -> Vec<(&'static str, String)> {
    let setup = visible.game.setup();
    let outcome = visible.game.outcome();
    let began = jiff::Timestamp::from_millisecond(setup.created_at.0).unwrap_or_default();
    let event = event.or(setup.event()).map(String::from).unwrap_or_else(|| {
        let mode = if setup.terms.mode == Mode::Rated { "Rated" } else { "Casual" };
        let kind = match setup.terms.variant {
            Variant::Standard => setup.terms.timing.speed().map_or("untimed", |speed| speed.name()),
            other => other.title(),
        };
        format!("{mode} {kind} game")
    });
    let seconds = |ms| f64::from(ms) / 1e3;
    let time_control = match setup.terms.timing {
        Timing::Clock(control) => format!("{}+{}", seconds(control.base_ms()), seconds(control.increment_ms())),
        Timing::Correspondence(turn) => format!("1/{}", seconds(turn.ms())),
        Timing::Untimed => "-".into(),
    };
    let termination = match outcome.map(|outcome| outcome.reason) {
        None => "Unterminated",
        Some(Reason::Timeout | Reason::TimeoutVsInsufficientMaterial) => "Time forfeit",
        Some(Reason::DisconnectForfeit | Reason::Aborted | Reason::NoFirstMove | Reason::Forfeit) => "Abandoned",
        Some(Reason::Adjudication) => "Adjudication",
        Some(_) => "Normal",
    };
    let mut tags = vec![
        ("Event", event),
        ("Site", "flagfall".into()),
        ("Date", began.strftime("%Y.%m.%d").to_string()),
        ("Round", round),
        ("White", setup.seats.white.name.clone()),
        ("Black", setup.seats.black.name.clone()),
        ("Result", result(outcome.into()).into()),
        ("GameId", setup.id.to_string()),
        ("UTCDate", began.strftime("%Y.%m.%d").to_string()),
        ("UTCTime", began.strftime("%H:%M:%S").to_string()),
        ("WhiteElo", setup.seats.white.rating.to_string()),
        ("BlackElo", setup.seats.black.rating.to_string()),
        ("TimeControl", time_control),
        ("Termination", termination.into()),
    ];
    let titles = [("WhiteTitle", &setup.seats.white), ("BlackTitle", &setup.seats.black)];
    tags.extend(titles.into_iter().filter(|(_, seat)| seat.is_bot).map(|(tag, _)| (tag, "BOT".into())));
    if let Some(changes) = visible.rating_changes {
        tags.push(("WhiteRatingDiff", format!("{:+}", changes.white)));
        tags.push(("BlackRatingDiff", format!("{:+}", changes.black)));
    }
    if setup.terms.variant != Variant::Standard {
        tags.push(("Variant", setup.terms.variant.title().into()));
    }
    if let Some(fen) = setup.terms.fen() {
        tags.extend([("SetUp", "1".into()), ("FEN", fen)]);
    }
    tags
}

fn movetext(visible: &VisibleGame, parts: Parts) -> Vec<String> {
    let game = &visible.game;
    let mut words = Vec::new();
    let start = game.setup().terms.position();
    let is_timed = parts.clocks && game.setup().terms.timing.is_live();
    let mut mover = start.turn();
    let mut number = start.fullmoves().get();
    for ply in game.plies().iter().filter(|_| parts.moves) {
        words.push(match mover {
            Color::White => format!("{number}. {}", ply.san),
            Color::Black if is_timed || words.is_empty() => format!("{number}... {}", ply.san),
            Color::Black => ply.san.to_string(),
        });
        if is_timed {
            let seconds = ply.left_ms[mover] / 1_000;
            words.push(format!("{{ [%clk {}:{:02}:{:02}] }}", seconds / 3_600, seconds / 60 % 60, seconds % 60));
        }
        number += u32::from(mover == Color::Black);
        mover = !mover;
    }
    words.push(result(game.outcome().into()).into());
    words
}

#[cfg(test)]
mod tests {
    use flagfall_game::Moment;
    use flagfall_model::{Viewer, example::fools_mate};

    use super::*;

    #[test]
    fn pgn_escapes_its_tags_and_carries_the_clocks() {
        let pgn = write(&fools_mate(0).seen_by(Viewer::Public, Moment(0)).unwrap());
        assert!(pgn.contains(r#"[White "Club \"A\" \\ B"]"#) && pgn.contains("[Black \"丁立人\"]\n"), "{pgn}");
        assert!(pgn.contains("]\n\n1. f3 { [%clk 0:05:02] } 1... e5"), "{pgn}");
        assert!(pgn.ends_with("2... Qh4# { [%clk 0:05:02] } 0-1\n\n"), "{pgn}");
    }
}
