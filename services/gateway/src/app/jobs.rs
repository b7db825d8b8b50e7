//! The work that no request starts, and stopping.

use std::time::Duration;

use flagfall_game::Moment;
use flagfall_http::TIDY_RATES_EVERY;
use flagfall_link::Delivery;
use flagfall_store::Role;
use flagfall_telemetry::warn_rarely;
use tokio::time::{Instant, sleep, timeout};

use super::{backups, gateway::App, lobby, notices, outbox};

const REPORT_EVERY: Duration = Duration::from_millis(250);
const REPORTS_A_POLL: u64 = 4;

/// It never ends.
pub async fn run(app: App) {
    tokio::join!(
        notices::follow(&app),
        report_and_poll(&app),
        tidy_rates(&app),
        lobby::keep_fresh(&app),
        outbox::keep_sending(&app),
        backups::keep_schedule(&app)
    );
}

async fn tidy_rates(app: &App) {
    loop {
        sleep(TIDY_RATES_EVERY).await;
        app.limits.tidy();
        app.guesses.tidy();
        app.readers.tidy();
    }
}

async fn report_and_poll(app: &App) {
    let mut read_from = None;
    for round in 0.. {
        let done = match round % REPORTS_A_POLL {
            0 => poll(app, read_from).await.map(|next| read_from = Some(next)),
            _ => report_once(app, false).await,
        };
        if let Err(error) = done {
            warn_rarely!(%error, "cannot report who is online, or look for their new games");
        }
        sleep(REPORT_EVERY).await;
    }
}

/// Gives the time from which the next poll must read. Whoever came before that time is reported before this poll, and
/// whoever comes later finds their earlier games by themselves.
async fn poll(app: &App, since: Option<Moment>) -> flagfall_store::Result<Moment> {
    let horizon = app.directory.horizon().await?;
    report_once(app, true).await?;
    notices::poll(app, since.map_or(horizon, |since| since.min(horizon))).await.map(|()| horizon)
}

async fn report_once(app: &App, with_heartbeat: bool) -> flagfall_store::Result<()> {
    if with_heartbeat {
        // A beat that fails may have entered this run anew, with nobody present.
        let was_known = app.directory.beat(&app.run, Role::Gateway).await;
        if !matches!(was_known, Ok(true)) {
            app.hub.report_everyone();
        }
        was_known?;
        if app.cells.are_several() {
            app.directory.note_region(&app.run, app.config.region.as_str()).await?;
        }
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
