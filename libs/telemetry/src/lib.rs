//! How a process shows itself to its operator: logs, traces, metrics and probes.

mod catalogue;
mod export;
mod logs;
mod probes;
mod trace;

pub use catalogue::Role;
pub use export::{Exporter, TracingError};
pub use logs::{LogFormat, Rarely, start_logging};
pub use probes::{Condition, Readiness, probes};
pub use trace::{TraceParent, is_sampled};
#[doc(hidden)]
pub use tracing;
