//! Glicko-2, with each game as a rating period of its own.

use std::{collections::BTreeMap, ops::Index};

use flagfall_game::{Moment, RatingKey};
use serde::Deserialize;
use skillratings::{
    Outcomes,
    glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period},
};
use utoipa::ToSchema;

const PROVISIONAL_ABOVE: f64 = 110.0;
/// The floor keeps a busy player's rating able to move.
const DEVIATION: (f64, f64) = (45.0, 350.0);
/// Time without a game adds as much doubt as one empty rating period for each this long.
const IDLE_PERIOD_MS: f64 = 5.0 * 86_400_000.0;
/// Rating points for one unit of Glicko-2's own scale.
const SCALE: f64 = 173.7178;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rating {
    pub glicko: Glicko2Rating,
    pub games: u32,
    pub updated_at: Moment,
}

impl Rating {
    fn initial(rating: i32) -> Self {
        Self { glicko: Glicko2Rating { rating: rating.into(), ..Default::default() }, games: 0, updated_at: Moment(0) }
    }

    pub fn shown(&self) -> i32 {
        self.glicko.rating.round() as i32
    }

    pub fn deviation(&self, now: Moment) -> u32 {
        self.at(now).deviation.round() as u32
    }

    pub fn is_provisional(&self, now: Moment) -> bool {
        self.at(now).deviation > PROVISIONAL_ABOVE
    }

    fn at(&self, now: Moment) -> Glicko2Rating {
        let periods = (now.0 - self.updated_at.0).max(0) as f64 / IDLE_PERIOD_MS;
        let deviation = self.glicko.deviation.hypot(SCALE * self.glicko.volatility * periods.sqrt());
        Glicko2Rating { deviation: deviation.min(DEVIATION.1), ..self.glicko }
    }

    /// After one rating period with these results.
    pub fn after(&self, results: &[(Rating, Outcomes)], now: Moment) -> Self {
        let opponents = Vec::from_iter(results.iter().map(|(opponent, outcome)| (opponent.at(now), *outcome)));
        let new = glicko2_rating_period(&self.at(now), &opponents, &Glicko2Config::new());
        let glicko = Glicko2Rating { deviation: new.deviation.clamp(DEVIATION.0, DEVIATION.1), ..new };
        Self { glicko, games: self.games + results.len() as u32, updated_at: now }
    }
}

/// All of one player's ratings.
#[derive(Debug, Clone, PartialEq)]
pub struct Ratings {
    initial: Rating,
    played: BTreeMap<RatingKey, Rating>,
}

impl Ratings {
    pub fn initial(rating: i32) -> Self {
        Self { initial: Rating::initial(rating), played: BTreeMap::new() }
    }

    /// What each of them starts from.
    pub fn first(&self) -> i32 {
        self.initial.shown()
    }

    pub fn set(&mut self, key: RatingKey, rating: Rating) {
        self.played.insert(key, rating);
    }
}

impl Index<RatingKey> for Ratings {
    type Output = Rating;

    fn index(&self, key: RatingKey) -> &Rating {
        self.played.get(&key).unwrap_or(&self.initial)
    }
}

/// From 400 to 3,200.
#[derive(Debug, Clone, Copy, Deserialize, ToSchema)]
#[serde(try_from = "i64")]
pub struct InitialRating(pub i32);

impl Default for InitialRating {
    fn default() -> Self {
        Self(1_500)
    }
}

impl TryFrom<i64> for InitialRating {
    type Error = &'static str;

    fn try_from(rating: i64) -> Result<Self, Self::Error> {
        if (400..=3_200).contains(&rating) { Ok(Self(rating as i32)) } else { Err("a rating is from 400 to 3,200") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rated(rating: f64, deviation: f64) -> Rating {
        Rating { glicko: Glicko2Rating { rating, deviation, volatility: 0.06 }, games: 0, updated_at: Moment(0) }
    }

    /// From "Example of the Glicko-2 system" by Mark Glickman, which rounds at each step.
    #[test]
    fn glickmans_worked_example_comes_out() {
        let results = [
            (rated(1_400.0, 30.0), Outcomes::WIN),
            (rated(1_550.0, 100.0), Outcomes::LOSS),
            (rated(1_700.0, 300.0), Outcomes::LOSS),
        ];
        let Glicko2Rating { rating, deviation, volatility } = rated(1_500.0, 200.0).after(&results, Moment(0)).glicko;
        assert!((rating - 1_464.06).abs() < 0.02, "{rating}");
        assert!((deviation - 151.52).abs() < 0.01, "{deviation}");
        assert!((volatility - 0.05999).abs() < 0.00001, "{volatility}");
    }

    #[test]
    fn a_rating_is_provisional_at_first_and_again_after_years_away() {
        let mut rating = Rating::initial(1_500);
        assert!(rating.is_provisional(Moment(0)));
        for _ in 0..12 {
            rating = rating.after(&[(rated(1_500.0, 60.0), Outcomes::DRAW)], Moment(0));
        }
        assert!(!rating.is_provisional(Moment(0)));
        assert!(rating.is_provisional(Moment(2 * 365 * 86_400_000)));
    }
}
