//! What one player's games show, as sums. The evidence of several games is the sum of each one's.

use std::{iter::Sum, ops::Add};

use serde::{Deserialize, Serialize};

use crate::{Grade, Model, Player, Reviewed};

/// With fewer, a correlation says nothing.
const MIN_TIMED_MOVES: usize = 6;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Evidence {
    pub games: u32,
    /// Those in which a move was counted.
    pub telling_games: u32,
    pub moves: u32,
    /// Moves that were the engine's first choice.
    pub agreement: Tally,
    pub loss: Tally,
    pub credit: Tally,
    /// Of the credit, in honest play.
    pub variance: f64,
    /// Moves with a think time, less one for each game.
    pub rhythm_weight: u32,
    /// Each game's correlation of think time with difficulty, times its weight.
    pub rhythm: Tally,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub seen: f64,
    pub expected: f64,
}

impl Evidence {
    /// From one player's moves in one game.
    pub fn weigh<'a>(model: &Model, player: Player, moves: impl IntoIterator<Item = &'a Reviewed>) -> Self {
        let mut sum = Self { games: 1, ..Self::default() };
        let mut timed = Vec::new();
        for reviewed in moves {
            let Some(choice) = reviewed.choice() else { continue };
            let honest = model.expect(player, &choice.situation);
            let credit = honest.mean(Grade::credit);
            sum.telling_games = 1;
            sum.moves += 1;
            sum.agreement.note((choice.grade == Grade::Best).into(), honest.of_agreement());
            sum.loss.note(choice.loss, honest.mean(|grade| model.losses[grade as usize]));
            sum.credit.note(choice.grade.credit(), credit);
            sum.variance += model.dispersion * honest.mean(|grade| (grade.credit() - credit).powi(2));
            timed.extend(reviewed.think_ms.map(|ms| [(f64::from(ms) / 1e3).ln_1p(), 1.0 - honest.of_agreement()]));
        }
        if timed.len() >= MIN_TIMED_MOVES {
            sum.rhythm_weight = timed.len() as u32 - 1;
            // Slower games than the fit had are not assumed to show a still closer link.
            let expected = model.rhythm[0] + model.rhythm[1] * player.pace().min(1.0);
            let weight = f64::from(sum.rhythm_weight);
            sum.rhythm.note(weight * correlation(&timed), weight * expected);
        }
        sum
    }
}

/// 0 if either value never changes.
fn correlation(pairs: &[[f64; 2]]) -> f64 {
    let means = [0, 1].map(|axis| pairs.iter().map(|pair| pair[axis]).sum::<f64>() / pairs.len() as f64);
    let moment = |a: usize, b: usize| pairs.iter().map(|it| (it[a] - means[a]) * (it[b] - means[b])).sum::<f64>();
    let spread = (moment(0, 0) * moment(1, 1)).sqrt();
    if spread > 1e-9 { moment(0, 1) / spread } else { 0.0 }
}

impl Tally {
    pub fn excess(self) -> f64 {
        self.seen - self.expected
    }

    fn note(&mut self, seen: f64, expected: f64) {
        *self = *self + Self { seen, expected };
    }
}

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { seen: self.seen + other.seen, expected: self.expected + other.expected }
    }
}

impl Add for Evidence {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            games: self.games + other.games,
            telling_games: self.telling_games + other.telling_games,
            moves: self.moves + other.moves,
            agreement: self.agreement + other.agreement,
            loss: self.loss + other.loss,
            credit: self.credit + other.credit,
            variance: self.variance + other.variance,
            rhythm_weight: self.rhythm_weight + other.rhythm_weight,
            rhythm: self.rhythm + other.rhythm,
        }
    }
}

impl Sum for Evidence {
    fn sum<I: Iterator<Item = Self>>(games: I) -> Self {
        games.fold(Self::default(), Add::add)
    }
}
