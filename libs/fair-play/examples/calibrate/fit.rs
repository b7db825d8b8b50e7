//! Fits the model of honest play.

use anyhow::{Result, ensure};
use flagfall_fair_play::{Grade, Model, Reviewed};

use crate::sample::Side;

const MIN_MOVES_OF_A_GRADE: usize = 100;
const NEWTON_STEPS: usize = 10;
/// Keeps a feature that never varies, as in a file of one time control, from making the equations singular.
const RIDGE: f64 = 1e-3;

pub fn fit(sides: &[Side]) -> Result<Model> {
    let choices = Vec::from_iter(sides.iter().flat_map(|side| {
        side.moves.iter().filter_map(Reviewed::choice).map(|choice| (side.player.features(&choice.situation), choice))
    }));
    let mut losses = [0.0; Grade::ALL.len()];
    for grade in Grade::ALL {
        let its = Vec::from_iter(choices.iter().filter(|(_, it)| it.grade == grade).map(|(_, it)| it.loss));
        ensure!(its.len() >= MIN_MOVES_OF_A_GRADE, "too few games: only {} moves are graded {grade:?}", its.len());
        losses[grade as usize] = its.iter().sum::<f64>() / its.len() as f64;
    }
    let weights = std::array::from_fn(|index| {
        let grade = Grade::ALL[index];
        let no_better = choices.iter().filter(|(_, choice)| choice.grade >= grade);
        logistic(&Vec::from_iter(no_better.map(|(features, choice)| (*features, choice.grade == grade))))
    });
    let mut model = Model { weights, losses, dispersion: 1.0, rhythm: [0.0; 2] };

    let games = Vec::from_iter(sides.iter().map(|side| (side.player.pace().min(1.0), side.weigh(&model))));
    let squares: f64 = games.iter().map(|(_, game)| game.credit.excess().powi(2)).sum();
    model.dispersion = squares / games.iter().map(|(_, game)| game.variance).sum::<f64>();
    model.rhythm = solve(games.iter().map(|(pace, game)| ([1.0, *pace], game.rhythm_weight.into(), game.rhythm.seen)));
    eprintln!("Fitted to {} moves of {} games.", choices.len(), sides.len() / 2);

    // More digits would be noise, and would differ between machines.
    let numbers = model.weights.iter_mut().flatten().chain(&mut model.losses).chain(&mut model.rhythm);
    numbers.chain([&mut model.dispersion]).for_each(|number| *number = (*number * 1e4).round() / 1e4);
    Ok(model)
}

/// Maximum likelihood, by Newton's method.
fn logistic<const N: usize>(rows: &[([f64; N], bool)]) -> [f64; N] {
    (0..NEWTON_STEPS).fold([0.0; N], |weights, _| {
        let step = solve(rows.iter().map(|&(features, happened)| {
            let log_odds: f64 = weights.iter().zip(features).map(|(weight, feature)| weight * feature).sum();
            let chance = 1.0 / (1.0 + (-log_odds).exp());
            (features, chance * (1.0 - chance), f64::from(happened) - chance)
        }));
        std::array::from_fn(|index| weights[index] + step[index])
    })
}

/// Weighted least squares, from rows of features, a weight, and the target times that weight.
fn solve<const N: usize>(rows: impl Iterator<Item = ([f64; N], f64, f64)>) -> [f64; N] {
    let mut equations: [([f64; N], f64); N] =
        std::array::from_fn(|row| (std::array::from_fn(|column| if row == column { RIDGE } else { 0.0 }), 0.0));
    let add = |(left, right): &mut ([f64; N], f64), factor: f64, other: ([f64; N], f64)| {
        left.iter_mut().zip(other.0).for_each(|(cell, value)| *cell += factor * value);
        *right += factor * other.1;
    };
    for (features, weight, target) in rows {
        for (equation, feature) in equations.iter_mut().zip(features) {
            add(equation, feature, (features.map(|value| weight * value), target));
        }
    }
    // The matrix is positive definite, so elimination needs no pivoting.
    for column in 0..N {
        let pivot = equations[column];
        for (_, equation) in equations.iter_mut().enumerate().filter(|&(row, _)| row != column) {
            add(equation, -equation.0[column] / pivot.0[column], pivot);
        }
    }
    std::array::from_fn(|row| equations[row].1 / equations[row].0[row])
}
