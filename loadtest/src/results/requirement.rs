//! A threshold on a figure, such as `p95_ms < 150`.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use super::{Group, Results, figures};

/// Longer signs first, since they contain the shorter ones.
const COMPARISONS: [(&str, &[Ordering]); 8] = [
    ("<=", &[Less, Equal]),
    (">=", &[Greater, Equal]),
    ("==", &[Equal]),
    ("≤", &[Less, Equal]),
    ("≥", &[Greater, Equal]),
    ("<", &[Less]),
    (">", &[Greater]),
    ("=", &[Equal]),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    figure: String,
    comparison: (&'static str, &'static [Ordering]),
    limit: f64,
}

impl Requirement {
    /// Says how the results fall short, if they do.
    pub fn shortfall(&self, results: &Results) -> Option<String> {
        match results.figure(&self.figure) {
            Some(value) if self.comparison.1.contains(&value.total_cmp(&self.limit)) => None,
            Some(value) => Some(format!("{self} is required, and it is {}", figures::rounded(value))),
            None => Some(format!("{self} is required, and this run does not measure it")),
        }
    }
}

impl FromStr for Requirement {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let split = |comparison: (&'static str, _)| Some((comparison, text.split_once(comparison.0)?));
        let (comparison, (figure, limit)) =
            COMPARISONS.into_iter().find_map(split).context("write a requirement like 'p95_ms < 150'")?;
        let figure = figure.trim().to_lowercase();
        let names = figures::names();
        let is_known = names.contains(&figure) || Group::could_have_figure(&figure);
        ensure!(is_known, "there is no figure `{figure}`; choose from {}", names.join(", "));
        let number = limit.trim().parse().ok().filter(|limit: &f64| limit.is_finite());
        Ok(Self {
            figure,
            comparison,
            limit: number.with_context(|| format!("{:?} is no plain number", limit.trim()))?,
        })
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.figure, self.comparison.0, self.limit)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::tests::part;

    #[test]
    fn a_requirement_is_met_only_by_a_figure_that_was_measured() {
        let shortfall = |text: &str| text.parse::<Requirement>().unwrap().shortfall(&part("1/1", &[8, 64]));
        assert_eq!(["p95_ms<=64", " P50_MS < 9 ", "moves = 2", "errors==0"].map(shortfall), [None, None, None, None]);
        assert_eq!(shortfall("p95_ms<64").unwrap(), "p95_ms < 64 is required, and it is 64");
        assert!(shortfall("wait_p95_ms<1").unwrap().contains("does not measure"));
        assert!("p95_ms < 150ms".parse::<Requirement>().is_err());
        assert!("p96_ms < 1".parse::<Requirement>().unwrap_err().to_string().contains("no figure `p96_ms`"));
    }
}
