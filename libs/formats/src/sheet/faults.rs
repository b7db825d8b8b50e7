//! What is wrong with a list, by row.

use std::fmt::Display;

use flagfall_api::{ApiError, Code};

const MAX_FAULTS_SHOWN: usize = 10;

/// All that is wrong with a list, so that it can be corrected in one go.
#[derive(Default)]
pub struct Faults(Vec<(usize, String)>);

impl Faults {
    pub fn add(&mut self, row: usize, cause: impl Display) {
        self.0.push((row, cause.to_string()));
    }

    pub fn check(mut self) -> Result<(), ApiError> {
        if self.0.is_empty() {
            return Ok(());
        }
        self.0.sort_by_key(|(row, _)| *row);
        let lines = self.0.iter().take(MAX_FAULTS_SHOWN).map(|(row, cause)| format!("\nRow {row}: {cause}."));
        let more = match self.0.len().saturating_sub(MAX_FAULTS_SHOWN) {
            0 => String::new(),
            more => format!("\nAnd {more} more."),
        };
        Err(Code::BadRequest.because(format!("Nothing was done. Correct the list.{}{more}", String::from_iter(lines))))
    }
}

pub(super) fn fault<T>(row: usize, cause: impl Display) -> Result<T, ApiError> {
    Err(Faults(vec![(row, cause.to_string())]).check().expect_err("there is a fault"))
}

/// A cell as a message may repeat it.
pub(super) fn quoted(cell: &str) -> String {
    let shown: String = cell.chars().take(40).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("\"{shown}{}\"", if cell.chars().nth(40).is_some() { "…" } else { "" })
}

/// For what is wrong with the whole file.
pub(super) fn refusal(cause: impl Display) -> ApiError {
    Code::BadRequest.because(format!("Nothing was done. {cause}."))
}
