//! What leaderboards are built from.

use flagfall_game::{Moment, PlayerId, RatingKey};
use flagfall_model::Season;

use super::handle::Directory;
use crate::sql::{MAX_ROWS, Result, Rows, Value, sql};

/// Where one player stands with one rating.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Standing {
    pub player: PlayerId,
    pub key: RatingKey,
    pub rating: i32,
    /// Where they last queued.
    pub region: Option<String>,
    pub gains: Vec<(Season, i32)>,
}

impl Directory {
    /// The players whose ratings, region or right to a rank may have changed since then.
    pub async fn leaders_changed_since(&self, since: Moment) -> Result<Vec<PlayerId>> {
        let select = sql!(
            "SELECT player_id FROM ratings WHERE updated_at >= ?
             UNION SELECT player_id FROM queue_entries WHERE joined_at >= ? AND synthetic = 0
             UNION SELECT player_id FROM marks WHERE changed_at >= ?",
            since,
            since,
            since
        );
        self.db.read(select).await?.column("player_id")
    }

    /// The next page of all players who have a rating.
    pub async fn leaders_after(&self, last: Option<PlayerId>) -> Result<Vec<PlayerId>> {
        let select = sql!(
            "SELECT DISTINCT player_id FROM ratings WHERE player_id > ? ORDER BY player_id LIMIT {MAX_ROWS}",
            last.map_or(String::new(), |player| player.to_string())
        );
        self.db.read(select).await?.column("player_id")
    }

    /// Of up to 1,000 players, but for synthetic ones, bots, the banned and closed accounts.
    pub async fn standings(&self, players: &[PlayerId]) -> Result<Vec<Standing>> {
        let select = sql!(
            "SELECT ratings.player_id, ratings.speed, ratings.rating, season, gain,
                 (SELECT region FROM queue_entries WHERE player_id = ratings.player_id) AS region
             FROM ratings JOIN season_gains USING (player_id, speed)
             WHERE player_id IN ? AND EXISTS (SELECT 1 FROM accounts
                 WHERE id = ratings.player_id AND kind = 'member' AND bot = 0 AND admission = 'admitted')
             ORDER BY player_id, speed",
            Value::list(players)
        );
        let mut standings = Vec::<Standing>::new();
        for row in self.db.read(select).await? {
            let player = row.parse("player_id")?;
            let gain = (row.parse("season")?, row.int("gain")?);
            let key = row.parse("speed")?;
            match standings.last_mut().filter(|last| (last.player, last.key) == (player, key)) {
                Some(standing) => standing.gains.push(gain),
                None => {
                    let rating = row.get::<f64>("rating")?.round() as i32;
                    standings.push(Standing { player, key, rating, region: row.get("region")?, gains: vec![gain] });
                }
            }
        }
        Ok(standings)
    }
}
