//! Faults that one cell should suffer alone.

use std::time::Duration;

use anyhow::Result;
use tokio::time::sleep;

use super::LocalCluster;
use crate::cluster::{Cell, Cluster};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CellFault {
    /// A further cell's.
    DatabaseKilled,
    /// It is also the first cell's database.
    DirectoryKilled,
    /// Between the first cell and a further one.
    LinkCut,
}

impl CellFault {
    /// A Postgres, or the two cells of a link.
    pub fn victims(self, cluster: &Cluster, lot: usize) -> Vec<String> {
        let cell = self.cell(cluster, lot);
        match self {
            Self::LinkCut => vec![cluster.cells[0].name.clone(), cell.name.clone()],
            _ => cluster.in_cell(cell, "postgres").map(|process| process.name.clone()).collect(),
        }
    }

    /// The one that loses its database.
    pub fn region(self, cluster: &Cluster, lot: usize) -> Option<String> {
        (self != Self::LinkCut).then(|| self.cell(cluster, lot).region.clone())
    }

    fn cell(self, cluster: &Cluster, lot: usize) -> &Cell {
        &cluster.cells[if self == Self::DirectoryKilled { 0 } else { 1 + lot % (cluster.cells.len() - 1) }]
    }
}

/// It lasts until the cluster is healed, which is due when this returns.
pub async fn cut_link(cluster: &LocalCluster, cells: &[String], absence: Duration) -> Result<()> {
    cluster.call("cut", &Vec::from_iter(cells.iter().map(String::as_str))).await?;
    sleep(absence).await;
    Ok(())
}
