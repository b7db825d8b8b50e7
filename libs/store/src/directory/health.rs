//! What an admin wants to know of the site first, on either database.

use flagfall_game::Moment;

use super::{handle::Directory, processes::Role};
use crate::sql::{
    Result, sql,
    stage::{ENDED, RUNNING},
};

const LATE_MS: u32 = 60_000;

pub struct Vitals {
    pub players_online: u64,
    pub running_games: u64,
    pub open_reports: u64,
    /// These two are of the first cell.
    pub shards: u64,
    pub unowned_partitions: u64,
    pub gateways: u64,
    pub matchmakers: u64,
    /// Games that have waited over a minute to be settled.
    pub late_games: u64,
    pub waiting_mails: u64,
    pub failing_mails: u64,
}

impl Directory {
    pub async fn vitals(&self, now: Moment) -> Result<Vitals> {
        let select = sql!(
            "SELECT (SELECT COUNT(DISTINCT player_id) FROM presence) AS online,
                 (SELECT COUNT(*) FROM games WHERE stage = {RUNNING})
                     + (SELECT COUNT(*) FROM games WHERE stage = {ENDED} AND public_at > ?) AS running,
                 (SELECT COUNT(*) FROM reports WHERE resolved = 0) AS reports,
                 (SELECT COUNT(*) FROM shards) AS shards,
                 (SELECT COUNT(*) FROM partitions WHERE owner IS NULL) AS unowned,
                 (SELECT COUNT(*) FROM games WHERE stage = {ENDED} AND public_at < ?) AS late,
                 (SELECT COUNT(*) FROM outbox) AS mails,
                 (SELECT COUNT(*) FROM outbox WHERE tries > 1) AS failing",
            now,
            now - LATE_MS
        );
        let row = self.db.read(select).await?.pop().expect("counts have a row");
        Ok(Vitals {
            players_online: row.int("online")?,
            running_games: row.int("running")?,
            open_reports: row.int("reports")?,
            shards: row.int("shards")?,
            unowned_partitions: row.int("unowned")?,
            gateways: self.runs(Role::Gateway).await?.len() as u64,
            matchmakers: self.runs(Role::Matchmaker).await?.len() as u64,
            late_games: row.int("late")?,
            waiting_mails: row.int("mails")?,
            failing_mails: row.int("failing")?,
        })
    }
}
