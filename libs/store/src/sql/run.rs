//! The lives of processes.

use super::statement::Value;

/// One run of a process. A shard that rejoins starts a new one.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunId(pub String);

impl RunId {
    pub fn from_entropy(entropy: u64) -> Self {
        Self(format!("{entropy:016x}"))
    }

    /// What its appending connection is called in `pg_stat_activity`.
    pub(crate) fn application_name(&self) -> String {
        format!("flagfall-append-{}", self.0)
    }
}

impl From<&RunId> for Value {
    fn from(run: &RunId) -> Self {
        run.0.as_str().into()
    }
}
