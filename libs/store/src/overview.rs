//! What an operator wants to know of a cluster first.

use serde::Serialize;

use crate::{
    directory::{Directory, Role},
    sql::{
        Database, NOW, Result, Rows, sql,
        stage::{ENDED, RUNNING},
    },
};

#[derive(Debug, Clone, Serialize)]
pub struct Overview {
    pub shards: Vec<ShardOverview>,
    pub unowned_partitions: u32,
    pub unowned_games: u64,
    pub gateways: usize,
    pub matchmakers: usize,
    pub players_online: u64,
    pub queued_players: u64,
    pub longest_wait_ms: u64,
    /// Games whose end is public and whose result is not yet counted, and how long the first has waited.
    pub unsettled_games: u64,
    pub settlement_lag_ms: u64,
    /// Postgres's `synchronous_standby_names`.
    pub synchronous_standbys: String,
    pub format_level: u32,
}

#[derive(Debug, Clone, Serialize)]
pub struct ShardOverview {
    pub name: String,
    pub address: String,
    pub leaving: bool,
    pub partitions: u32,
    /// Taken over, with games that are still to be credited.
    pub recovering_partitions: u32,
    pub games: u64,
    /// Since its last heartbeat.
    pub silent_ms: u32,
    /// How far behind it was at that heartbeat.
    pub lag_ms: u32,
}

impl Database {
    /// For Postgres only.
    pub async fn overview(&self) -> Result<Overview> {
        let shards = sql!(
            "SELECT name, address, leaving, heartbeat_at, served_until, {NOW} AS now,
                 (SELECT COUNT(*) FROM partitions WHERE owner = shards.id) AS partitions,
                 (SELECT COUNT(down_since) FROM partitions WHERE owner = shards.id) AS recovering,
                 (SELECT COUNT(*) FROM games JOIN partitions ON partitions.id = partition_id
                  WHERE stage = {RUNNING} AND owner = shards.id) AS games
             FROM shards ORDER BY length(name), name"
        );
        let shards = self.read(shards).await?.all(|row| {
            let heartbeat_at = row.moment("heartbeat_at")?;
            Ok(ShardOverview {
                name: row.get("name")?,
                address: row.get("address")?,
                leaving: row.flag("leaving")?,
                partitions: row.int("partitions")?,
                recovering_partitions: row.int("recovering")?,
                games: row.int("games")?,
                silent_ms: row.moment("now")?.ms_since(heartbeat_at),
                lag_ms: heartbeat_at.ms_since(row.moment("served_until")?),
            })
        })?;
        let gateways = Directory::on(self).runs(Role::Gateway).await?.len();
        let matchmakers = Directory::on(self).runs(Role::Matchmaker).await?.len();
        let totals = sql!(
            "SELECT unowned, unowned_games, online, queued, wait, unsettled, lag,
                 current_setting('synchronous_standby_names') AS standbys FROM
                 (SELECT COUNT(*) AS unowned FROM partitions WHERE owner IS NULL) AS a,
                 (SELECT COUNT(*) AS unowned_games FROM games JOIN partitions ON partitions.id = partition_id
                  WHERE stage = {RUNNING} AND owner IS NULL) AS b,
                 (SELECT COUNT(DISTINCT player_id) AS online FROM presence) AS c,
                 (SELECT COUNT(*) AS queued, GREATEST({NOW} - MIN(joined_at), 0) AS wait FROM queue_entries
                  WHERE status = 'waiting') AS d,
                 (SELECT COUNT(*) AS unsettled, GREATEST({NOW} - MIN(public_at), 0) AS lag FROM games
                  WHERE stage = {ENDED} AND public_at <= {NOW}) AS e"
        );
        let row = self.read(totals).await?.pop().expect("a count has a row");
        Ok(Overview {
            shards,
            unowned_partitions: row.int("unowned")?,
            unowned_games: row.int("unowned_games")?,
            gateways,
            matchmakers,
            players_online: row.int("online")?,
            queued_players: row.int("queued")?,
            longest_wait_ms: row.int("wait")?,
            unsettled_games: row.int("unsettled")?,
            settlement_lag_ms: row.int("lag")?,
            synchronous_standbys: row.get("standbys")?,
            format_level: self.format_level().await?,
        })
    }
}
