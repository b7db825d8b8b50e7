//! The moves that visitors and spectators were shown, held against the server's record.
//!
//! A player sends an unanswered move again, so one that was shown and then lost is soon back in the record. What tells
//! the second from the first is the time that it left on its mover's clock.

use std::ops::Range;

use super::record::RecordedPly;
use crate::client::ShownMove;
use crate::results::Tally;

#[derive(Clone, Copy, PartialEq)]
pub enum Witness {
    Visitor,
    Spectator,
}

/// Those of one game, each with who first saw it and in which second.
#[derive(Default)]
pub struct Sightings(Vec<(ShownMove, Witness, u32)>);

impl Sightings {
    pub fn add(&mut self, shown: ShownMove, witness: Witness, second: Option<u32>) {
        if !self.0.iter().rev().any(|&(earlier, by, _)| (earlier, by) == (shown, witness)) {
            self.0.push((shown, witness, second.unwrap_or(0)));
        }
    }

    /// `counted` are the plies that are known to be lost already.
    pub fn check(&self, game_id: &str, record: &[RecordedPly], counted: Range<usize>, tally: &mut Tally) {
        tally.sightings += self.0.len() as u64;
        let mut counted = Vec::from_iter(counted);
        for &(shown, witness, second) in &self.0 {
            let kept = record.get(shown.ply).map(|kept| (kept.uci, kept.clock_ms(shown.mover)));
            if kept == Some((shown.uci, shown.left_ms)) {
                continue;
            }
            let kind = match witness {
                Witness::Visitor => "a visitor saw a move that was lost",
                Witness::Spectator => "a spectator saw a move that was lost",
            };
            let [seen, kept] = [Some((shown.uci, shown.left_ms)), kept].map(|played| match played {
                Some((uci, Some(left_ms))) => format!("{uci} with {left_ms} ms left"),
                Some((uci, None)) => uci.to_string(),
                None => "nothing".to_owned(),
            });
            tally.problem(kind, format_args!("game {game_id}, ply {}: {seen}, and now {kept}", shown.ply + 1));
            if !counted.contains(&shown.ply) {
                counted.push(shown.ply);
                tally.second(second).lost_moves += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use shakmaty::Color;

    use super::*;

    /// What is made of a sighting in second 3, by both kinds of witness, if the record is 1. e4 with 59 s left.
    fn lost_and_problems(ply: usize, uci: &str, left_ms: i64) -> (u64, usize) {
        let record = [serde_json::from_value(json!({"uci": "e2e4", "white_ms": 59_000, "black_ms": 60_000})).unwrap()];
        let shown = ShownMove { ply, uci: uci.parse().unwrap(), mover: Color::White, left_ms: Some(left_ms) };
        let mut sightings = Sightings::default();
        for witness in [Witness::Visitor, Witness::Spectator, Witness::Visitor] {
            sightings.add(shown, witness, Some(3));
        }
        let mut tally = Tally::default();
        sightings.check("game", &record, 0..0, &mut tally);
        assert_eq!(tally.sightings, 2);
        (tally.second(3).lost_moves, tally.problems.len())
    }

    #[test]
    fn a_move_that_was_shown_must_be_in_the_record() {
        assert_eq!(lost_and_problems(0, "e2e4", 59_000), (0, 0));
        assert_eq!(lost_and_problems(0, "d2d4", 59_000), (1, 2));
        assert_eq!(lost_and_problems(2, "g1f3", 58_000), (1, 2));
    }

    #[test]
    fn a_move_is_lost_even_if_its_player_made_it_again() {
        assert_eq!(lost_and_problems(0, "e2e4", 59_040), (1, 2));
    }
}
