//! Drives `deploy/local-cluster`, and signals only the processes that it started for this run.

use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use serde::Deserialize;
use tokio::process::Command;
use tokio::time::{Instant, sleep};

use crate::cluster::Cluster;
use crate::procfs;

const STOP_PATIENCE: Duration = Duration::from_secs(30);

pub struct LocalCluster {
    pub script: PathBuf,
    pub folder: PathBuf,
}

/// What a verb that breaks or mends the cluster prints. Times are Unix milliseconds.
#[derive(Deserialize)]
pub struct Report {
    #[serde(default)]
    pub victims: Vec<String>,
    pub promoted_at_ms: Option<u64>,
    /// When a standby was seen to confirm a commit.
    pub writable_at_ms: Option<u64>,
}

impl LocalCluster {
    /// Returns what it printed.
    pub async fn call(&self, verb: &str, arguments: &[&str]) -> Result<String> {
        let mut command = Command::new(&self.script);
        // In a group of its own, so that Ctrl-C does not leave it half done.
        command.arg(verb).arg(&self.folder).args(arguments).stdout(Stdio::piped()).process_group(0);
        let hint = || format!("cannot run {}: start in the repository, or give --local-cluster", self.script.display());
        let output = command.spawn().with_context(hint)?.wait_with_output().await?;
        ensure!(output.status.success(), "`local-cluster {verb}` failed");
        Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    pub async fn order(&self, verb: &str, arguments: &[&str]) -> Result<Report> {
        let printed = self.call(verb, arguments).await?;
        serde_json::from_str(&printed).with_context(|| format!("`local-cluster {verb}` printed {printed:?}"))
    }

    pub fn describe(&self) -> Result<Cluster> {
        Cluster::read(&self.folder)
    }

    pub fn kill(&self, name: &str) -> Result<()> {
        send(self.pid(name)?, Signal::KILL)
    }

    /// With its children, because Postgres answers from them.
    pub async fn freeze(&self, name: &str, duration: Duration) -> Result<()> {
        let family = procfs::family(self.pid(name)?);
        let send_all = |signal| family.iter().for_each(|&pid| drop(send(pid, signal))); // A child may have ended.
        send_all(Signal::STOP);
        sleep(duration).await;
        send_all(Signal::CONT);
        Ok(())
    }

    pub async fn stop(&self, name: &str) -> Result<()> {
        let pid = self.pid(name)?;
        let began = Instant::now();
        send(pid, Signal::TERM)?;
        while procfs::is_running(pid) {
            ensure!(began.elapsed() < STOP_PATIENCE, "{name} ignored SIGTERM for {} s", STOP_PATIENCE.as_secs());
            sleep(Duration::from_millis(20)).await;
        }
        Ok(())
    }

    pub async fn start(&self, name: &str) -> Result<()> {
        self.call("start", &[name]).await.map(drop)
    }

    fn pid(&self, name: &str) -> Result<i32> {
        let process = self.describe()?.processes.into_iter().find(|process| process.name == name);
        process.map(|process| process.pid).with_context(|| format!("{name} died"))
    }
}

fn send(pid: i32, signal: Signal) -> Result<()> {
    Ok(kill_process(Pid::from_raw(pid).context("there is no process 0")?, signal)?)
}
