//! Cleaning up after a load test.

use flagfall_game::{GameId, PlayerId};

use super::handle::Bridge;
use crate::{
    directory::{NewAuditEntry, audit},
    sql::{MAX_ROWS, Result, Rows, Transaction, Value, sql, stage::RUNNING},
};

/// Few enough that their games go in a short transaction.
const REMOVED_AT_ONCE: usize = 100;

impl Bridge {
    /// Removes the synthetic players who are in no running game and have met no real player, with their games.
    /// Each of its transactions brings one entry in the audit log up to date.
    pub async fn remove_synthetic_players(&self) -> Result<u64> {
        self.collect_all_ends().await;
        let mut removed = 0;
        let mut last = String::new();
        let entry = audit::AuditId::new(self.db.now().await?);
        let tally = |removed| NewAuditEntry::new("remove_synthetic_players", format!("players: {removed}"));
        loop {
            let mut transaction = self.db.begin().await?;
            let page = sql!(
                "SELECT id FROM players WHERE id > ? AND kind = 'synthetic' AND NOT EXISTS (
                     SELECT 1 FROM seats JOIN games ON games.id = game_id
                     JOIN players AS other ON other.id IN (white_id, black_id)
                     WHERE player_id = players.id AND (stage = {RUNNING} OR other.kind <> 'synthetic'))
                 ORDER BY id LIMIT {REMOVED_AT_ONCE}",
                last
            );
            let players: Vec<PlayerId> = transaction.run(page).await?.column("id")?;
            removed += players.len() as u64;
            transaction.run(audit::upsert(entry, tally(removed))).await?;
            let Some(final_player) = players.last() else { return transaction.commit().await.map(|()| removed) };
            last = final_player.to_string();

            remove(&mut transaction, &players).await?;
            transaction.commit().await?;
            for cell in self.cells.further() {
                let mut transaction = cell.unless_away(cell.db.begin()).await?;
                remove(&mut transaction, &players).await?;
                transaction.commit().await?;
            }
        }
    }
}

async fn remove(transaction: &mut Transaction, players: &[PlayerId]) -> Result<()> {
    let seats = sql!("DELETE FROM seats WHERE player_id IN ? RETURNING game_id", Value::list(players));
    let games: Vec<GameId> = transaction.run(seats).await?.column("game_id")?;
    for some in games.chunks(MAX_ROWS) {
        for (table, key) in [("events", "game_id"), ("packed_logs", "game_id"), ("chat", "game_id"), ("games", "id")] {
            transaction.run(sql!("DELETE FROM {table} WHERE {key} IN ?", Value::list(some))).await?;
        }
    }
    transaction.run(sql!("DELETE FROM players WHERE id IN ?", Value::list(players))).await.map(drop)
}
