//! How work is dealt out to machines and to their processes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MAX_PARTS: usize = 1_000;

/// Every `of`th item, starting with `index`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub index: usize,
    pub of: usize,
}

impl Share {
    pub const ALL: Self = Self { index: 0, of: 1 };

    pub fn has(self, item: usize) -> bool {
        item % self.of == self.index
    }

    pub fn of_range(self, total: usize) -> impl ExactSizeIterator<Item = usize> {
        (self.index..total).step_by(self.of)
    }

    pub fn split(self, ways: usize) -> impl Iterator<Item = Self> {
        (0..ways).map(move |way| Self { index: self.index + way * self.of, of: self.of * ways })
    }
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        match text.split_once('/').and_then(|(part, of)| number(part).zip(number(of))) {
            Some((part, of)) if (1..=of).contains(&part) && of <= MAX_PARTS => Ok(Self { index: part - 1, of }),
            _ => Err(format!("write the second of three parts as 2/3; there can be up to {MAX_PARTS}")),
        }
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.of)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_item_goes_to_exactly_one_process_of_one_machine() {
        let processes = [("1/2", 3), ("2/2", 1)].map(|(part, ways)| part.parse::<Share>().unwrap().split(ways));
        let mut items: Vec<_> = processes.into_iter().flatten().flat_map(|share| share.of_range(20)).collect();
        items.sort_unstable();
        assert_eq!(items, (0..20).collect::<Vec<_>>());
    }
}
