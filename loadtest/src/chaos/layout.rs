//! The cluster that a deck of faults needs.

use anyhow::{Result, ensure};
use clap::Args;

use super::{Deck, Kind};

const USUAL_DISTANCE_MS: u16 = 150;

#[derive(Args, Default)]
pub struct Layout {
    /// Of Postgres, under Patroni [default: 2 for failovers, else 0]
    #[arg(long, value_parser = clap::value_parser!(u8).range(0..=2))]
    standbys: Option<u8>,
    /// How roles find the primary: at one address, in a list of hosts, or every other one each way [default: proxy]
    #[arg(long, value_parser = ["proxy", "hosts", "both"])]
    database_route: Option<String>,
    /// Cells, each with its own stores and roles [default: 2 for faults of cells, else 1]
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=4))]
    cells: Option<u8>,
    /// Makes each cell a region, with this round trip to the others [default: 150 for faults of cells]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u16).range(0..=1_000))]
    cell_distance_ms: Option<u16>,
}

impl Layout {
    /// A pair cannot commit after a failover until its old primary has rejoined, so the default is one more.
    pub fn standbys(&self, kinds: &[Kind]) -> u8 {
        self.standbys.unwrap_or(if has(kinds, Deck::Failovers) { 2 } else { 0 })
    }

    /// For `local-cluster up`.
    pub fn flags(&self, kinds: &[Kind]) -> Result<Vec<String>> {
        let standbys = self.standbys(kinds);
        ensure!(standbys > 0 || !has(kinds, Deck::Failovers), "a failover needs --standbys 1 or 2");
        let cells = self.cells.or(has(kinds, Deck::Cells).then_some(2));
        ensure!(cells > Some(1) || !has(kinds, Deck::Cells), "a fault of cells needs --cells 2 or more");
        let distance_ms = self.cell_distance_ms.or(has(kinds, Deck::Cells).then_some(USUAL_DISTANCE_MS));
        let drops_packets = has(kinds, Deck::Partitions) || kinds.contains(&Kind::PrimarySilent);
        let flags = [
            (standbys > 0).then(|| format!("--standbys={standbys}")),
            self.database_route.as_ref().map(|route| format!("--database-route={route}")),
            has(kinds, Deck::Kafka).then(|| "--brokers=3".to_owned()),
            drops_packets.then(|| "--namespaces".to_owned()),
            cells.map(|cells| format!("--cells={cells}")),
            distance_ms.map(|ms| format!("--cell-distance-ms={ms}")),
        ];
        Ok(flags.into_iter().flatten().collect())
    }
}

fn has(kinds: &[Kind], deck: Deck) -> bool {
    kinds.iter().any(|kind| kind.deck() == deck)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cluster_has_only_what_its_faults_need() {
        let flags = |kinds: &[Kind]| Layout::default().flags(kinds).unwrap().join(" ");
        assert_eq!(flags(&Kind::in_decks(&[Deck::Processes])), "");
        assert_eq!(flags(&[Kind::Switchover]), "--standbys=2");
        assert_eq!(flags(&[Kind::PrimarySilent]), "--standbys=2 --namespaces");
        assert_eq!(flags(&[Kind::KafkaLeaderKilled, Kind::Partition]), "--brokers=3 --namespaces");
        assert_eq!(flags(&[Kind::DirectoryKilled]), "--cells=2 --cell-distance-ms=150");
        assert!(Layout { cells: Some(1), ..Layout::default() }.flags(&[Kind::CellLinkCut]).is_err());
        assert!(Layout { standbys: Some(0), ..Layout::default() }.flags(&[Kind::Switchover]).is_err());
    }
}
