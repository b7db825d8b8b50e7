//! `flagfall status`: a cluster at a glance, from its database alone, so that it works when nothing else does.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};
use clap::Args;
use flagfall_shard::DOUBT_MS;
use flagfall_store::{Access, FORMAT_LEVEL, Overview, ShardOverview};
use serde_json::json;

use crate::{flags::Services, output::aligned};

/// Shards beat four times a second.
const LATE_MS: u32 = 1_000;

#[derive(Args)]
pub struct Status {
    /// Print one JSON object instead
    #[arg(long, env = "FLAGFALL_JSON")]
    json: bool,
    #[command(flatten)]
    services: Services,
}

#[tokio::main(flavor = "current_thread")]
pub async fn run(flags: &Status) -> Result<()> {
    let database = flags.services.database(Access::Read)?;
    database.check().await.context("cannot use the database")?;
    let mut overview = database.overview().await.context("cannot read the database")?;
    if let Some(cell) = flags.services.cell_database(Access::Read)? {
        // Gateways, matchmakers and the queue are the whole site's.
        let Overview { shards, unowned_partitions, unowned_games, synchronous_standbys, .. } =
            cell.overview().await.context("cannot read the cell's database")?;
        overview = Overview { shards, unowned_partitions, unowned_games, synchronous_standbys, ..overview };
    }
    overview.shards.iter_mut().for_each(|shard| shard.lag_ms = shard.lag_ms.saturating_sub(DOUBT_MS));
    let problems = problems(&overview);
    if flags.json {
        let mut object = json!(overview);
        object["problems"] = json!(problems);
        println!("{object}");
    } else {
        print!("{}", table(&overview)?);
    }
    ensure!(problems.is_empty(), problems.join("; "));
    Ok(())
}

fn problems(overview: &Overview) -> Vec<String> {
    let late = overview.shards.iter().filter(|shard| shard.silent_ms > LATE_MS);
    let mut problems = Vec::from_iter(late.map(|shard| format!("{} sends no heartbeat", shard.name)));
    let Overview { unowned_partitions: partitions, unowned_games: games, .. } = overview;
    problems.extend((*partitions > 0).then(|| format!("{partitions} partitions, with {games} games, have no owner")));
    problems.extend((overview.gateways == 0).then(|| "no gateway is running".into()));
    problems.extend((overview.matchmakers == 0).then(|| "no matchmaker is running".into()));
    problems
}

fn state(shard: &ShardOverview) -> &'static str {
    match shard {
        ShardOverview { silent_ms, .. } if *silent_ms > LATE_MS => "silent",
        ShardOverview { leaving: true, .. } => "leaving",
        ShardOverview { recovering_partitions: 1.., .. } => "recovering",
        _ => "serving",
    }
}

fn table(overview: &Overview) -> Result<String> {
    let mut rows = Vec::new();
    for shard in &overview.shards {
        let ShardOverview { name, address, partitions, games, silent_ms, lag_ms, .. } = shard;
        let silent = format!("{silent_ms} ms ago");
        let lag = format!("{lag_ms} ms");
        rows.push(
            [name, address, state(shard), &partitions.to_string(), &games.to_string(), &silent, &lag].map(String::from),
        );
    }
    if overview.unowned_partitions > 0 {
        let partitions = overview.unowned_partitions.to_string();
        let games = overview.unowned_games.to_string();
        rows.push(["(none)", "", "", &partitions, &games, "", ""].map(String::from));
    }
    let mut text = aligned(["SHARD", "ADDRESS", "STATE", "PARTITIONS", "GAMES", "HEARTBEAT", "LAG"], rows);

    let Overview { gateways, players_online, matchmakers, queued_players, longest_wait_ms, .. } = overview;
    let Overview { unsettled_games, settlement_lag_ms, .. } = overview;
    let games = overview.unowned_games + overview.shards.iter().map(|shard| shard.games).sum::<u64>();
    writeln!(text, "\nGames        {games} running, {unsettled_games} to be settled (lag {settlement_lag_ms} ms)")?;
    writeln!(text, "Gateways     {gateways} (players online: {players_online})")?;
    writeln!(text, "Matchmakers  {matchmakers} (players queued: {queued_players}, longest wait {longest_wait_ms} ms)")?;
    match overview.format_level {
        FORMAT_LEVEL => writeln!(text, "Format       level {FORMAT_LEVEL}")?,
        level => writeln!(
            text,
            "Format       level {level}: after the rollout, run `flagfall migrate --format-level {FORMAT_LEVEL}`"
        )?,
    }
    match overview.synchronous_standbys.as_str() {
        "" => writeln!(text, "Postgres     no synchronous standby is set: a failover to a replica can lose moves")?,
        standbys => writeln!(text, "Postgres     commits wait for {standbys}")?,
    }
    Ok(text)
}
