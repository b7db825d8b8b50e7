//! How unusual a player's evidence would be in honest play.

use std::f64::consts::SQRT_2;

use crate::Evidence;

pub const MIN_GAMES: u32 = 3;
pub const MIN_MOVES: u32 = 50;
/// Honest play reaches it three times in a thousand.
pub const FLAGGING_SCORE: f64 = 2.75;

// People differ from the model for good, by style or because their rating lags. More games do not average that out, so
// without these spreads anyone who is a little underrated would be flagged in the end. Both are assumed, not fitted.
const PERSONAL_CREDIT_SPREAD: f64 = 0.02;
const PERSONAL_RHYTHM_SPREAD: f64 = 0.05;

// Think times are easy to fake, and a poor connection blurs them, so they can only tip the scale.
const TIMING_WEIGHT: f64 = 0.3;
const MAX_TIMING: f64 = 3.0;

/// Scores are in standard deviations of honest play, and higher is more suspect.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Assessment {
    /// By how much the moves are better than the rating predicts.
    pub play: f64,
    /// By how much less than usual the think times follow the difficulty. Nothing without clocks.
    pub timing: Option<f64>,
    pub score: f64,
    /// Of so high a score in honest play, which is not the chance that the player is honest. Nothing if there are not
    /// enough games.
    pub chance: Option<f64>,
    /// Worth a person's look.
    pub is_flagged: bool,
}

impl Evidence {
    pub fn assess(&self) -> Assessment {
        let deviations = |excess: f64, variance: f64, spread: f64, count: u32| {
            (count > 0).then(|| excess / (variance + (spread * f64::from(count)).powi(2)).sqrt())
        };
        let play = deviations(self.credit.excess(), self.variance, PERSONAL_CREDIT_SPREAD, self.moves).unwrap_or(0.0);
        let weight = self.rhythm_weight;
        let timing = deviations(-self.rhythm.excess(), weight.into(), PERSONAL_RHYTHM_SPREAD, weight);
        let score = timing.map_or(play, |timing| {
            (play + TIMING_WEIGHT * timing.clamp(-MAX_TIMING, MAX_TIMING)) / TIMING_WEIGHT.hypot(1.0)
        });
        let is_enough = self.telling_games >= MIN_GAMES && self.moves >= MIN_MOVES;
        let chance = is_enough.then(|| libm::erfc(score / SQRT_2) / 2.0);
        Assessment { play, timing, score, chance, is_flagged: is_enough && score >= FLAGGING_SCORE }
    }
}
