//! The names of the leaderboards.

use std::fmt::Display;

use flagfall_game::RatingKey;

pub fn global(rating: RatingKey) -> String {
    rating.to_string()
}

pub fn regional(rating: RatingKey, region: &str) -> String {
    format!("{rating}:region:{region}")
}

pub fn seasonal(rating: RatingKey, season: impl Display) -> String {
    format!("{rating}:season:{season}")
}
