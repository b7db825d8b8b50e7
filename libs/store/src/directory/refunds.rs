//! Giving back the rating that a cheat's opponents have lost.

use flagfall_game::{GameId, Moment, PlayerId};
use flagfall_model::Season;

use super::{account_row::lock_players, handle::Directory, moderation::Warrant};
use crate::sql::{NOW, Result, Rows, sql};

const REFUNDED_AT_ONCE: usize = 200;

pub struct Refunded {
    pub name: String,
    pub game: GameId,
    pub points: i32,
}

impl Directory {
    /// For the games that the player has begun since then. Each is refunded once.
    pub async fn refund(&self, player: PlayerId, since: Moment, warrant: &Warrant) -> Result<Vec<Refunded>> {
        let mut refunded = Vec::new();
        while self.refund_some(player, since, warrant, &mut refunded).await? == REFUNDED_AT_ONCE {}
        Ok(refunded)
    }

    /// Says how many games it found.
    async fn refund_some(
        &self,
        player: PlayerId,
        since: Moment,
        warrant: &Warrant,
        refunded: &mut Vec<Refunded>,
    ) -> Result<usize> {
        let select = sql!(
            "SELECT game_id, victim, name, rated_speed, rated_at, lost FROM (
                 SELECT game_id, rated_speed, rated_at, CASE player_id WHEN white_id THEN black_id ELSE white_id END AS victim,
                     -CASE player_id WHEN white_id THEN black_change ELSE white_change END AS lost
                 FROM seats JOIN games ON id = game_id WHERE player_id = ? AND seats.created_at >= ?
             ) AS played JOIN players ON id = victim
             WHERE lost > 0 AND NOT EXISTS (SELECT 1 FROM refunds WHERE refunds.game_id = played.game_id)
             LIMIT {REFUNDED_AT_ONCE}",
            player,
            since
        );
        let mut transaction = self.db.begin().await?;
        let games = transaction.run(select).await?;
        lock_players(&mut transaction, &games.column("victim")?).await?;
        let mut total = 0;
        for row in &games {
            let game: GameId = row.parse("game_id")?;
            let claim = sql!("INSERT INTO refunds (game_id) VALUES (?) ON CONFLICT DO NOTHING RETURNING game_id", game);
            if transaction.run(claim).await?.is_empty() {
                continue;
            }
            let victim: PlayerId = row.parse("victim")?;
            let speed: &str = row.get("rated_speed")?;
            let points = row.int("lost")?;
            let season = Season::at(row.moment("rated_at")?).to_string();
            let theirs = "player_id = ? AND speed = ?";
            let rating = sql!(
                "UPDATE ratings SET rating = rating + ?, updated_at = {NOW} WHERE {theirs}",
                points,
                victim,
                speed
            );
            let gain = sql!(
                "UPDATE season_gains SET gain = gain + ? WHERE {theirs} AND season = ?",
                points,
                victim,
                speed,
                season
            );
            transaction.run(rating).await?;
            transaction.run(gain).await?;
            total += points;
            refunded.push(Refunded { name: row.get("name")?, game, points });
        }
        let mut entry = warrant.entry("refund", player);
        entry.detail = format!("points: {total}. {}", entry.detail).trim_end_matches(['.', ' ']).into();
        transaction.commit_with((total > 0).then_some(entry)).await.map(|()| games.len())
    }
}
