//! Which players have a socket, and when the others were last seen.

use flagfall_game::{Moment, PlayerId};

use super::{
    handle::Directory,
    listings,
    queue::{AFTER_REQUEST_MS, AFTER_SOCKET_MS, WAITING},
};
use crate::sql::{MAX_ROWS, Result, Rows, RunId, Transaction, Value, sql, values};

/// The latest sign of a player.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Activity {
    Request(Moment),
    /// Their last socket on one gateway closed.
    Departure(Moment),
}

/// What one gateway has seen since it last reported.
#[derive(Debug, Default)]
pub struct PresenceChanges {
    pub arrived: Vec<PlayerId>,
    pub departed: Vec<PlayerId>,
    pub activities: Vec<(PlayerId, Activity)>,
}

/// Sets when these players' entries and listings expire. Gateways report in any order, so the latest sign wins.
pub(super) async fn note_activities(transaction: &mut Transaction, activities: &[(PlayerId, Activity)]) -> Result<()> {
    for some in activities.chunks(MAX_ROWS) {
        let rows = some.iter().map(|&(player, activity)| match activity {
            Activity::Request(at) => values![player, at, at + AFTER_REQUEST_MS],
            Activity::Departure(at) => values![player, at, at + AFTER_SOCKET_MS],
        });
        let signs = Value::rows(rows);
        let players = Value::list(some.iter().map(|(player, _)| player));
        let update = sql!(
            "WITH signs (player, at, until) AS (VALUES ?)
             UPDATE queue_entries SET seen_at = signs.at, expires_at = until
             FROM signs WHERE player_id = player AND seen_at <= signs.at AND {WAITING}",
            signs.clone(),
            players.clone()
        );
        transaction.run(update).await?;
        listings::note_signs(transaction, signs, players).await?;
    }
    Ok(())
}

impl Directory {
    /// Those of these players who have a socket or an event stream.
    pub async fn online(&self, players: &[PlayerId]) -> Result<Vec<PlayerId>> {
        let select = sql!("SELECT DISTINCT player_id FROM presence WHERE player_id IN ?", Value::list(players));
        self.db.read(select).await?.column("player_id")
    }

    /// The players who have a socket on this run are in that region.
    pub async fn note_region(&self, run: &RunId, region: &str) -> Result<()> {
        let insert =
            sql!("INSERT INTO gateway_regions (process_id, region) VALUES (?, ?) ON CONFLICT DO NOTHING", run, region);
        self.db.write(insert).await.map(drop)
    }

    pub async fn report_presence(&self, run: &RunId, changes: &PresenceChanges) -> Result<()> {
        let mut transaction = self.db.begin().await?;
        for some in changes.arrived.chunks(MAX_ROWS) {
            let rows = Value::rows(some.iter().map(|&player| values![player, run]));
            transaction
                .run(sql!("INSERT INTO presence (player_id, process_id) VALUES ? ON CONFLICT DO NOTHING", rows))
                .await?;
        }
        for some in changes.departed.chunks(MAX_ROWS) {
            let delete = sql!("DELETE FROM presence WHERE process_id = ? AND player_id IN ?", run, Value::list(some));
            transaction.run(delete).await?;
        }
        note_activities(&mut transaction, &changes.activities).await?;
        transaction.commit().await
    }
}
