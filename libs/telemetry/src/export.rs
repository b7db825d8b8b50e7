//! Sending spans by OTLP, as the standard `OTEL_*` variables say.
//!
//! Spans leave through a bounded queue and a thread of their own, so a dead collector loses spans and delays nothing.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Duration,
};

use opentelemetry::{Key, KeyValue, trace::TracerProvider};
use opentelemetry_otlp::{ExporterBuildError, RetryPolicy, WithHttpConfig};
use opentelemetry_sdk::{
    Resource,
    error::OTelSdkResult,
    resource::{EnvResourceDetector, ResourceDetector},
    trace::{Sampler, SdkTracer, SdkTracerProvider, SpanData, SpanExporter},
};

use crate::{Role, trace::SAMPLED_SHARE};

/// How long a stopping process waits for its last spans to leave.
const LAST_SPANS: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub enum TracingError {
    #[error("{0} is not valid: write {1}")]
    Variable(&'static str, &'static str),
    #[error("the OTEL_EXPORTER_OTLP_* variables are not valid: {0}")]
    Exporter(#[from] ExporterBuildError),
}

/// Dropping it sends the last spans.
pub struct Exporter(SdkTracerProvider);

impl Exporter {
    /// `None` unless an endpoint is set. Call it outside the async runtime.
    pub fn start(role: Role) -> Result<Option<Self>, TracingError> {
        let variable = |name: &str| Some(std::env::var(name).ok()?.trim().to_owned()).filter(|text| !text.is_empty());
        let Some(share) = sampled_share(variable)? else { return Ok(None) };
        let otlp = opentelemetry_otlp::SpanExporter::builder().with_http().with_retry_policy(RetryPolicy::disabled());
        let listed_name = EnvResourceDetector::new().detect().get(&Key::new("service.name"));
        let name = variable("OTEL_SERVICE_NAME").or(listed_name.map(|name| name.to_string()));
        let resource = Resource::builder()
            .with_service_name(name.unwrap_or(format!("flagfall-{}", role.name())))
            .with_attribute(KeyValue::new("service.version", env!("CARGO_PKG_VERSION")));
        let provider = SdkTracerProvider::builder()
            // A span exists only for a move that has already been chosen.
            .with_sampler(Sampler::AlwaysOn)
            .with_resource(resource.build())
            .with_batch_exporter(Watched { otlp: otlp.build()?, is_failing: AtomicBool::new(false) });
        SAMPLED_SHARE.get_or_init(|| share);
        Ok(Some(Self(provider.build())))
    }

    pub(crate) fn tracer(&self) -> SdkTracer {
        self.0.tracer("flagfall")
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        self.0.shutdown_with_timeout(LAST_SPANS).ok();
    }
}

/// The share of moves to trace, if spans are to be exported at all. For a value that it cannot read, the SDK would
/// trace everything, or speak the wrong protocol.
fn sampled_share(variable: impl Fn(&str) -> Option<String>) -> Result<Option<f64>, TracingError> {
    let first_of = |names: &[&'static str]| names.iter().find_map(|&name| Some((name, variable(name)?.to_lowercase())));
    let is = |name, value| first_of(&[name]).is_some_and(|(_, found)| found == value);
    let endpoint = first_of(&["OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", "OTEL_EXPORTER_OTLP_ENDPOINT"]);
    let is_off = is("OTEL_SDK_DISABLED", "true") || is("OTEL_TRACES_EXPORTER", "none");
    let Some((name, url)) = endpoint.filter(|_| !is_off) else { return Ok(None) };
    if !url.starts_with("http://") && !url.starts_with("https://") {
        return Err(TracingError::Variable(name, "a URL such as http://collector:4318"));
    }
    if let Some((name, protocol)) = first_of(&["OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "OTEL_EXPORTER_OTLP_PROTOCOL"])
        && protocol != "http/protobuf"
    {
        return Err(TracingError::Variable(name, "http/protobuf, which collectors take on port 4318"));
    }
    let sampler = variable("OTEL_TRACES_SAMPLER").map(|name| name.to_lowercase());
    let share = match sampler.as_deref().map(|name| name.trim_start_matches("parentbased_")) {
        None | Some("always_on") => 1.0,
        Some("always_off") => 0.0,
        Some("traceidratio") => variable("OTEL_TRACES_SAMPLER_ARG")
            .map_or(Some(1.0), |text| text.parse().ok().filter(|share| (0.0..=1.0).contains(share)))
            .ok_or(TracingError::Variable("OTEL_TRACES_SAMPLER_ARG", "a share from 0 to 1, such as 0.01"))?,
        Some(_) => return Err(TracingError::Variable("OTEL_TRACES_SAMPLER", "always_on, always_off or traceidratio")),
    };
    Ok(Some(share))
}

/// Counts the spans that the collector did not take, and logs only when it fails and when it is back.
#[derive(Debug)]
struct Watched {
    otlp: opentelemetry_otlp::SpanExporter,
    is_failing: AtomicBool,
}

impl SpanExporter for Watched {
    async fn export(&self, batch: Vec<SpanData>) -> OTelSdkResult {
        let count = batch.len();
        let exported = self.otlp.export(batch).await;
        if exported.is_err() {
            metrics::counter!("flagfall_spans_dropped_total").increment(count as u64);
        }
        match (&exported, self.is_failing.swap(exported.is_err(), Relaxed)) {
            (Err(error), false) => tracing::warn!(%error, "cannot export spans; they are dropped meanwhile"),
            (Ok(()), true) => tracing::info!("spans are exported again"),
            _ => {}
        }
        exported
    }

    fn set_resource(&mut self, resource: &Resource) {
        self.otlp.set_resource(resource);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share(variables: &str) -> Result<Option<f64>, String> {
        let pairs = || variables.split(' ').filter_map(|pair| pair.split_once('='));
        sampled_share(|name| pairs().find(|pair| format!("OTEL_{}", pair.0) == name).map(|pair| pair.1.into()))
            .map_err(|error| error.to_string())
    }

    #[test]
    fn the_standard_variables_choose_the_share_and_a_wrong_one_is_named() {
        let on = |more: &str| share(&format!("EXPORTER_OTLP_ENDPOINT=http://127.0.0.1:4318 {more}"));
        assert_eq!(share("TRACES_SAMPLER=always_on"), Ok(None));
        assert_eq!(on(""), Ok(Some(1.0)));
        assert_eq!(on("SDK_DISABLED=TRUE"), Ok(None));
        assert_eq!(on("TRACES_SAMPLER=parentbased_traceidratio TRACES_SAMPLER_ARG=0.01"), Ok(Some(0.01)));
        for (found, name) in [
            (on("TRACES_SAMPLER=traceidratio TRACES_SAMPLER_ARG=1%"), "OTEL_TRACES_SAMPLER_ARG "),
            (on("TRACES_SAMPLER=traceidratio TRACES_SAMPLER_ARG=NaN"), "OTEL_TRACES_SAMPLER_ARG "),
            (on("TRACES_SAMPLER=sometimes"), "OTEL_TRACES_SAMPLER "),
            (on("EXPORTER_OTLP_PROTOCOL=grpc"), "OTEL_EXPORTER_OTLP_PROTOCOL "),
            (share("EXPORTER_OTLP_ENDPOINT=127.0.0.1:4318"), "OTEL_EXPORTER_OTLP_ENDPOINT "),
        ] {
            assert!(found.as_ref().is_err_and(|error| error.starts_with(name)), "{found:?}");
        }
    }
}
