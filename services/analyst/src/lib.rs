//! Has an engine go over finished games, for evidence of its use and for puzzles. It talks only to the database, so it
//! can hold up no move.
//!
//! Any number of analysts is safe: each job is leased, and one whose analyst dies is leased again.

mod study;

use std::time::Duration;

use flagfall_engine::{Engine, Fault, Settings};
use flagfall_game::Game;
use flagfall_store::{Bridge, Clock, Directory, Job, Result, Role, RunId};
use flagfall_telemetry::warn_rarely;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

const LOOK_EVERY: Duration = Duration::from_secs(1);
const LEASE_MS: u32 = 30_000;
const RENEW_EVERY: Duration = Duration::from_secs(10);
const MAX_TRIES: u32 = 3;
/// An engine that seems to hang may only be starved by a machine that is full for now.
const STARVED_PAUSE_MS: u32 = 600_000;
const NO_ENGINE_PAUSE: Duration = Duration::from_secs(30);

pub struct Analyst {
    pub directory: Directory,
    pub bridge: Bridge,
    pub clock: Clock,
    pub engine: Settings,
}

impl Analyst {
    pub async fn run(self, stop: CancellationToken) {
        let run = RunId::from_entropy(rand::random());
        let beat = async {
            loop {
                self.directory
                    .beat(&run, Role::Analyst)
                    .await
                    .map_or_else(|error| warn_rarely!(%error, "cannot send a heartbeat"), drop);
                sleep(LOOK_EVERY).await;
            }
        };
        let mut held = None;
        stop.run_until_cancelled(async { tokio::join!(beat, self.work(&mut held)) }).await;
        // If this fails, the lease runs out.
        let leave = async {
            if let Some(job) = held {
                self.directory.return_job(job, self.clock.now()).await?;
            }
            self.directory.retire(&run, self.clock.now()).await
        };
        timeout(LOOK_EVERY, leave).await.ok();
    }

    async fn work(&self, held: &mut Option<Job>) {
        // It takes 100 MiB or more, so it runs only while there is work.
        let mut engine = None;
        loop {
            let now = self.clock.now();
            let done = match self.directory.lease_job(now, now + LEASE_MS).await {
                Ok(Some(job)) => {
                    *held = Some(job);
                    let done = tokio::select! { done = self.take_on(job, &mut engine) => done, never = self.renew(job) => never };
                    *held = None;
                    done.map(|()| true)
                }
                other => other.map(|_| false),
            };
            if !done.inspect_err(|error| warn_rarely!(%error, "cannot work on the games that wait")).unwrap_or(false) {
                engine = None;
                sleep(LOOK_EVERY).await;
            }
        }
    }

    /// It never ends.
    async fn renew(&self, job: Job) -> Result<()> {
        loop {
            sleep(RENEW_EVERY).await;
            let renewed = self.directory.hold_job(job, self.clock.now() + LEASE_MS).await;
            renewed.unwrap_or_else(|error| warn_rarely!(%error, "cannot renew a lease"));
        }
    }

    async fn take_on(&self, job: Job, engine: &mut Option<Engine>) -> Result<()> {
        // Its earlier analysts died.
        if job.tries > MAX_TRIES {
            return self.give_up(job).await;
        }
        let record = match self.bridge.record(job.game).await {
            Ok(record) => record,
            Err(error) => return self.directory.return_job(job, self.clock.now() + LEASE_MS).await.and(Err(error)),
        };
        let Some(game) = record.and_then(|record| Game::replay(record.setup, &record.events).ok()) else {
            return self.give_up(job).await;
        };
        let mut running = engine.take();
        let settings = self.engine.clone();
        let studied = tokio::task::spawn_blocking(move || {
            let studied = study::study(&game, |position, nodes, lines| {
                let mut engine = running.take().map_or_else(|| Engine::start(&settings), Ok)?;
                engine.analyse(position, nodes, lines).inspect(|_| running = Some(engine))
            });
            (studied, running)
        });
        let Ok((studied, running)) = studied.await else { return Ok(()) };
        *engine = running;
        match studied {
            Ok((sides, mined)) => {
                self.directory.finish_job(job.game, &sides, &mined).await?;
                metrics::counter!("flagfall_analyses_total", "outcome" => "done").increment(1);
                Ok(())
            }
            Err(error) if matches!(error.fault, Fault::Missing(_)) => {
                tracing::error!("{error}");
                self.directory.return_job(job, self.clock.now()).await?;
                sleep(NO_ENGINE_PAUSE).await;
                Ok(())
            }
            Err(error) => {
                tracing::warn!(game = %job.game, "try {} of {MAX_TRIES}: {error}", job.tries);
                if job.tries == MAX_TRIES {
                    return self.give_up(job).await;
                }
                let pause_ms = if matches!(error.fault, Fault::Hung { .. }) { STARVED_PAUSE_MS } else { 1_000 };
                self.directory.hold_job(job, self.clock.now() + pause_ms * job.tries).await
            }
        }
    }

    async fn give_up(&self, job: Job) -> Result<()> {
        tracing::error!(game = %job.game, "gave up analysing a game");
        metrics::counter!("flagfall_analyses_total", "outcome" => "given_up").increment(1);
        self.directory.drop_job(job).await
    }
}
