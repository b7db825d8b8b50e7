//! The months by which gains of rating are ranked.

use std::{fmt, str::FromStr};

use flagfall_game::Moment;
use jiff::{Timestamp, civil::Date, tz::TimeZone};

/// A calendar month in UTC.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Season(Date);

impl Season {
    pub fn at(moment: Moment) -> Self {
        Self(Timestamp::from_millisecond(moment.0).unwrap_or_default().to_zoned(TimeZone::UTC).date().first_of_month())
    }
}

impl fmt::Display for Season {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.strftime("%Y-%m").fmt(f)
    }
}

impl FromStr for Season {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Date::strptime("%Y-%m-%d", format!("{}-01", text.trim()))
            .map(Self)
            .or(Err("a season is a month, such as 2026-12"))
    }
}
