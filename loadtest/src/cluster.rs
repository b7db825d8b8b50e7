//! The cluster.json that `deploy/local-cluster` keeps.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::client::{BaseUrl, Region, Site};
use crate::procfs;

#[derive(Deserialize)]
pub struct Cluster {
    url: BaseUrl,
    admin_url: BaseUrl,
    admin_token: String,
    broker: String,
    /// The first is the one with the directory.
    #[serde(default)]
    pub cells: Vec<Cell>,
    /// With one, each cell is a region.
    cell_distance_ms: Option<u64>,
    pub processes: Vec<Process>,
}

#[derive(Deserialize)]
pub struct Cell {
    pub name: String,
    pub region: String,
    url: BaseUrl,
    admin_url: BaseUrl,
}

#[derive(Clone, Deserialize)]
pub struct Process {
    pub name: String,
    pub role: String,
    pub pid: i32,
    pub url: Option<BaseUrl>,
    pub cell: Option<String>,
}

impl Cluster {
    /// Takes the file, or the folder that holds it. Processes that have ended are left out.
    pub fn read(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { &path.join("cluster.json") } else { path };
        let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut cluster: Self = serde_json::from_slice(&bytes).with_context(|| path.display().to_string())?;
        cluster.processes.retain(|process| procfs::is_running(process.pid));
        ensure!(!cluster.processes.is_empty(), "the cluster of {} is down", path.display());
        Ok(cluster)
    }

    pub fn has_memory_broker(&self) -> bool {
        self.broker == "memory"
    }

    pub fn with_role(&self, role: &str) -> impl Iterator<Item = &Process> {
        self.processes.iter().filter(move |process| process.role == role)
    }

    pub fn in_cell(&self, cell: &Cell, role: &str) -> impl Iterator<Item = &Process> {
        self.with_role(role).filter(|process| process.cell.as_ref() == Some(&cell.name))
    }

    pub fn site_behind_balancer(&self) -> Site {
        let region = |cell: &Cell| Region {
            name: cell.region.clone(),
            urls: vec![cell.url.clone()],
            admin_url: cell.admin_url.clone(),
        };
        Site {
            urls: vec![self.url.clone()],
            watch_urls: vec![self.url.clone()],
            admin_url: self.admin_url.clone(),
            admin_token: self.admin_token.clone(),
            has_cells: self.cells.len() > 1,
            regions: self.cells.iter().filter(|_| self.cell_distance_ms.is_some()).map(region).collect(),
            round_trip_ms: self.cell_distance_ms.unwrap_or(0),
        }
    }

    pub fn site_without_balancer(&self) -> Result<Site> {
        let urls = |role| self.with_role(role).filter_map(|process| process.url.clone()).collect::<Vec<_>>();
        let mut site = Site { urls: urls("gateway"), watch_urls: urls("fanout"), ..self.site_behind_balancer() };
        ensure!(!site.urls.is_empty(), "the cluster has no gateway");
        for (region, cell) in site.regions.iter_mut().zip(&self.cells) {
            region.urls = self.in_cell(cell, "gateway").filter_map(|process| process.url.clone()).collect();
            ensure!(!region.urls.is_empty(), "{} has no gateway", cell.name);
        }
        Ok(site)
    }
}
