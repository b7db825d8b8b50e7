//! `flagfall fair-play`: evidence of engine use, for each player in a PGN file. It needs no server.

mod file;
mod report;
mod workers;

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, value_parser};
use flagfall_fair_play::Evidence;

use crate::output;

#[derive(Args)]
#[command(after_help = "\
A score counts standard deviations of honest play, and higher is more suspect. A flag is a reason to look at the games, \
and no proof.")]
pub struct FairPlay {
    /// Games of standard chess, as PGN or .pgn.zst
    file: PathBuf,
    /// Print one JSON object for each player, a line each
    #[arg(long)]
    json: bool,
    /// How many engines run at once. The results are the same
    #[arg(long, default_value_t = 1, value_name = "COUNT", value_parser = value_parser!(u16).range(1..=256))]
    jobs: u16,
    /// The rating of a player without a WhiteElo or BlackElo. Too low a one makes honest players look suspect
    #[arg(long, default_value_t = 2_400, value_parser = value_parser!(u32).range(100..=4_000))]
    rating: u32,
    #[command(flatten)]
    engine: crate::flags::Engine,
}

/// What is known of one player.
#[derive(Default)]
struct Record {
    evidence: Evidence,
    unrated_games: u32,
}

pub fn run(flags: FairPlay) -> Result<()> {
    let games = file::read(&flags.file)?;
    let unrated = games.iter().filter(|game| game.seats.iter().flatten().any(|seat| seat.rating.is_none())).count();
    if unrated > 0 {
        let games = output::count(unrated, "game");
        eprintln!("A rating is missing in {games}, and {} is assumed. --rating changes that.", flags.rating);
    }
    let engine = flags.engine.settings();
    let weighed = workers::weigh(&games, flags.rating, &engine, flags.jobs.into())?;

    let mut records = BTreeMap::<&str, Record>::new();
    for (game, evidence) in games.iter().zip(&weighed) {
        for (seat, evidence) in game.seats.iter().zip(evidence.iter().flatten()) {
            let Some(seat) = seat else { continue };
            let record = records.entry(&seat.name).or_default();
            record.evidence = record.evidence + *evidence;
            record.unrated_games += u32::from(seat.rating.is_none());
        }
    }
    output::print(if flags.json { report::json(&records) } else { report::table(&records) })?;
    let failed = weighed.iter().filter(|evidence| evidence.is_none()).count();
    ensure!(failed == 0, "the results lack {}, on which the engine failed", output::count(failed, "game"));
    Ok(())
}
