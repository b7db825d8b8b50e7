//! Structured logs on stderr.

use std::{
    fmt,
    io::{IsTerminal, stderr},
    time::{Duration, Instant},
};

use opentelemetry::{Context, trace::TraceContextExt};
use parking_lot::Mutex;
use tracing::{Event, Metadata};
use tracing_subscriber::{
    EnvFilter, Layer, Registry,
    filter::{FilterExt, ParseError, filter_fn},
    fmt::{
        FmtContext, FormatEvent,
        format::{Format, Json, JsonFields, Writer},
    },
    layer::SubscriberExt,
};

use crate::Exporter;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LogFormat {
    Text,
    Json,
}

/// `filter` is a level, or a list of directives such as `info,flagfall_shard=debug`. It has no say over spans.
pub fn start_logging(format: LogFormat, filter: &str, exporter: Option<&Exporter>) -> Result<(), ParseError> {
    let lines = tracing_subscriber::fmt::layer().with_writer(stderr);
    let lines = match format {
        LogFormat::Text => lines.with_ansi(stderr().is_terminal()).with_target(false).boxed(),
        LogFormat::Json => {
            let json = Format::default().json().flatten_event(true).with_current_span(false).with_span_list(false);
            lines.fmt_fields(JsonFields::new()).event_format(WithTraceIds(json)).boxed()
        }
    };
    let mut layers = vec![lines.with_filter(EnvFilter::try_new(filter)?.and(filter_fn(is_line))).boxed()];
    layers.extend(exporter.map(|exporter| {
        let spans = tracing_opentelemetry::layer().with_tracer(exporter.tracer()).with_tracked_inactivity(false);
        let spans = spans.with_location(false).with_threads(false).with_target(false);
        spans.with_filter(filter_fn(|what| what.is_span() && what.target().starts_with("flagfall"))).boxed()
    }));
    // Not `init`, which also forwards the `log` crate: there, the WebSocket library writes whole messages and headers.
    tracing::subscriber::set_global_default(Registry::default().with(layers)).expect("logging starts once");
    Ok(())
}

/// Libraries trace the bytes that they send, and tokens are among those. Of their lines, `trace` is never written.
fn is_line(what: &Metadata) -> bool {
    !what.is_span() && (*what.level() != tracing::Level::TRACE || what.target().starts_with("flagfall"))
}

/// Puts `trace_id` and `span_id` into the lines that a sampled move causes.
struct WithTraceIds(Format<Json>);

impl FormatEvent<Registry, JsonFields> for WithTraceIds {
    fn format_event(&self, within: &FmtContext<Registry, JsonFields>, mut to: Writer, event: &Event) -> fmt::Result {
        let ids = Context::map_current(|context| context.span().span_context().clone());
        if !ids.is_valid() {
            return self.0.format_event(within, to, event);
        }
        let mut line = String::new();
        self.0.format_event(within, Writer::new(&mut line), event)?;
        let fields = line.trim_end().strip_suffix('}').ok_or(fmt::Error)?;
        writeln!(to, r#"{fields},"trace_id":"{}","span_id":"{}"}}"#, ids.trace_id(), ids.span_id())
    }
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
