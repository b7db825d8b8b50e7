//! How a process shows itself to its operator: logs, metrics and probes.

mod logs;
mod probes;

pub use logs::{LogFormat, Rarely, start_logging};
pub use probes::{Condition, Readiness, probes};
#[doc(hidden)]
pub use tracing;
