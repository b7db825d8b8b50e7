//! What the way that a game ended says of its players.

use flagfall_game::{Cause, Change, Color, Event, Game, Origin, Reason, Verb};

/// A game that is lost within so many plies was hardly played.
const QUICK_PLIES: usize = 20;
/// Nobody thinks for this long, and for half of their whole time, and then does not move.
const STALLED_MS: u32 = 45_000;
/// One who aborts after waiting so long for the other's move is the victim.
const PATIENT_MS: u32 = 10_000;

/// Whether the site itself failed in the last turn.
fn ended_in_an_outage(game: &Game) -> bool {
    let mut last_turn = game.log().iter().rev().take_while(|event| !matches!(event.change, Change::Moved { .. }));
    last_turn.any(|event| matches!(event.change, Change::Credited { cause: Cause::Outage | Cause::Gateway, .. }))
}

/// Who has wasted a stranger's time: by aborting a game from the queue, leaving it, or letting its clock run out.
pub fn deserter(game: &Game) -> Option<Color> {
    let base_ms = game.setup().terms.timing.control().filter(|_| game.setup().origin == Origin::Queue)?.base_ms();
    match game.outcome().filter(|_| !ended_in_an_outage(game))?.reason {
        // An abort by staff has no such receipt.
        Reason::Aborted => {
            let aborts = |event: &Event| Some((event.receipt.filter(|it| it.verb == Verb::Abort)?.by, event.at));
            let (by, at) = game.log().iter().rev().find_map(aborts)?;
            let turn_began = game.plies().last().map_or(game.setup().created_at, |ply| ply.at);
            (by == game.turn() || at < turn_began + PATIENT_MS).then_some(by)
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
    let outcome =
        game.outcome().filter(|outcome| outcome.reason != Reason::Adjudication && !ended_in_an_outage(game))?;
    outcome.winner.filter(|_| game.counts_for_rating() && game.plies().len() <= QUICK_PLIES).map(|winner| !winner)
}

#[cfg(test)]
mod tests {
    use flagfall_game::{ByColor, Key, Moment, Outcome, Receipt};

    use super::*;
    use crate::example::fools_mate;

    /// A rated 5+3 game from the queue, which ends at `at_ms` after so many plies.
    fn ended(plies: usize, is_after_outage: bool, reason: Reason, at_ms: i64, by: Option<Color>) -> Game {
        let mut record = fools_mate(0);
        record.setup.origin = Origin::Queue;
        let mut game = Game::replay(record.setup, &record.events[..plies]).unwrap();
        let winner = (reason != Reason::Aborted).then(|| !game.turn());
        let mut add = |change, receipt| game.apply(Event { seq: game.seq() + 1, at: Moment(at_ms), receipt, change });
        if is_after_outage {
            let holds = ByColor::default();
            add(Change::Credited { left_ms: 300_000, credit_ms: 900, cause: Cause::Outage, holds }, None).unwrap();
        }
        let receipt = by.map(|by| Receipt { by, key: Key::named("k"), verb: Verb::Abort });
        add(Change::Ended { outcome: Outcome { winner, reason }, left_ms: 0 }, receipt).unwrap();
        game
    }

    #[test]
    fn an_abort_counts_unless_it_ends_a_wait_for_the_other_or_is_by_staff() {
        let blamed = |at_ms, by| deserter(&ended(0, false, Reason::Aborted, at_ms, by));
        let [white, black] = Color::ALL.map(Some);
        assert_eq!([blamed(25_000, white), blamed(2_000, black)], [white, black]);
        assert_eq!([blamed(25_000, black), blamed(2_000, None)], [None, None]);
    }

    #[test]
    fn a_clock_left_to_run_out_counts_unless_the_site_failed_in_that_turn() {
        let [left, cut_off] = [false, true].map(|outage| ended(2, outage, Reason::Timeout, 400_000, None));
        assert_eq!([deserter(&left), quick_loser(&left)], [Some(Color::White); 2]);
        assert_eq!([deserter(&cut_off), quick_loser(&cut_off)], [None; 2]);
    }
}
