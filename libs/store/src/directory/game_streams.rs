//! What a Lichess client's stream of a game leaves for other gateways: that it is open, and its wish for the seat.

use flagfall_game::{DeviceId, GameId, Moment, PlayerId};

use super::handle::Directory;
use crate::sql::{Result, Rows, RunId, sql};

#[derive(Debug, Clone, Copy)]
pub struct GameStream {
    pub player: PlayerId,
    pub device: DeviceId,
    pub game: GameId,
    pub opened_at: Moment,
}

impl Directory {
    /// It is stored, because the device's next write may come through another gateway.
    pub async fn note_seat_wish(&self, game: GameId, device: DeviceId, epoch: u32) -> Result<()> {
        let upsert = sql!(
            "INSERT INTO seat_wishes (game_id, device, epoch) VALUES (?, ?, ?)
             ON CONFLICT (game_id, device) DO UPDATE SET epoch = excluded.epoch",
            game,
            device,
            epoch
        );
        self.db.write(upsert).await.map(drop)
    }

    pub async fn note_game_stream(&self, stream: GameStream, run: &RunId) -> Result<()> {
        let upsert = sql!(
            "INSERT INTO game_streams (player_id, device, game_id, process_id, opened_at) VALUES (?, ?, ?, ?, ?)
             ON CONFLICT (player_id, device, game_id) DO UPDATE
             SET process_id = excluded.process_id, opened_at = excluded.opened_at",
            stream.player,
            stream.device,
            stream.game,
            run,
            stream.opened_at
        );
        self.db.write(upsert).await.map(drop)
    }

    /// Unless a later one has taken its place.
    pub async fn forget_game_stream(&self, stream: GameStream) -> Result<()> {
        let delete = sql!(
            "DELETE FROM game_streams WHERE player_id = ? AND device = ? AND game_id = ? AND opened_at = ?",
            stream.player,
            stream.device,
            stream.game,
            stream.opened_at
        );
        self.db.write(delete).await.map(drop)
    }

    /// Forgets this device's streams whose gateway is gone, and gives the game of each and when it was opened.
    pub async fn take_lost_game_streams(&self, player: PlayerId, device: DeviceId) -> Result<Vec<(GameId, Moment)>> {
        let lost = "FROM game_streams WHERE player_id = ? AND device = ?
            AND NOT EXISTS (SELECT 1 FROM processes WHERE id = process_id)";
        if self.db.read(sql!("SELECT game_id {lost}", player, device)).await?.is_empty() {
            return Ok(Vec::new());
        }
        let delete = sql!("DELETE {lost} RETURNING game_id, opened_at", player, device);
        self.db.write(delete).await?.all(|row| Ok((row.parse("game_id")?, row.moment("opened_at")?)))
    }

    /// The epoch at which this device last wished for the seat.
    pub async fn seat_wish(&self, game: GameId, device: DeviceId) -> Result<Option<u32>> {
        let select = sql!("SELECT epoch FROM seat_wishes WHERE game_id = ? AND device = ?", game, device);
        self.db.read(select).await?.one(|row| row.int("epoch"))
    }
}
