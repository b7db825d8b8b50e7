//! The command line.

use clap::{Parser, Subcommand};

use crate::flags::{Analyst, Fanout, Gateway, Matchmaker, MemoryBroker, Shard, Standalone};

/// A chess server with one timeline for each game, no lost move and a fair flag.
///
/// Without a command it runs `standalone`.
#[derive(Parser)]
#[command(name = "flagfall", version, args_conflicts_with_subcommands = true, after_long_help = crate::manual::GUIDE)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub standalone: Standalone,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run all roles in one process on SQLite, with no service to install
    Standalone(Standalone),
    /// Manage members, rounds, games and reports on a running server
    Admin(crate::admin::Admin),
    /// Copy all data into one file, while games go on
    Backup(crate::backup::Backup),
    /// Put a backup into a data folder or into Postgres
    Restore(crate::backup::Restore),
    /// Copy a stopped club's data from SQLite to Postgres
    Move(crate::backup::Move),
    /// Pair a Swiss or rank its players from a FIDE tournament file, with no server
    Trf(crate::trf::Trf),
    /// Weigh the evidence of engine use for each player in a PGN file, with no server
    FairPlay(crate::fair_play::FairPlay),
    /// Find puzzles in a PGN file, with no server, and print them as CSV
    MinePuzzles(crate::mining::Mining),
    /// Print a script that completes commands and flags in a shell
    Completions(crate::manual::Completions),
    /// Serve the page, the API and players' sockets
    Gateway(Gateway),
    /// Own a share of the games
    Shard(Shard),
    /// Pair the queue, settle ratings and pack logs
    Matchmaker(Matchmaker),
    /// Serve spectators' sockets
    Fanout(Fanout),
    /// Have an engine go over finished games, for fair play and puzzles
    Analyst(Analyst),
    /// Prepare Postgres's schema and create Kafka's topic
    Migrate(crate::migrate::Migrate),
    /// Show a cluster's shards, partitions, games and lag. Fails if something is wrong
    Status(crate::status::Status),
    /// List, drain or remove the cells of a site that has several
    Cells(crate::cells::Cells),
    /// Run librdkafka's in-memory broker for a benchmark, and print its address
    MemoryBroker(MemoryBroker),
}
