//! `/healthz`, `/readyz` and `/metrics`.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use axum::{Router, http::StatusCode, routing::get};
use metrics_exporter_prometheus::{BuildError, Matcher, PrometheusBuilder};
use parking_lot::Mutex;

const SECONDS: [f64; 14] = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 1.0, 2.5, 5.0, 30.0];
const COUNTS: [f64; 9] = [1.0, 2.0, 5.0, 10.0, 25.0, 100.0, 250.0, 1_000.0, 10_000.0];

/// A process is ready while none of its conditions is unmet.
#[derive(Debug, Clone, Default)]
pub struct Readiness(Arc<Mutex<BTreeMap<&'static str, String>>>);

/// One thing that a process needs in order to be ready.
#[derive(Debug, Clone)]
pub struct Condition {
    readiness: Readiness,
    name: &'static str,
}

impl Readiness {
    /// A condition that is not met yet.
    pub fn condition(&self, name: &'static str) -> Condition {
        let condition = Condition { readiness: self.clone(), name };
        condition.unmet("starting");
        condition
    }

    /// What stands in the way, a line each.
    pub fn obstacles(&self) -> String {
        self.0.lock().iter().map(|(name, why)| format!("{name}: {why}\n")).collect()
    }
}

impl Condition {
    pub fn met(&self) {
        self.readiness.0.lock().remove(self.name);
    }

    pub fn unmet(&self, why: impl ToString) {
        self.readiness.0.lock().insert(self.name, why.to_string());
    }
}

/// Also starts recording metrics, so call it once, before any is written.
pub fn probes(readiness: Readiness) -> Result<Router, BuildError> {
    let metrics = PrometheusBuilder::new()
        .set_buckets(&COUNTS)?
        .set_buckets_for_metric(Matcher::Suffix("_seconds".into()), &SECONDS)?
        .install_recorder()?;
    // Samples pile up until they are folded into their buckets, and nobody may be scraping.
    let upkeep = metrics.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            upkeep.run_upkeep();
        }
    });
    let ready = async move || match readiness.obstacles() {
        obstacles if obstacles.is_empty() => (StatusCode::OK, "ready\n".into()),
        obstacles => (StatusCode::SERVICE_UNAVAILABLE, obstacles),
    };
    Ok(Router::new()
        .route("/healthz", get("alive\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(async move || metrics.render())))
}
