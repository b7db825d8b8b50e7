//! The flags that name the server. None has a default, so that load goes nowhere by accident.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::client::{BaseUrl, Site};
use crate::cluster::{Cluster, Process};
use crate::results::Cost;

/// What HAProxy's 20,000 descriptors hold, at two a socket.
const MOST_SOCKETS_THROUGH_BALANCER: usize = 9_500;

#[derive(Args)]
#[command(next_help_heading = "Server")]
pub struct Admin {
    /// The admin listener
    #[arg(long, value_name = "URL")]
    admin_url: Option<BaseUrl>,
    /// The server's --admin-token
    #[arg(long, value_name = "TOKEN")]
    admin_token: Option<String>,
    /// The folder of a local cluster, in place of the URLs and the token. Its processes are metered
    #[arg(long, value_name = "DIR")]
    cluster: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Server")]
pub struct Target {
    /// Where players connect. Several are used in turn
    #[arg(long, value_delimiter = ',', conflicts_with = "cluster")]
    url: Vec<BaseUrl>,
    /// Where spectators connect, if not at --url
    #[arg(long, value_name = "URL", value_delimiter = ',', conflicts_with = "cluster")]
    watch_url: Vec<BaseUrl>,
    #[command(flatten)]
    admin: Admin,
    /// Connect to the cluster's gateways and fanouts, not to its balancer
    #[arg(long, requires = "cluster")]
    direct: bool,
    /// A standalone server on this machine, to be metered
    #[arg(long, value_name = "PID", conflicts_with = "cluster")]
    server_pid: Option<i32>,
}

impl Admin {
    /// Good for admin routes only.
    pub fn site(&self) -> Result<Site> {
        if let Some(folder) = &self.cluster {
            return Ok(Cluster::read(folder)?.site_behind_balancer());
        }
        Ok(Site::new(
            self.admin_url.clone().context("name the server with --admin-url, or --cluster")?,
            self.admin_token.as_deref().context("give the server's --admin-token")?.trim().to_owned(),
        ))
    }
}

impl Target {
    /// Also returns the processes to meter.
    pub fn site(&self, sockets: usize) -> Result<(Site, Vec<Process>)> {
        if let Some(folder) = &self.admin.cluster {
            let cluster = Cluster::read(folder)?;
            let fits = self.direct || sockets <= MOST_SOCKETS_THROUGH_BALANCER;
            ensure!(fits, "the balancer holds {MOST_SOCKETS_THROUGH_BALANCER} sockets, not {sockets}: add --direct");
            let site = if self.direct { cluster.site_without_balancer()? } else { cluster.site_behind_balancer() };
            return Ok((site, cluster.processes));
        }
        ensure!(!self.url.is_empty(), "name the server with --url, --admin-url and --admin-token, or --cluster");
        let watch_urls = if self.watch_url.is_empty() { &self.url } else { &self.watch_url }.clone();
        let role = Cost::STANDALONE_ROLE;
        let server = self.server_pid.map(|pid| Process {
            name: role.to_owned(),
            role: role.to_owned(),
            pid,
            url: None,
            cell: None,
        });
        Ok((Site { urls: self.url.clone(), watch_urls, ..self.admin.site()? }, Vec::from_iter(server)))
    }
}
