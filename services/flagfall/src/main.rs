//! The `flagfall` binary: flags, wiring and shutdown. Only the adapters differ between a cluster and one machine.

mod cluster;
mod flags;
mod process;
mod roles;
mod standalone;

use std::process::ExitCode;

use clap::Parser;

use crate::flags::{Cli, Command};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let cli = Cli::parse();
    let done = match cli.command.unwrap_or(Command::Standalone(cli.standalone)) {
        Command::Standalone(flags) => process::run(flags.process.clone(), |process| standalone::run(process, flags)),
        Command::Gateway(flags) => process::run(flags.process.clone(), |process| cluster::gateway(process, flags)),
        Command::Shard(flags) => process::run(flags.process.clone(), |process| cluster::shard(process, flags)),
        Command::Matchmaker(flags) => {
            process::run(flags.process.clone(), |process| cluster::matchmaker(process, flags))
        }
        Command::Fanout(flags) => process::run(flags.process.clone(), |process| cluster::fanout(process, flags)),
        Command::Migrate(flags) => cluster::migrate(&flags),
        Command::MemoryBroker(flags) => cluster::memory_broker(&flags),
    };
    match done {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("flagfall: {}", one_line(&error));
            ExitCode::FAILURE
        }
    }
}

/// An error and its causes, leaving out any cause that the one before has already quoted.
fn one_line(error: &anyhow::Error) -> String {
    let mut causes = Vec::from_iter(error.chain().map(ToString::to_string));
    causes.dedup_by(|cause, before| before.contains(cause.as_str()));
    causes.join(": ")
}
