//! Draws faults from a seed, and inflicts them one after another on a running load.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use rand::rngs::StdRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};
use tokio::sync::watch;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::{Blow, Fault, Kind, LocalCluster};
use crate::cluster::Cluster;
use crate::run::Pulse;

/// On average, and only to bound the run.
pub const LONGEST_FAULT_S: u32 = 40;
/// A victim's return is a change too. This long after it, a stall that it caused shows in the pulse.
const AFTERMATH: Duration = Duration::from_millis(500);
/// If the games have not caught up by then, the next fault comes anyway.
const LONGEST_RECOVERY_S: u32 = 15;

#[derive(Debug, PartialEq)]
pub struct Planned {
    kind: Kind,
    victims: Vec<String>,
    absence: Duration,
}

/// Deals from a shuffled deck of the kinds, so that every kind comes up before any comes again.
pub fn schedule(cluster: &Cluster, kinds: &[Kind], count: usize, seed: u64) -> Result<Vec<Planned>> {
    let names = |role| cluster.with_role(role).map(|process| process.name.clone()).collect::<Vec<_>>();
    let mut deck = kinds.to_vec();
    if cluster.has_memory_broker() && deck.contains(&Kind::BrokerKilled) {
        eprintln!("Leaving out {}: the in-memory broker cannot be started again", Kind::BrokerKilled);
        deck.retain(|&kind| kind != Kind::BrokerKilled);
    }
    ensure!(!deck.is_empty(), "no kind of fault is left");
    let mut rng = StdRng::seed_from_u64(seed);
    let plan = |number: usize| {
        if number.is_multiple_of(deck.len()) {
            deck.shuffle(&mut rng);
        }
        let kind = deck[number % deck.len()];
        let victims = match kind.recipe() {
            (_, Blow::Add) => Vec::new(),
            (_, Blow::Roll) => ["shard", "matchmaker", "fanout", "gateway"].into_iter().flat_map(names).collect(),
            (role, _) => vec![names(role).choose(&mut rng).with_context(|| format!("there is no {role}"))?.clone()],
        };
        Ok(Planned { kind, victims, absence: kind.least_absence() + Duration::from_millis(rng.random_range(0..400)) })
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
    let mut at_s = calm(&mut pulses, Duration::from_secs(1)).await?;
    for planned in schedule.iter().take_while(|_| !stop.is_cancelled()) {
        let mut fault = Fault { kind: planned.kind, victim: planned.victims.join(" "), at_s, back_at_ms: 0 };
        eprintln!("Fault {} of {}: {} {}\n", faults.len() + 1, schedule.len(), fault.kind, fault.victim);
        let struck = strike(cluster, planned).await.with_context(|| format!("{} at {at_s} s", fault.kind));
        let back_at = start.elapsed()?;
        fault.back_at_ms = back_at.as_millis() as u64;
        if planned.victims.len() != 1 {
            fault.victim.clear();
        }
        faults.push(fault);
        struck?;
        at_s = calm(&mut pulses, back_at + AFTERMATH).await?;
    }
    Ok(())
}

async fn strike(cluster: &LocalCluster, Planned { kind, victims, absence }: &Planned) -> Result<()> {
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
    use serde_json::json;

    use super::*;

    #[test]
    fn a_seed_decides_the_faults_and_every_kind_comes_up() {
        let roles = ["shard", "gateway", "matchmaker", "fanout", "redis", "kafka", "postgres"];
        let processes = roles.map(|role| json!({"name": role, "role": role, "pid": 0}));
        let described =
            json!({"url": "", "admin_url": "", "admin_token": "", "broker": "tansu", "processes": processes});
        let cluster = serde_json::from_value(described).unwrap();
        let kinds = Kind::value_variants();
        let drawn = |seed| schedule(&cluster, kinds, kinds.len(), seed).unwrap();
        assert_eq!(drawn(1), drawn(1));
        assert_ne!(drawn(1), drawn(2));
        assert_eq!(drawn(1).iter().map(|planned| planned.kind).collect::<BTreeSet<_>>().len(), kinds.len());
    }
}
