//! Draws faults from a seed, and inflicts them one after another on a running load.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result, ensure};
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use tokio::sync::watch;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::cells::{self, CellFault};
use super::kind::{Blow, Recipe};
use super::partition::{Cut, Dropped};
use super::stores::Loss;
use super::{Deck, Fault, Kind, LocalCluster, Sides};
use crate::cluster::Cluster;
use crate::procfs;
use crate::run::Pulse;

/// On average.
const LONGEST_FAULT_S: u32 = 40;
/// What a failover may take beyond that, until every standby is back.
const LONGEST_REJOINING_S: u32 = 60;
/// A victim's return is a change too. This long after it, a stall that it caused shows in the pulse.
const AFTERMATH: Duration = Duration::from_millis(500);
/// TCP has backed off by then, and spectators, who are not in the pulse, have yet to catch up.
const AFTERMATH_OF_HEALING: Duration = Duration::from_secs(7);
/// If the games have not caught up by then, the next fault comes anyway.
const LONGEST_RECOVERY_S: u32 = 15;
const ROLLING_ORDER: [&str; 4] = ["shard", "matchmaker", "fanout", "gateway"];

#[derive(Debug, PartialEq)]
pub struct Planned {
    kind: Kind,
    /// Picks the victim from those with its role.
    lot: usize,
    absence: Duration,
    action: Action,
}

/// A recipe with nothing left to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Action {
    Signal(&'static str, Blow),
    Store(Loss),
    Cut(Cut),
    Cell(CellFault),
}

/// Deals from a shuffled deck of the kinds, so that every kind comes up before any comes again.
pub fn schedule(mut deck: Vec<Kind>, between: &[Sides], count: usize, seed: u64) -> Vec<Planned> {
    let mut rng = StdRng::seed_from_u64(seed);
    let plan = |number: usize| {
        if number.is_multiple_of(deck.len()) {
            deck.shuffle(&mut rng);
        }
        let kind = deck[number % deck.len()];
        let absence = kind.least_absence() + Duration::from_millis(rng.random_range(0..400));
        let lot = rng.random::<u16>().into();
        let action = match kind.recipe() {
            Recipe::Signal(role, blow) => Action::Signal(role, blow),
            Recipe::Store(loss) => Action::Store(loss),
            Recipe::Cell(fault) => Action::Cell(fault),
            Recipe::Cut { sides, one_way } => {
                let sides = sides.unwrap_or_else(|| *between.choose(&mut rng).expect("--between takes at least one"));
                let way = if rng.random() { Dropped::Sent } else { Dropped::Received };
                Action::Cut(Cut { sides, dropped: if one_way { way } else { Dropped::All } })
            }
        };
        Planned { kind, lot, absence, action }
    };
    (0..count).map(plan).collect()
}

/// Only to bound the run.
pub fn longest_run_s(deck: &[Kind], count: u32) -> u32 {
    let failovers = deck.iter().filter(|kind| kind.deck() == Deck::Failovers).count() as u32;
    let link_cuts = deck.iter().filter(|&&kind| kind == Kind::CellLinkCut).count() as u32;
    let beyond_s = failovers * LONGEST_REJOINING_S + link_cuts * Kind::CellLinkCut.least_absence().as_secs() as u32;
    (count + 1) * LONGEST_FAULT_S + count.div_ceil(deck.len() as u32) * beyond_s
}

/// Each fault starts with a second of the run, once the games have got over the last one. So every second's
/// measurements belong to one fault.
pub async fn inflict(
    cluster: &LocalCluster,
    schedule: Vec<Planned>,
    (start, mut pulses): (SystemTime, watch::Receiver<Pulse>),
    stop: &CancellationToken,
    faults: &mut Vec<Fault>,
) -> Result<()> {
    let everyone = cluster.describe()?.processes.len();
    let mut at_s = calm(&mut pulses, Duration::from_secs(1)).await?;
    for planned in schedule.iter().take_while(|_| !stop.is_cancelled()) {
        let kind = planned.kind;
        let described = cluster.describe()?;
        let victims = victims(&described, planned);
        let region = match planned.action {
            Action::Cell(fault) => fault.region(&described, planned.lot),
            _ => None,
        };
        let mut victim = match (&victims[..], planned.action) {
            ([only], Action::Cut(cut)) => cut.describe(only),
            ([only], _) => only.clone(),
            (cells, Action::Cell(_)) => cells.join(" and "),
            _ => String::new(),
        };
        eprintln!("Fault {} of {}: {kind} {victim}\n", faults.len() + 1, schedule.len());
        let struck = strike(cluster, planned, &victims, &mut victim).await;
        let over_at = start.elapsed()?;
        let back_at = match struck {
            Ok(Some(unix_ms)) => (UNIX_EPOCH + Duration::from_millis(unix_ms)).duration_since(start)?,
            _ => over_at,
        };
        faults.push(Fault { kind, victim, at_s, back_at_ms: back_at.as_millis() as u64, region });
        struck.with_context(|| format!("{kind} at {at_s} s"))?;
        let aftermath = if kind.deck() == Deck::Processes { AFTERMATH } else { AFTERMATH_OF_HEALING };
        at_s = calm(&mut pulses, over_at + aftermath).await?;
        ensure!(cluster.describe()?.processes.len() == everyone, "a process died by itself after {kind}");
    }
    Ok(())
}

/// None for a store, whose leader only the cluster knows.
fn victims(cluster: &Cluster, planned: &Planned) -> Vec<String> {
    let one_of = |role: &str| match role {
        // Sockets stay where an earlier fault drove them, and hitting an empty gateway would prove nothing.
        "gateway" => cluster.with_role(role).max_by_key(|each| procfs::descriptors(each.pid)),
        _ => cluster.with_role(role).nth(planned.lot % cluster.with_role(role).count().max(1)),
    };
    let chosen: Vec<_> = match planned.action {
        Action::Signal(_, Blow::Add) | Action::Store(_) => Vec::new(),
        Action::Signal(_, Blow::Roll) => ROLLING_ORDER.into_iter().flat_map(|role| cluster.with_role(role)).collect(),
        Action::Signal(role, _) => Vec::from_iter(one_of(role)),
        Action::Cell(fault) => return fault.victims(cluster, planned.lot),
        Action::Cut(cut) => Vec::from_iter(one_of(&cut.sides.one.to_string())),
    };
    chosen.into_iter().map(|process| process.name.clone()).collect()
}

/// Returns once the cluster is whole again. For a database, gives the Unix milliseconds from which it could be used.
async fn strike(
    cluster: &LocalCluster,
    &Planned { action, absence, .. }: &Planned,
    victims: &[String],
    victim: &mut String,
) -> Result<Option<u64>> {
    let struck = match action {
        Action::Signal(_, blow) => return signal(cluster, blow, absence, victims).await.map(|()| None),
        Action::Cell(CellFault::LinkCut) => cells::cut_link(cluster, victims, absence).await.map(|()| None),
        Action::Cell(_) => return signal(cluster, Blow::Kill, absence, victims).await.map(|()| None),
        Action::Store(loss) => loss.inflict(cluster, absence, victim).await,
        Action::Cut(cut) => {
            cut.inflict(cluster, victims.first().context("nothing has that role")?, absence).await.map(|()| None)
        }
    };
    // Also after a failure, so that the games can be checked.
    let healed = cluster.order("heal", &[]).await;
    Ok(struck?.or(healed?.writable_at_ms))
}

async fn signal(cluster: &LocalCluster, blow: Blow, absence: Duration, victims: &[String]) -> Result<()> {
    if blow == Blow::Add {
        let added = cluster.call("add-shard", &[]).await?;
        sleep(absence).await;
        return cluster.stop(&added).await;
    }
    for victim in victims {
        match blow {
            Blow::Freeze => return cluster.freeze(victim, absence).await,
            Blow::Kill => {
                cluster.kill(victim)?;
                sleep(absence).await;
            }
            Blow::Stop | Blow::Roll | Blow::Add => cluster.stop(victim).await?,
        }
        cluster.start(victim).await?;
    }
    Ok(())
}

/// Returns the second that has just begun.
async fn calm(pulses: &mut watch::Receiver<Pulse>, not_before: Duration) -> Result<u32> {
    let first_s = not_before.as_secs_f64().ceil() as u32;
    let is_calm =
        |pulse: &Pulse| pulse.seconds >= first_s + if pulse.games_behind > 0 { LONGEST_RECOVERY_S } else { 0 };
    Ok(pulses.wait_for(is_calm).await.context("the load ended before the faults did")?.seconds)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use clap::ValueEnum;

    use super::*;

    fn talking() -> Vec<Sides> {
        Sides::TALKING.split(',').map(|sides| sides.parse().unwrap()).collect()
    }

    fn cuts(kind: Kind, between: &[Sides]) -> BTreeSet<String> {
        let describe = |planned: Planned| match planned.action {
            Action::Cut(cut) => cut.describe(&cut.sides.one.to_string().to_uppercase()),
            other => panic!("{other:?} is no cut"),
        };
        schedule(vec![kind], between, 500, 1).into_iter().map(describe).collect()
    }

    #[test]
    fn a_seed_decides_the_faults_and_every_kind_comes_up() {
        let kinds = Kind::value_variants();
        let drawn = |seed| schedule(kinds.to_vec(), &talking(), kinds.len(), seed);
        assert_eq!(drawn(1), drawn(1));
        assert_ne!(drawn(1), drawn(2));
        assert_eq!(drawn(1).iter().map(|planned| planned.kind).collect::<BTreeSet<_>>().len(), kinds.len());
    }

    #[test]
    fn a_published_seed_keeps_its_faults() {
        let drawn = schedule(Kind::in_decks(&[Deck::Processes]), &talking(), 20, 90_417);
        let told = [0, 1, 19].map(|at| format!("{} {} {:?}", drawn[at].kind, drawn[at].lot, drawn[at].absence));
        assert_eq!(told, ["broker-frozen 14913 862ms", "broker-killed 55595 1.071s", "shard-frozen 6011 3.008s"]);
    }

    #[test]
    fn partitions_come_between_all_the_sides_that_were_asked_for_and_both_ways() {
        assert_eq!(cuts(Kind::Partition, &talking()).len(), talking().len());
        assert_eq!(cuts(Kind::PartitionOneWay, &talking()).len(), 2 * talking().len());
        assert_eq!(Vec::from_iter(cuts(Kind::Partition, &["fanout:redis".parse().unwrap()])), ["FANOUT and redis"]);
        assert_eq!(
            Vec::from_iter(cuts(Kind::ShardGatewaysOneWay, &talking())),
            ["SHARD to gateway", "gateway to SHARD"]
        );
    }
}
