//! What the way that a game ended says of its players.

use flagfall_game::{Color, Game, Origin, Reason, Verb};

/// A game that is lost within so many plies was hardly played.
const QUICK_PLIES: usize = 20;
/// Nobody thinks for this long, and for half of their whole time, and then does not move.
const STALLED_MS: u32 = 45_000;

/// Who has wasted a stranger's time: by aborting a game from the queue, leaving it, or letting its clock run out.
pub fn deserter(game: &Game) -> Option<Color> {
    let base_ms = game.setup().terms.timing.control().filter(|_| game.setup().origin == Origin::Queue)?.base_ms();
    match game.outcome()?.reason {
        // An abort by staff has no such receipt.
        Reason::Aborted => {
            game.log().iter().rev().find_map(|event| event.receipt.filter(|it| it.verb == Verb::Abort)).map(|it| it.by)
        }
        Reason::NoFirstMove | Reason::DisconnectForfeit => Some(game.turn()),
        Reason::Timeout | Reason::TimeoutVsInsufficientMaterial => {
            let had_ms = game.plies().last()?.left_ms[game.turn()];
            (had_ms >= STALLED_MS.max(base_ms / 2)).then_some(game.turn())
        }
        _ => None,
    }
}

/// Who has given rating away.
pub fn quick_loser(game: &Game) -> Option<Color> {
    let outcome = game.outcome().filter(|outcome| outcome.reason != Reason::Adjudication)?;
    outcome.winner.filter(|_| game.counts_for_rating() && game.plies().len() <= QUICK_PLIES).map(|winner| !winner)
}
