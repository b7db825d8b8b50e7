//! The names of the leaderboards.

use std::fmt::Display;

use flagfall_game::Speed;

pub fn global(speed: Speed) -> String {
    speed.to_string()
}

pub fn regional(speed: Speed, region: &str) -> String {
    format!("{speed}:region:{region}")
}

pub fn seasonal(speed: Speed, season: impl Display) -> String {
    format!("{speed}:season:{season}")
}
