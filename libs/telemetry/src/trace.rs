//! Which moves are traced, and how a trace travels with one from process to process.
//!
//! The choice is made once, at the gateway, before any span exists. A move that is not chosen carries no parent, and
//! costs each later step one comparison.

use std::{fmt, sync::OnceLock};

use opentelemetry::{
    Context, SpanId, TraceFlags, TraceId,
    trace::{SpanContext, TraceContextExt, TraceState},
};
use tracing::Span;
use tracing_opentelemetry::OpenTelemetrySpanExt;

/// Unset while nothing is exported.
pub(crate) static SAMPLED_SHARE: OnceLock<f64> = OnceLock::new();

/// Whether to begin a trace now.
pub fn is_sampled() -> bool {
    SAMPLED_SHARE.get().is_some_and(|&share| rand::random_bool(share))
}

/// A span of a sampled trace, as another process knows it. It displays as a W3C `traceparent`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TraceParent {
    trace: [u8; 16],
    span: [u8; 8],
}

impl TraceParent {
    /// `None` for a span that is not exported.
    pub fn of(span: &Span) -> Option<Self> {
        if span.is_none() {
            return None;
        }
        let context = span.context();
        let ids = context.span().span_context().clone();
        ids.is_sampled().then(|| Self { trace: ids.trace_id().to_bytes(), span: ids.span_id().to_bytes() })
    }

    /// Makes a new span a child of this one.
    pub fn adopt(self, span: Span) -> Span {
        let trace = TraceId::from_bytes(self.trace);
        let parent = SpanId::from_bytes(self.span);
        let remote = SpanContext::new(trace, parent, TraceFlags::SAMPLED, true, TraceState::NONE);
        // It fails only in a process that exports nothing.
        span.set_parent(Context::new().with_remote_span_context(remote)).ok();
        span
    }

    /// `None` for anything but a valid, sampled `traceparent`: a broken header must not cost a move.
    pub fn read(text: &[u8]) -> Option<Self> {
        let mut fields = str::from_utf8(text).ok()?.split('-').skip(1);
        let mut field = |digits| {
            let field = fields.next().filter(|field| field.len() == digits)?;
            u128::from_str_radix(field, 16).ok().filter(|&value| value != 0)
        };
        let trace = field(32)?;
        let span = field(16)? as u64;
        let flags = field(2)?;
        (flags & 1 == 1).then_some(Self { trace: trace.to_be_bytes(), span: span.to_be_bytes() })
    }
}

impl fmt::Display for TraceParent {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        write!(to, "00-{:032x}-{:016x}-01", u128::from_be_bytes(self.trace), u64::from_be_bytes(self.span))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_sampled_traceparent_is_followed() {
        let read = |text: &str| TraceParent::read(text.as_bytes()).map(|parent| parent.to_string());
        let good = "00-0af7651916cd43dd8448eb211c80319c-00ad6b7169203331-01";
        assert_eq!(read(good).as_deref(), Some(good));
        let zero = good.replace("00ad6b7169203331", "0000000000000000");
        for bad in ["", "nonsense", &good[..40], &good.replace("-01", "-00"), &good.replace('c', "g"), &zero] {
            assert_eq!(read(bad), None, "{bad}");
        }
    }
}
