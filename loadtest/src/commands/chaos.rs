//! `chaos`: a load on a cluster of its own, and faults in that cluster.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum};
use tokio_util::sync::CancellationToken;

use super::conditions::stop_on_interrupt;
use super::output::Output;
use crate::chaos::{self, Kind, LONGEST_FAULT_S, LocalCluster};
use crate::results::Results;
use crate::run::{Run, Venue};
use crate::scenario::{Broadcast, Crowd, Players, Scenario, Share};

#[derive(Args)]
pub struct Chaos {
    #[command(flatten)]
    players: Players,
    /// How many faults to inflict [default: one of each kind]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=2_000))]
    faults: Option<u32>,
    /// The kinds of fault to draw from [default: all]
    #[arg(long, value_delimiter = ',')]
    kinds: Vec<Kind>,
    /// Decides the faults, their victims and generated games
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Spectators, who must miss nothing either
    #[arg(long, default_value_t = 20)]
    viewers: usize,
    /// Where the cluster keeps its data and logs [default: a temporary folder, kept only if the run fails]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// The script that starts the cluster
    #[arg(long, value_name = "FILE", default_value = "deploy/local-cluster")]
    local_cluster: PathBuf,
    #[command(flatten)]
    output: Output,
}

impl Chaos {
    pub async fn execute(self) -> Result<bool> {
        self.output.check()?;
        let scenario = self.scenario().prepare()?;
        let stop = stop_on_interrupt()?;
        let mut scratch = tempfile::Builder::new().prefix("flagfall-chaos-").tempdir()?;
        let folder = self.dir.clone().unwrap_or_else(|| scratch.path().to_owned());
        let cluster = LocalCluster { script: self.local_cluster.clone(), folder };

        eprintln!("Starting a cluster in {}", cluster.folder.display());
        cluster.call("up", &[]).await?;
        let results = self.measure(&cluster, scenario, &stop).await;
        let taken_down = cluster.call("down", &[]).await;
        let passed = results.and_then(|results| self.output.write(&results));
        if !matches!(passed, Ok(true)) {
            scratch.disable_cleanup(self.dir.is_none());
            eprintln!("The cluster's logs are in {}", cluster.folder.display());
        }
        taken_down.and(passed)
    }

    fn kinds(&self) -> &[Kind] {
        if self.kinds.is_empty() { Kind::value_variants() } else { &self.kinds }
    }

    fn faults(&self) -> u32 {
        self.faults.unwrap_or(self.kinds().len() as u32)
    }

    fn scenario(&self) -> Scenario {
        let seconds = (self.faults() + 1) * LONGEST_FAULT_S;
        let board_rate = (f64::from(Broadcast::MAX_PLIES) / f64::from(seconds)).min(1.0);
        Scenario {
            seconds: Some(seconds),
            seed: self.seed,
            require: self.output.require.clone(),
            players: Some(self.players.clone()),
            broadcast: Broadcast { boards: self.viewers.clamp(1, 10), board_rate, delay_s: 0 },
            crowds: vec![Crowd { viewers: self.viewers, at_s: None }],
            ..Scenario::default()
        }
    }

    async fn measure(&self, cluster: &LocalCluster, scenario: Scenario, stop: &CancellationToken) -> Result<Results> {
        let described = cluster.describe()?;
        let mut kinds = self.kinds().to_vec();
        if described.has_memory_broker() && kinds.contains(&Kind::BrokerKilled) {
            eprintln!("Leaving out {}: the in-memory broker cannot be started again", Kind::BrokerKilled);
            kinds.retain(|&kind| kind != Kind::BrokerKilled);
        }
        ensure!(!kinds.is_empty(), "no kind of fault is left");
        let schedule = chaos::schedule(kinds, self.faults() as usize, self.seed);
        let site = described.site_behind_balancer();
        let venue = Venue { site, servers: Vec::new(), part: Share::ALL, least_processes: 1, start_at: None };
        let run = stop.run_until_cancelled(Run::set_up(scenario, &venue)).await.context("interrupted")??;
        let clock = (run.start(), run.pulses());
        let faults_over = CancellationToken::new();
        let mut faults = Vec::new();
        let inflict = async {
            let _when_done = faults_over.drop_guard_ref();
            chaos::inflict(cluster, schedule, clock, stop, &mut faults).await
        };
        let (results, inflicted) = tokio::join!(run.measure(&faults_over), inflict);
        let mut results = results?;
        results.faults = faults;
        if let Err(error) = inflicted {
            results.tally.problem("the cluster did not come back", format_args!("{error:#}"));
        }
        Ok(results)
    }
}
