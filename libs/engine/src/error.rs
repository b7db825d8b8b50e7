//! The ways in which an engine fails.

use std::{io, path::PathBuf, process::ExitStatus, time::Duration};

const MAX_QUOTED_CHARS: usize = 100;

#[derive(Debug, thiserror::Error)]
#[error("the engine {} {fault}", program.display())]
pub struct Error {
    pub program: PathBuf,
    pub fault: Fault,
}

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot be started: {0}")]
    Missing(io::Error),
    #[error("hangs: it gave no answer to `{question}` in {patience:?}")]
    Hung { question: String, patience: Duration },
    #[error("crashed or quit ({0})")]
    Crashed(ExitStatus),
    #[error("printed nonsense: {0}")]
    Nonsense(String),
}

impl Fault {
    pub(crate) fn nonsense(what: &str, line: &str) -> Self {
        Self::Nonsense(format!("{what}, in {:?}", String::from_iter(line.chars().take(MAX_QUOTED_CHARS))))
    }
}
