//! The `flagfall` binary: flags, wiring and shutdown. Only the adapters differ between a cluster and one machine.

mod admin;
mod backup;
mod cells;
mod cluster;
mod commands;
mod database;
mod fair_play;
mod flags;
mod folder;
mod greeting;
mod manual;
mod migrate;
mod mining;
mod output;
mod process;
mod roles;
mod secrets;
mod standalone;
mod status;
mod trf;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use flagfall_telemetry::Role;

use crate::commands::{Cli, Command};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("flagfall: {}", one_line(&error));
            ExitCode::FAILURE
        }
    }
}

fn run() -> anyhow::Result<()> {
    let cli = Cli::from_arg_matches(&secrets::from_files(Cli::command())?.get_matches())?;
    match cli.command.unwrap_or(Command::Standalone(cli.standalone)) {
        Command::Standalone(flags) => {
            process::run(Role::Standalone, flags.process.clone(), |process| standalone::run(process, flags))
        }
        Command::Gateway(flags) => {
            process::run(Role::Gateway, flags.process.clone(), |process| cluster::gateway(process, flags))
        }
        Command::Shard(flags) => {
            process::run(Role::Shard, flags.process.clone(), |process| cluster::shard(process, flags))
        }
        Command::Matchmaker(flags) => {
            process::run(Role::Matchmaker, flags.process.clone(), |process| cluster::matchmaker(process, flags))
        }
        Command::Fanout(flags) => {
            process::run(Role::Fanout, flags.process.clone(), |process| cluster::fanout(process, flags))
        }
        Command::Analyst(flags) => {
            process::run(Role::Analyst, flags.process.clone(), |process| cluster::analyst(process, flags))
        }
        Command::MinePuzzles(flags) => mining::run(&flags),
        Command::Admin(flags) => admin::run(flags),
        Command::Backup(flags) => backup::backup(flags),
        Command::Restore(flags) => backup::restore(flags),
        Command::Move(flags) => backup::move_to_postgres(flags),
        Command::Trf(flags) => trf::run(flags),
        Command::FairPlay(flags) => fair_play::run(flags),
        Command::Completions(flags) => manual::completions(&flags, Cli::command()),
        Command::Migrate(flags) => migrate::run(&flags),
        Command::Status(flags) => status::run(&flags),
        Command::Cells(flags) => cells::run(flags),
        Command::MemoryBroker(flags) => cluster::memory_broker(&flags),
    }
}

/// An error and its causes, leaving out any cause that the one before has already quoted.
fn one_line(error: &anyhow::Error) -> String {
    let mut causes = Vec::from_iter(error.chain().map(ToString::to_string));
    causes.dedup_by(|cause, before| before.contains(cause.as_str()));
    causes.join(": ")
}
