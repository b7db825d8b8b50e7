//! The work that no request starts, and stopping.

use std::time::Duration;

use flagfall_http::TIDY_RATES_EVERY;
use flagfall_link::Delivery;
use flagfall_store::Role;
use flagfall_telemetry::warn_rarely;
use tokio::time::{Instant, sleep, timeout};

use super::{gateway::App, notices};

const REPORT_EVERY: Duration = Duration::from_millis(250);
const REPORTS_A_HEARTBEAT: u64 = 4;

/// It never ends.
pub async fn run(app: App) {
    tokio::join!(notices::follow(&app), notices::poll_for_missed(&app), report_presence(&app), tidy_rates(&app));
}

async fn tidy_rates(app: &App) {
    loop {
        sleep(TIDY_RATES_EVERY).await;
        app.limits.tidy();
        app.guesses.tidy();
        app.readers.tidy();
    }
}

async fn report_presence(app: &App) {
    for round in 0.. {
        if let Err(error) = report_once(app, round % REPORTS_A_HEARTBEAT == 0).await {
            warn_rarely!(%error, "cannot report who is online");
        }
        sleep(REPORT_EVERY).await;
    }
}

async fn report_once(app: &App, with_heartbeat: bool) -> flagfall_store::Result<()> {
    if with_heartbeat && !app.directory.beat(&app.run, Role::Gateway).await? {
        app.hub.report_everyone();
    }
    let changes = app.hub.take_changes();
    if changes.arrived.is_empty() && changes.departed.is_empty() && changes.activities.is_empty() {
        return Ok(());
    }
    app.directory.report_presence(&app.run, &changes).await.inspect_err(|_| app.hub.put_back(changes))
}

/// Asks all players to reconnect elsewhere, spread over at most this long so that they do not all come at once.
/// Their clocks wait for them.
pub async fn hand_off_sockets(app: &App, spread: Duration) {
    const STEP: Duration = Duration::from_millis(20);
    const LEAST_A_STEP: usize = 4;
    let clients = app.hub.all_clients();
    let steps = (spread.as_millis() / STEP.as_millis()).max(1) as usize;
    for some in clients.chunks(clients.len().div_ceil(steps).max(LEAST_A_STEP)) {
        some.iter().for_each(|client| client.offer(Delivery::Evicted));
        sleep(STEP).await;
    }
    let deadline = Instant::now() + Duration::from_secs(1);
    while app.sockets.open() > 0 && Instant::now() < deadline {
        sleep(STEP).await;
    }
    // If this fails, a matchmaker retires the run once it has been silent.
    timeout(Duration::from_secs(1), app.directory.retire(&app.run, app.clock.now())).await.ok();
}
