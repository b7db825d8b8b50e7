//! A shard's dealings with the roster: its heartbeat, deposing the dead, and claiming and releasing partitions.
//! It touches no game. The writer is told what to serve, and reports what it has finished.

use std::{collections::BTreeSet, convert::Infallible, sync::Arc, time::Duration};

use flagfall_game::Moment;
use flagfall_ring::{Partition, Ring};
use flagfall_store::{Claim, Clock, Heartbeat, RunId, ShardRun, StoreError};
use parking_lot::Mutex;
use tokio::{
    sync::{Notify, mpsc, watch},
    time::{Instant, sleep, sleep_until},
};
use tokio_util::sync::CancellationToken;

use crate::{Fault, Shard, aside::must_stand_aside, retry::until_read};

const HEARTBEAT_EVERY: Duration = Duration::from_millis(250);
const REVIEW_EVERY: Duration = Duration::from_millis(200);
/// While a partition is on its way here.
const REVIEW_SOON: Duration = Duration::from_millis(15);
/// How long a leaving shard goes on serving, so that the others already wait for its partitions when it lets go.
const NOTICE: Duration = Duration::from_millis(600);

/// What the writer is to do. Each partition has at most one duty or report on its way, which bounds both channels.
pub(crate) enum Duty {
    /// These, and no others, are about to come here. Their requests may wait.
    Expect(Vec<Partition>),
    Serve(Vec<Claim>),
    Drain(Vec<Partition>),
}

pub(crate) enum Report {
    /// The credits of all their games are committed.
    Recovered(Vec<Partition>),
    /// Nothing more will be written to them.
    Drained(Vec<Partition>),
}

/// The writer's side of the membership.
pub(crate) struct MembershipHandle {
    pub duties: mpsc::UnboundedReceiver<Duty>,
    pub reports: mpsc::UnboundedSender<Report>,
    /// After this, another shard may own our games, so nothing may be answered.
    pub answer_until: watch::Receiver<Instant>,
    pub shared: Arc<Shared>,
}

pub(crate) struct Shared {
    /// From when a successor must credit the games that are being served, and those that are being drained.
    pub served_until: Mutex<Moment>,
    pub drained_from: Mutex<Option<Moment>>,
    /// A gateway thinks that a partition is ours, and may know better.
    pub doubt: Notify,
}

impl Shared {
    fn owed_from(&self) -> Moment {
        self.drained_from.lock().iter().fold(*self.served_until.lock(), |serving, &draining| serving.min(draining))
    }
}

pub(crate) struct Membership<'a> {
    pulse: Pulse<'a>,
    duties: mpsc::UnboundedSender<Duty>,
    reports: mpsc::UnboundedReceiver<Report>,
}

struct Pulse<'a> {
    shard: &'a Shard,
    run: RunId,
    clock: Clock,
    shared: Arc<Shared>,
    answer_until: watch::Sender<Instant>,
    /// Since when our own heartbeats have all been on time.
    steady_since: Mutex<Instant>,
    is_aside: watch::Sender<bool>,
}

#[derive(Default)]
struct Holdings {
    ring: Ring,
    served: BTreeSet<Partition>,
    draining: BTreeSet<Partition>,
    expected: Vec<Partition>,
}

impl<'a> Membership<'a> {
    /// Call it before joining, which is the first heartbeat.
    pub fn new(shard: &'a Shard, run: RunId, clock: Clock) -> (Self, MembershipHandle) {
        let (duties, duty_receiver) = mpsc::unbounded_channel();
        let (report_sender, reports) = mpsc::unbounded_channel();
        let shared = Arc::new(Shared {
            served_until: Mutex::new(clock.now()),
            drained_from: Mutex::new(None),
            doubt: Notify::new(),
        });
        let (answer_until, watcher) = watch::channel(Instant::now());
        let handle = MembershipHandle {
            duties: duty_receiver,
            reports: report_sender,
            answer_until: watcher,
            shared: shared.clone(),
        };
        let steady_since = Mutex::new(Instant::now());
        let pulse =
            Pulse { shard, run, clock, shared, answer_until, steady_since, is_aside: watch::Sender::new(false) };
        (Self { pulse, duties, reports }, handle)
    }

    /// Returns once `stop` has come and all partitions are handed over.
    pub async fn run(mut self, stop: &CancellationToken) -> Result<(), Fault> {
        let pulse = &self.pulse;
        tokio::select! {
            biased;
            Err(fault) = pulse.beat(stop) => return Err(fault),
            left = keep_share(pulse, &self.duties, &mut self.reports, stop) => left?,
        }
        pulse.shard.cell.depose(&pulse.run, Moment(i64::MAX)).await?;
        tracing::info!("left the ring");
        Ok(())
    }
}

impl Pulse<'_> {
    async fn beat(&self, stop: &CancellationToken) -> Result<Infallible, Fault> {
        let overdue_after = self.shard.config.overdue_after;
        let mut last_asked = Instant::now();
        let mut is_aside = self.is_aside.subscribe();
        loop {
            let asked = Instant::now();
            let leaving = *is_aside.borrow_and_update() || stop.is_cancelled();
            let heartbeat = Heartbeat { leaving, served_until: self.shared.owed_from() };
            self.clock.observe(asked, self.shard.cell.heartbeat(&self.run, heartbeat).await?)?;
            // The database stamped it no earlier than `asked`. The margin is for clocks that differ.
            self.answer_until.send_replace(asked + overdue_after * 3 / 4);
            if last_asked.elapsed() > overdue_after / 2 {
                *self.steady_since.lock() = Instant::now();
            }
            last_asked = asked;
            tokio::select! {
                biased;
                () = stop.cancelled(), if !leaving => {}
                _ = is_aside.changed() => {}
                () = sleep_until(asked + HEARTBEAT_EVERY) => {}
            }
        }
    }

    /// Says whether this shard stands aside.
    fn heed_complaints(&self, roster: &[ShardRun]) -> bool {
        let is_aside = must_stand_aside(&self.run, roster, self.clock.now());
        match (self.is_aside.send_if_modified(|was| std::mem::replace(was, is_aside) != is_aside), is_aside) {
            (true, true) => {
                tracing::warn!("a gateway cannot reach this shard, so it stands aside");
                metrics::counter!("flagfall_shard_asides_total").increment(1);
            }
            (true, false) => tracing::info!("this shard is on the ring again"),
            (false, _) => {}
        }
        is_aside
    }

    /// Says whether it deposed any.
    async fn depose_overdue(&self, roster: &[ShardRun]) -> Result<bool, StoreError> {
        let overdue_after = self.shard.config.overdue_after;
        // If our own heartbeats have been late, the fault may be the database's, and everyone's are late.
        let is_steady = self.steady_since.lock().elapsed() > overdue_after / 2
            && *self.answer_until.borrow() > Instant::now() + overdue_after / 4;
        let silent_since = self.clock.now() - overdue_after.as_millis() as u32;
        let mut any = false;
        for member in roster.iter().filter(|member| is_steady && member.heartbeat_at <= silent_since) {
            tracing::warn!(shard = member.name, run = member.run.0, "deposing a shard whose heartbeat is overdue");
            metrics::counter!("flagfall_shard_takeovers_total").increment(1);
            self.shard.cell.depose(&member.run, silent_since).await?;
            any = true;
        }
        Ok(any)
    }
}

/// Keeps what this shard owns equal to what the ring gives it.
async fn keep_share(
    pulse: &Pulse<'_>,
    duties: &mpsc::UnboundedSender<Duty>,
    reports: &mut mpsc::UnboundedReceiver<Report>,
    stop: &CancellationToken,
) -> Result<(), StoreError> {
    let cell = &pulse.shard.cell;
    let run = &pulse.run;
    let read_roster = || until_read("the list of shards", || cell.roster());
    let mut holdings = Holdings::default();
    let mut leaving_since = None;
    loop {
        let mut roster = read_roster().await;
        if pulse.depose_overdue(&roster).await? {
            roster = read_roster().await;
        }
        let is_leaving = stop.is_cancelled();
        let is_aside = pulse.heed_complaints(&roster);
        roster.retain(|member| if member.run == *run { !is_leaving && !is_aside } else { !member.leaving });
        let gives_notice =
            is_leaving && !roster.is_empty() && leaving_since.get_or_insert(Instant::now()).elapsed() < NOTICE;
        if !gives_notice {
            holdings.review(pulse, &roster, duties).await?;
        }
        if is_leaving && holdings.served.is_empty() && holdings.draining.is_empty() {
            return Ok(());
        }

        sleep(REVIEW_SOON).await;
        let mut report = tokio::select! {
            biased;
            report = reports.recv() => report,
            () = pulse.shared.doubt.notified() => None,
            () = stop.cancelled(), if !is_leaving => None,
            () = sleep(if holdings.expected.is_empty() { REVIEW_EVERY } else { Duration::ZERO }) => None,
        };
        while let Some(done) = report {
            match done {
                Report::Recovered(partitions) => cell.recovered(run, &partitions).await?,
                Report::Drained(partitions) => {
                    cell.release(run, &partitions, pulse.shared.owed_from()).await?;
                    holdings.draining.retain(|partition| !partitions.contains(partition));
                    pulse.shared.drained_from.lock().take_if(|_| holdings.draining.is_empty());
                }
            }
            report = reports.try_recv().ok();
        }
    }
}

impl Holdings {
    async fn review(
        &mut self,
        pulse: &Pulse<'_>,
        roster: &[ShardRun],
        duties: &mpsc::UnboundedSender<Duty>,
    ) -> Result<(), StoreError> {
        // The writer outlives this loop, so sending cannot fail.
        let tell = |duty| duties.send(duty).unwrap_or_default();
        self.ring.update(roster.iter().map(|member| member.name.as_str()));
        let is_ours = |partition: &Partition| self.ring.shard_for(*partition) == Some(&pulse.shard.config.name);

        let surplus = Vec::from_iter(self.served.extract_if(.., |partition| !is_ours(partition)));
        if !surplus.is_empty() {
            tracing::info!(partitions = surplus.len(), "draining");
            self.draining.extend(&surplus);
            tell(Duty::Drain(surplus));
        }
        let is_held = |partition: &Partition| self.served.contains(partition) || self.draining.contains(partition);
        let missing = Vec::from_iter(Partition::all().filter(|partition| is_ours(partition) && !is_held(partition)));
        if missing != self.expected {
            self.expected = missing;
            tell(Duty::Expect(self.expected.clone()));
        }
        if !self.expected.is_empty() {
            let claims = pulse.shard.cell.claim(&pulse.run, &self.expected).await?;
            if !claims.is_empty() {
                tracing::info!(partitions = claims.len(), "claimed");
                self.served.extend(claims.iter().map(|claim| claim.partition));
                self.expected.retain(|partition| !self.served.contains(partition));
                tell(Duty::Serve(claims));
            }
        }
        metrics::gauge!("flagfall_shard_partitions").set(self.served.len() as f64);
        Ok(())
    }
}
