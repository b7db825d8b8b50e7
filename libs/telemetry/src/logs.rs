//! Structured logs on stderr.

use std::{
    io::{IsTerminal, stderr},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tracing_subscriber::EnvFilter;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LogFormat {
    Text,
    Json,
}

/// `filter` is a level, or a list of directives such as `info,flagfall_shard=debug`.
pub fn start_logging(format: LogFormat, filter: &str) -> Result<(), tracing_subscriber::filter::ParseError> {
    let logger = tracing_subscriber::fmt().with_env_filter(EnvFilter::try_new(filter)?).with_writer(stderr);
    match format {
        LogFormat::Text => logger.with_ansi(stderr().is_terminal()).with_target(false).init(),
        LogFormat::Json => logger.json().flatten_event(true).init(),
    }
    Ok(())
}

/// Lets one line a second through, so that neither a flood of requests nor an outage can flood the log.
#[derive(Debug, Default)]
pub struct Rarely(Mutex<(Option<Instant>, u64)>);

impl Rarely {
    pub const fn new() -> Self {
        Self(Mutex::new((None, 0)))
    }

    /// If a line may be written now, how many were skipped before it.
    pub fn pass(&self) -> Option<u64> {
        let (last, skipped) = &mut *self.0.lock();
        if last.is_some_and(|last| last.elapsed() < Duration::from_secs(1)) {
            *skipped += 1;
            return None;
        }
        *last = Some(Instant::now());
        Some(std::mem::take(skipped))
    }
}

/// Logs at this level, at most once a second from each place in the code.
#[macro_export]
macro_rules! log_rarely {
    ($level:ident, $($line:tt)+) => {{
        static RARELY: $crate::Rarely = $crate::Rarely::new();
        if let Some(skipped) = RARELY.pass() {
            $crate::tracing::$level!(skipped = (skipped > 0).then_some(skipped), $($line)+);
        }
    }};
}

#[macro_export]
macro_rules! warn_rarely {
    ($($line:tt)+) => { $crate::log_rarely!(warn, $($line)+) };
}
