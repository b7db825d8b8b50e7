//! What the rules need to know of each player in the round to be paired (article 1).

use std::cmp::Reverse;

use super::history::History;
use crate::{Colour, Event, Outcome, Player, Points, Start};

#[derive(Clone, Copy, PartialEq)]
pub enum Float {
    Down,
    Up,
}

pub struct Entrant {
    pub start: Start,
    /// With acceleration.
    pub score: Points,
    /// Those met at the board: a forfeit is no meeting.
    pub opponents: Vec<Start>,
    pub colours: History,
    /// As the higher of two players who have not played yet (5.2.5).
    pub colour_by_lot: Colour,
    /// In the round before, and in the one before that.
    pub floats: [Option<Float>; 2],
    pub unplayed_rounds: usize,
    pub may_get_bye: bool,
    pub is_topscorer: bool,
}

/// Those who are present, in the order of 1.2: by score, then by start number.
pub fn field(event: &Event, round: usize) -> Vec<Entrant> {
    let is_present = |player: &Player| !player.outcomes.contains_key(&round);
    // A late entry has no pairing number until its first round, so it shifts nobody's colour before that.
    let numbered = event.players.iter().filter(|(_, it)| is_present(it) || it.card(round - 1).any(Outcome::is_paired));
    let by_lot = [event.first_colour, !event.first_colour].into_iter().cycle();
    let present = numbered.zip(by_lot).filter(|((_, player), _)| is_present(player));
    let mut field = Vec::from_iter(present.map(|((&start, player), colour_by_lot)| {
        let games = player.card(round - 1).filter_map(|outcome| match outcome {
            Outcome::Played { opponent, colour, .. } => Some((opponent, colour)),
            _ => None,
        });
        let (opponents, colours): (Vec<_>, Vec<_>) = games.unzip();
        let score = score(player, round);
        Entrant {
            start,
            score,
            unplayed_rounds: round - 1 - opponents.len(),
            opponents,
            colours: History::new(colours),
            colour_by_lot,
            floats: [1, 2].map(|ago| float(event, player, round.checked_sub(ago)?)),
            may_get_bye: player.card(round - 1).all(|outcome| outcome.is_played() || outcome.points() < Points::ONE),
            is_topscorer: event.total_rounds == Some(round) && score.halves as usize > round - 1,
        }
    }));
    field.sort_by_key(|entrant| Reverse(entrant.score));
    field
}

/// The score by which this round is paired.
fn score(player: &Player, round: usize) -> Points {
    player.points_after(round - 1) + player.acceleration.get(&round).copied().unwrap_or_default()
}

/// Article 1.4.
fn float(event: &Event, player: &Player, round: usize) -> Option<Float> {
    match player.outcome(round) {
        Outcome::Played { opponent, .. } => {
            let (own, other) = (score(player, round), score(&event.players[&opponent], round));
            (own != other).then_some(if own > other { Float::Down } else { Float::Up })
        }
        unplayed => (unplayed.points() > Points::ZERO).then_some(Float::Down),
    }
}
