//! What an honest player does in a situation. `examples/calibrate` fits it.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::{Grade, Situation, TimeControl};

pub const FEATURES: usize = 11;
const GRADES: usize = Grade::ALL.len();

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Model {
    /// For each grade but the last, a logistic regression: the odds of that grade, given that the move is no better.
    pub weights: [[f64; FEATURES]; GRADES - 1],
    /// The mean loss of each grade.
    pub losses: [f64; GRADES],
    /// How much more a game's credit varies than it would if its moves were independent.
    pub dispersion: f64,
    /// The correlation of think time with difficulty at a pace of 0, and what each step of pace adds.
    pub rhythm: [f64; 2],
}

/// Who played, and with how much time.
#[derive(Debug, Clone, Copy)]
pub struct Player {
    pub rating: u32,
    pub time_control: TimeControl,
}

/// The chance of each grade.
#[derive(Debug, Clone, Copy)]
pub struct Expectation([f64; GRADES]);

impl Player {
    /// The logarithm of the time for 40 moves: 0 for five minutes.
    pub fn pace(self) -> f64 {
        let TimeControl { base_ms, increment_ms } = self.time_control;
        let seconds = (f64::from(base_ms) + 40.0 * f64::from(increment_ms)) / 1e3;
        (seconds.clamp(15.0, 7_200.0) / 300.0).ln()
    }

    pub fn features(self, situation: &Situation) -> [f64; FEATURES] {
        let strength = (f64::from(self.rating.clamp(600, 3_200)) - 1_600.0) / 400.0;
        let [best, second, third] = situation.points;
        let gap = |other: f64| (best - other).max(0.0).sqrt();
        [
            1.0,
            strength,
            // Skill shows most where the moves differ.
            strength * gap(third),
            self.pace(),
            gap(second),
            gap(third),
            best - 0.5,
            (best - 0.5).abs(),
            (f64::from(situation.legal_moves) / 30.0).ln(),
            situation.best_captures.into(),
            situation.best_takes_back.into(),
        ]
    }
}

impl Model {
    /// To rated Lichess games, as Stockfish 15.1 sees them.
    pub fn fitted() -> &'static Self {
        static FITTED: LazyLock<Model> =
            LazyLock::new(|| serde_json::from_str(include_str!("model.json")).expect("the fitting tool wrote it"));
        &FITTED
    }

    pub fn expect(&self, player: Player, situation: &Situation) -> Expectation {
        let features = player.features(situation);
        let mut chances = [0.0; GRADES];
        let mut rest = 1.0;
        for (chance, weights) in chances.iter_mut().zip(&self.weights) {
            let log_odds: f64 = weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum();
            *chance = rest / (1.0 + (-log_odds).exp());
            rest -= *chance;
        }
        chances[GRADES - 1] = rest;
        Expectation(chances)
    }
}

impl Expectation {
    pub fn of_agreement(&self) -> f64 {
        self.0[Grade::Best as usize]
    }

    pub fn mean(&self, value: impl Fn(Grade) -> f64) -> f64 {
        Grade::ALL.into_iter().zip(self.0).map(|(grade, chance)| chance * value(grade)).sum()
    }
}
