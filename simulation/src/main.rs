//! A deterministic simulation: the production shard and router, on tokio's paused clock, with an in-memory database
//! and network that fail as the seed decides. It checks the three promises, and that every game can be finished.

mod cable;
mod cache;
mod checks;
mod cluster;
mod database;
mod gateway;
mod host;
mod network;
mod ocean;
mod player;
mod run;
#[cfg(test)]
mod shard_tests;
mod world;

use std::{num::NonZero, process::ExitCode, thread};

use clap::Parser;

use crate::{run::simulate, world::Sabotage};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs flagfall's shards and routers under seeded faults, and checks what the players saw.
#[derive(Parser)]
struct Cli {
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many seeds to run
    #[arg(long, default_value_t = 1)]
    seeds: u64,
    /// Print every fault, commit and message
    #[arg(long)]
    trace: bool,
    /// Break the service on purpose, to see the checks fail
    #[arg(long)]
    sabotage: Option<Sabotage>,
}

#[derive(Debug, Default, Clone, Copy)]
struct Totals {
    failed: u64,
    faults: u64,
    moves: u64,
    most_overbilled_ms: u32,
}

impl Totals {
    fn add(self, other: Self) -> Self {
        Self {
            failed: self.failed + other.failed,
            faults: self.faults + other.faults,
            moves: self.moves + other.moves,
            most_overbilled_ms: self.most_overbilled_ms.max(other.most_overbilled_ms),
        }
    }
}

fn run_seed(cli: &Cli, seed: u64) -> Totals {
    let report = simulate(seed, cli.sabotage, cli.trace);
    report.trace.iter().for_each(|line| println!("{line}"));
    if let Some((promise, how)) = report.broken.first() {
        println!("seed {seed} broke {promise:?}: {how}");
    }
    let failed = (!report.broken.is_empty()).into();
    Totals { failed, faults: report.faults, moves: report.moves, most_overbilled_ms: report.most_overbilled_ms }
}

fn main() -> ExitCode {
    let cli = &Cli::parse();
    let threads = if cli.trace { 1 } else { thread::available_parallelism().map_or(1, NonZero::get) };
    let totals = thread::scope(|scope| {
        let share = |first| (cli.seed..cli.seed.saturating_add(cli.seeds)).skip(first).step_by(threads);
        let run = move |first| share(first).map(|seed| run_seed(cli, seed)).fold(Totals::default(), Totals::add);
        let workers = Vec::from_iter((0..threads).map(|first| scope.spawn(move || run(first))));
        workers.into_iter().map(|worker| worker.join().expect("no seed panics")).fold(Totals::default(), Totals::add)
    });
    let Totals { failed, faults, moves, most_overbilled_ms } = totals;
    println!(
        "{} seeds, {failed} failed: {faults} faults, {moves} moves, at most {most_overbilled_ms} ms wrongly billed",
        cli.seeds
    );
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::Promise;

    #[test]
    fn the_promises_hold_under_faults() {
        for seed in 0..12 {
            let report = simulate(seed, None, false);
            assert_eq!(report.broken, [], "replay it with: make simulate ARGS='--seed {seed} --trace'");
            assert!(report.moves > 0);
        }
    }

    #[test]
    fn a_seed_gives_the_same_run_every_time() {
        for seed in 0..6 {
            let trace = simulate(seed, None, true).trace;
            assert!(trace.len() > 100 && trace == simulate(seed, None, true).trace, "seed {seed}");
        }
    }

    fn is_caught(sabotage: Sabotage, promise: Promise) -> bool {
        (0..40).any(|seed| simulate(seed, Some(sabotage), false).broken.iter().any(|(broken, _)| *broken == promise))
    }

    #[test]
    fn removing_the_fence_is_caught() {
        assert!(is_caught(Sabotage::NoFence, Promise::OneTimeline));
    }

    #[test]
    fn releasing_before_the_commit_is_caught() {
        assert!(is_caught(Sabotage::EarlyRelease, Promise::NothingSeenIsLost));
    }

    #[test]
    fn trusting_a_commit_that_the_standby_has_not_confirmed_is_caught() {
        assert!(is_caught(Sabotage::NoConfirmation, Promise::NothingSeenIsLost));
    }

    #[test]
    fn a_tail_that_is_closed_without_its_leftovers_is_caught() {
        assert!(is_caught(Sabotage::NoLeftovers, Promise::NothingSeenIsLost));
    }

    #[test]
    fn skipping_the_credit_is_caught() {
        assert!(is_caught(Sabotage::NoCredit, Promise::FairFlag));
    }
}
