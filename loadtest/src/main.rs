//! `flagfall-loadtest`: replays, benchmarks and fault runs. It knows flagfall only by its public API.
//!
//! A subcommand builds a `scenario`. A `run` divides that between `load` processes, whose clients play `games` through
//! the `client`, and adds up their `results`.

mod chaos;
mod client;
mod cluster;
mod commands;
mod games;
mod load;
mod procfs;
mod protocol;
mod results;
mod run;
mod scenario;
mod share;

use std::process::ExitCode;

use tokio::task::LocalSet;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main(flavor = "current_thread")]
async fn main() -> ExitCode {
    match LocalSet::new().run_until(commands::Command::from_arguments().execute()).await {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("flagfall-loadtest: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// For property tests that try the same few cases every time.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
