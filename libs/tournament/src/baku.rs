//! FIDE's method of acceleration (C.04.7): the upper half of the field has a point for the first quarter of the rounds,
//! and half a point for the second.

use crate::Points;

/// How many of the top seeds are accelerated.
pub fn upper_half(players: usize) -> usize {
    2 * players.div_ceil(4)
}

/// Their points, by round.
pub fn points(total_rounds: usize) -> impl Iterator<Item = (usize, Points)> {
    let rounds = total_rounds.div_ceil(2);
    (1..=rounds).map(move |round| (round, if round <= rounds.div_ceil(2) { Points::ONE } else { Points::HALF }))
}
