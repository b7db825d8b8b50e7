//! `/healthz`, `/readyz` and `/metrics`.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use axum::{Router, http::StatusCode, routing::get};
use metrics_exporter_prometheus::{BuildError, Matcher, PrometheusBuilder};
use parking_lot::Mutex;

use crate::{Role, catalogue};

/// The objectives, 150 ms and 5 s, are edges, so that alerts on them need no interpolation.
const SECONDS: [f64; 16] =
    [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.15, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 120.0];
const COUNTS: [f64; 9] = [1.0, 2.0, 5.0, 10.0, 25.0, 100.0, 250.0, 1_000.0, 10_000.0];

/// A process is ready while none of its conditions is unmet.
#[derive(Debug, Clone, Default)]
pub struct Readiness(Arc<Mutex<BTreeMap<&'static str, Trouble>>>);

#[derive(Debug)]
struct Trouble {
    why: String,
    is_obstacle: bool,
}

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

    pub fn is_ready(&self) -> bool {
        !self.0.lock().values().any(|trouble| trouble.is_obstacle)
    }

    /// A line each.
    pub fn troubles(&self) -> String {
        self.0.lock().iter().map(|(name, trouble)| format!("{name}: {}\n", trouble.why)).collect()
    }
}

impl Condition {
    pub fn met(&self) {
        self.readiness.0.lock().remove(self.name);
    }

    pub fn unmet(&self, why: impl ToString) {
        self.readiness.0.lock().insert(self.name, Trouble { why: why.to_string(), is_obstacle: true });
    }

    /// Says what is wrong, and leaves the process as ready as it was. What every process suffers at once must not take
    /// them out of service, or a balancer would have none left to serve the page and to say what is going on.
    pub fn falter(&self, why: impl ToString) {
        let mut troubles = self.readiness.0.lock();
        let is_obstacle = troubles.get(self.name).is_some_and(|trouble| trouble.is_obstacle);
        troubles.insert(self.name, Trouble { why: why.to_string(), is_obstacle });
    }
}

/// Also starts recording metrics, so call it once, before any is written.
pub fn probes(role: Role, readiness: Readiness) -> Result<Router, BuildError> {
    let metrics = PrometheusBuilder::new()
        .set_buckets(&COUNTS)?
        .set_buckets_for_metric(Matcher::Suffix("_seconds".into()), &SECONDS)?
        .install_recorder()?;
    catalogue::register(role);
    // Samples pile up until they are folded into their buckets, and nobody may be scraping.
    let upkeep = metrics.clone();
    tokio::spawn(async move {
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            upkeep.run_upkeep();
        }
    });
    let watched = readiness.clone();
    let scrape = async move || {
        metrics::gauge!("flagfall_ready").set(u8::from(watched.is_ready()));
        metrics.render() + &process_metrics().unwrap_or_default()
    };
    let ready = async move || match readiness.troubles() {
        troubles if readiness.is_ready() => (StatusCode::OK, format!("ready\n{troubles}")),
        troubles => (StatusCode::SERVICE_UNAVAILABLE, troubles),
    };
    Ok(Router::new().route("/healthz", get("alive\n")).route("/readyz", get(ready)).route("/metrics", get(scrape)))
}

/// Under Prometheus's usual names. A role has one thread by default, so a CPU second each second is all that it has.
fn process_metrics() -> Option<String> {
    const TICKS_A_SECOND: f64 = 100.0;
    let read = |file| std::fs::read_to_string(file).ok();
    let stat = read("/proc/self/stat")?;
    let status = read("/proc/self/status")?;
    let ticks = stat.rsplit_once(") ")?.1.split(' ').skip(11).take(2).map(|ticks| ticks.parse::<f64>().ok());
    let resident_kib: u64 = status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok()?;
    Some(format!(
        "# TYPE process_cpu_seconds_total counter\nprocess_cpu_seconds_total {}\n\
         # TYPE process_resident_memory_bytes gauge\nprocess_resident_memory_bytes {}\n",
        ticks.sum::<Option<f64>>()? / TICKS_A_SECOND,
        resident_kib << 10
    ))
}
