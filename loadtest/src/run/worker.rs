//! A load process, as its parent sees it.

use std::process::Stdio;

use anyhow::{Context, Result, bail};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdin, ChildStdout, Command};

use crate::protocol::{Assignment, Order, Report};
use crate::results::Tally;

/// Dropping it ends the process.
pub struct Worker {
    child: Child,
    orders: ChildStdin,
    reports: Lines<BufReader<ChildStdout>>,
}

impl Worker {
    pub async fn spawn(assignment: Assignment) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        // In a group of its own, so that Ctrl-C reaches only the parent, which ends the run in order.
        command.arg("load").stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0).kill_on_drop(true);
        let mut child = command.spawn().context("cannot start a load process")?;
        let (orders, reports) = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let mut worker = Self { child, orders, reports: BufReader::new(reports).lines() };
        worker.order(&Order::Assign(Box::new(assignment))).await?;
        Ok(worker)
    }

    pub fn pid(&self) -> i32 {
        self.child.id().expect("nothing has waited for it") as i32
    }

    pub async fn order(&mut self, order: &Order) -> Result<()> {
        Ok(self.orders.write_all((serde_json::to_string(order)? + "\n").as_bytes()).await?)
    }

    pub async fn next(&mut self) -> Result<Report> {
        match serde_json::from_str(&self.reports.next_line().await?.context("a load process died")?)? {
            Report::Failed(why) => bail!(why),
            report => Ok(report),
        }
    }

    /// Returns the ids of its boards.
    pub async fn ready(&mut self) -> Result<Vec<String>> {
        let Report::Ready { game_ids } = self.next().await? else { bail!("a load process fell out of step") };
        Ok(game_ids)
    }

    pub async fn done(mut self) -> Result<Tally> {
        loop {
            if let Report::Done(tally) = self.next().await? {
                return Ok(*tally);
            }
        }
    }
}
