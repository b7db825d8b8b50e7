//! Draws faults from a seed, and inflicts them one after another on a running load.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use tokio::sync::watch;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::{Blow, Fault, Kind, LocalCluster};
use crate::cluster::Cluster;
use crate::procfs;
use crate::run::Pulse;

/// On average, and only to bound the run.
pub const LONGEST_FAULT_S: u32 = 40;
/// A victim's return is a change too. This long after it, a stall that it caused shows in the pulse.
const AFTERMATH: Duration = Duration::from_millis(500);
/// If the games have not caught up by then, the next fault comes anyway.
const LONGEST_RECOVERY_S: u32 = 15;
const ROLLING_ORDER: [&str; 4] = ["shard", "matchmaker", "fanout", "gateway"];

#[derive(Debug, PartialEq)]
pub struct Planned {
    kind: Kind,
    /// Picks the victim from those with its role.
    lot: usize,
    absence: Duration,
}

/// Deals from a shuffled deck of the kinds, so that every kind comes up before any comes again.
pub fn schedule(mut deck: Vec<Kind>, count: usize, seed: u64) -> Vec<Planned> {
    let mut rng = StdRng::seed_from_u64(seed);
    let plan = |number: usize| {
        if number.is_multiple_of(deck.len()) {
            deck.shuffle(&mut rng);
        }
        let kind = deck[number % deck.len()];
        let absence = kind.least_absence() + Duration::from_millis(rng.random_range(0..400));
        Planned { kind, lot: rng.random::<u16>().into(), absence }
    };
    (0..count).map(plan).collect()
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
        let victims = victims(&cluster.describe()?, planned);
        let victim = if let [only] = &victims[..] { only.clone() } else { String::new() };
        eprintln!("Fault {} of {}: {kind} {victim}\n", faults.len() + 1, schedule.len());
        let struck = strike(cluster, planned, &victims).await.with_context(|| format!("{kind} at {at_s} s"));
        let back_at = start.elapsed()?;
        faults.push(Fault { kind, victim, at_s, back_at_ms: back_at.as_millis() as u64 });
        struck?;
        at_s = calm(&mut pulses, back_at + AFTERMATH).await?;
        ensure!(cluster.describe()?.processes.len() == everyone, "a process died by itself after {kind}");
    }
    Ok(())
}

fn victims(cluster: &Cluster, planned: &Planned) -> Vec<String> {
    let chosen: Vec<_> = match planned.kind.recipe() {
        (_, Blow::Add) => Vec::new(),
        (_, Blow::Roll) => ROLLING_ORDER.into_iter().flat_map(|role| cluster.with_role(role)).collect(),
        // Sockets stay where an earlier fault drove them, and hitting an empty gateway would prove nothing.
        ("gateway", _) => Vec::from_iter(cluster.with_role("gateway").max_by_key(|each| procfs::descriptors(each.pid))),
        (role, _) => Vec::from_iter(cluster.with_role(role).nth(planned.lot % cluster.with_role(role).count().max(1))),
    };
    chosen.into_iter().map(|process| process.name.clone()).collect()
}

async fn strike(cluster: &LocalCluster, Planned { kind, absence, .. }: &Planned, victims: &[String]) -> Result<()> {
    let (_, blow) = kind.recipe();
    if blow == Blow::Add {
        let added = cluster.call("add-shard", &[]).await?;
        sleep(*absence).await;
        return cluster.stop(&added).await;
    }
    for victim in victims {
        match blow {
            Blow::Freeze => return cluster.freeze(victim, *absence).await,
            Blow::Kill => {
                cluster.kill(victim)?;
                sleep(*absence).await;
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

    #[test]
    fn a_seed_decides_the_faults_and_every_kind_comes_up() {
        let kinds = Kind::value_variants();
        let drawn = |seed| schedule(kinds.to_vec(), kinds.len(), seed);
        assert_eq!(drawn(1), drawn(1));
        assert_ne!(drawn(1), drawn(2));
        assert_eq!(drawn(1).iter().map(|planned| planned.kind).collect::<BTreeSet<_>>().len(), kinds.len());
    }
}
