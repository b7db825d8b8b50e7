//! Pairing one bracket. The rules try candidates in a fixed order and take the first of the best. The same one is
//! found here by narrowing all complete rounds: first by the criteria (article 2), then by that order (article 4).
//!
//! A player is a place in the field, so the lower number is the higher player, and the bye comes after all.

use std::ops::Range;

use super::{
    colours,
    entrant::{Entrant, Float},
    history::{History, Strength},
};
use crate::{Colour, matching::Matchings};

pub struct Bracket<'a> {
    field: &'a [Entrant],
    moved_down: Vec<usize>,
    residents: Range<usize>,
}

/// The scoregroup that starts at this place. After the last it is empty.
fn scoregroup(field: &[Entrant], first: usize) -> Range<usize> {
    first..first + field[first..].iter().take_while(|entrant| entrant.score == field[first].score).count()
}

/// Keeps the rounds in which this holds for the fewest of these players and their opponents, and says for how many.
fn fewest(rounds: &mut Matchings, players: &[usize], holds: impl Fn(usize, usize) -> bool) -> usize {
    rounds.minimise(players, |player, opponent| usize::from(holds(player, opponent)))
}

impl<'a> Bracket<'a> {
    pub fn first(field: &'a [Entrant]) -> Self {
        Self { field, moved_down: Vec::new(), residents: scoregroup(field, 0) }
    }

    /// Settles its pairs, and gives the next bracket.
    pub fn pair(self, rounds: &mut Matchings) -> Option<Self> {
        let players = Vec::from_iter(self.moved_down.iter().copied().chain(self.residents.clone()));
        let next = scoregroup(self.field, self.residents.end);
        self.choose_downfloaters(rounds, &players, &next);
        self.honour_colours(rounds, &players);
        self.avoid_repeated_floats(rounds, &players[self.moved_down.len()..]);
        self.pair_moved_down(rounds);
        self.pair_remainder(rounds);

        let (moved_down, paired): (Vec<_>, Vec<_>) = players.iter().partition(|&&it| self.is_below(rounds.mate(it)));
        rounds.settle(&paired);
        (!next.is_empty()).then_some(Self { field: self.field, moved_down, residents: next })
    }

    /// To have such an opponent is to float down.
    fn is_below(&self, opponent: usize) -> bool {
        opponent >= self.residents.end
    }

    /// Like [`fewest`], for one score after another, from the highest.
    fn lowest_scores(&self, rounds: &mut Matchings, players: &[usize], holds: impl Fn(usize, usize) -> bool) {
        for equals in players.chunk_by(|&a, &b| self.field[a].score == self.field[b].score) {
            fewest(rounds, equals, &holds);
        }
    }

    /// C5 to C9.
    fn choose_downfloaters(&self, rounds: &mut Matchings, players: &[usize], next: &Range<usize>) {
        let bye = (self.field.len() % 2 == 1).then_some(self.field.len());
        rounds.minimise(bye.as_slice(), |_, player| self.field[player].score.halves as usize);

        let downfloaters = fewest(rounds, players, |_, opponent| self.is_below(opponent));
        self.lowest_scores(rounds, &self.moved_down, |_, opponent| self.is_below(opponent));

        let with_next = Vec::from_iter(players.iter().copied().chain(next.clone()));
        fewest(rounds, &with_next, |_, opponent| opponent >= next.end);
        self.lowest_scores(rounds, players, |_, opponent| opponent >= next.end);

        if let Some(bye) = bye.filter(|&bye| downfloaters == 1 && !self.is_below(rounds.mate(bye))) {
            rounds.minimise(&[bye], |_, player| self.field[player].unplayed_rounds);
        }
    }

    /// C10 to C13.
    fn honour_colours(&self, rounds: &mut Matchings, players: &[usize]) {
        let field = self.field;
        let excesses: [fn(&History, Colour) -> bool; 2] = [|had, next| had.surplus(next) >= 2, History::ends_with_two];
        for is_excess in excesses {
            fewest(rounds, players, |player, opponent| {
                !self.is_below(opponent) && (field[player].is_topscorer || field[opponent].is_topscorer) && {
                    let higher = colours::allocate(&field[player.min(opponent)], &field[player.max(opponent)]);
                    is_excess(&field[player].colours, if player < opponent { higher } else { !higher })
                }
            });
        }
        for strength in [Strength::Mild, Strength::Strong] {
            fewest(rounds, players, |player, opponent| {
                !self.is_below(opponent) && colours::clash(&field[player], &field[opponent]) >= Some(strength)
            });
        }
    }

    /// C14 to C21.
    fn avoid_repeated_floats(&self, rounds: &mut Matchings, residents: &[usize]) {
        let had = |player: usize, float, ago: usize| self.field[player].floats[ago] == Some(float);
        let down_again = |ago| move |player, opponent| self.is_below(opponent) && had(player, Float::Down, ago);
        let up_again = |ago| move |_, opponent| !self.is_below(opponent) && had(opponent, Float::Up, ago);
        for ago in [0, 1] {
            fewest(rounds, residents, down_again(ago));
            fewest(rounds, &self.moved_down, up_again(ago));
        }
        for ago in [0, 1] {
            self.lowest_scores(rounds, &self.moved_down, down_again(ago));
            self.lowest_scores(rounds, &self.moved_down, up_again(ago));
        }
    }

    /// The first set of them that can be paired (4.4), and then the first transposition (4.2).
    fn pair_moved_down(&self, rounds: &mut Matchings) {
        let mut paired = self.moved_down.clone();
        paired.retain(|&player| fewest(rounds, &[player], |_, opponent| self.is_below(opponent)) == 0);
        paired.into_iter().for_each(|player| rounds.take_lowest_mate(player));
    }

    /// The first exchange (4.3), and then the first transposition. S1 ends up as the higher player of each pair.
    fn pair_remainder(&self, rounds: &mut Matchings) {
        let remainder = Vec::from_iter(self.residents.clone().filter(|&it| rounds.mate(it) >= self.residents.start));
        let leads = |player: usize, opponent: usize| player < opponent && !self.is_below(opponent);
        let (s1, s2) = remainder.split_at(remainder.iter().filter(|&&it| leads(it, rounds.mate(it))).count());

        let exchanged = fewest(rounds, s2, leads);
        if exchanged > 0 {
            // The sums that 4.3 compares differ by how far the exchanged players are from the border of S1 and S2.
            let mut distances = vec![0; self.residents.end];
            for (distance, &player) in s1.iter().rev().enumerate().chain(s2.iter().enumerate()) {
                distances[player] = distance;
            }
            let is_exchanged = |player, opponent| leads(player, opponent) == (player >= s2[0]);
            rounds.minimise(&remainder, |player, opponent| {
                distances[player] * usize::from(is_exchanged(player, opponent))
            });
            for nearest_first in [Vec::from_iter(s1.iter().rev()), Vec::from_iter(s2)] {
                let mut wanted = exchanged;
                for &player in nearest_first {
                    if wanted > 0 && fewest(rounds, &[player], |_, opponent| !is_exchanged(player, opponent)) == 0 {
                        wanted -= 1;
                    }
                }
            }
        }
        for player in remainder.iter().copied() {
            if leads(player, rounds.mate(player)) {
                rounds.take_lowest_mate(player);
            }
        }
    }
}
