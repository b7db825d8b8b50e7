//! Bots, and the little else that Lichess's clients need stored.

use flagfall_api::lichess::DeclineReason;
use flagfall_game::{DeviceId, GameId, PlayerId};

use crate::{
    Account, Ratings, Result, Store,
    moderation::mark,
    queue::cancel_waiting,
    row::Rows,
    sql::{Value, sql},
};

impl Store {
    /// Says whether the player is a bot now. One who has played cannot become one: their opponents met a person.
    pub async fn upgrade_to_bot(&self, player: PlayerId) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        cancel_waiting(&mut transaction, &[player]).await?;
        let has_played = sql!(
            "SELECT id FROM accounts WHERE id = ? AND bot = 0 AND EXISTS (SELECT 1 FROM seats WHERE player_id = id)",
            player
        );
        if !transaction.run(has_played).await?.is_empty() {
            return Ok(false);
        }
        transaction.run(mark(player, "bot", true)).await?;
        transaction.commit().await.map(|()| true)
    }

    /// In the order of their names.
    pub async fn online_bots(&self, limit: usize) -> Result<Vec<(Account, Ratings)>> {
        let select = sql!(
            "SELECT id FROM marks JOIN players ON id = player_id
             WHERE bot = 1 AND kind = 'member' AND EXISTS (SELECT 1 FROM presence WHERE player_id = players.id)
             ORDER BY folded_name LIMIT ?",
            limit
        );
        self.listed_accounts(&self.db.read(select).await?.column("id")?).await
    }

    pub async fn note_decline_reason(&self, challenge: GameId, reason: DeclineReason) -> Result<()> {
        let insert =
            sql!("INSERT INTO decline_reasons VALUES (?, ?) ON CONFLICT DO NOTHING", challenge, Value::word(reason));
        self.db.write(insert).await.map(drop)
    }

    pub async fn decline_reason(&self, challenge: GameId) -> Result<DeclineReason> {
        let rows = self.db.read(sql!("SELECT reason FROM decline_reasons WHERE challenge_id = ?", challenge)).await?;
        Ok(rows.one(|row| row.parse("reason"))?.unwrap_or_default())
    }

    /// It is stored, because the device's next write may come through another gateway.
    pub async fn note_seat_wish(&self, game: GameId, device: DeviceId, epoch: u32) -> Result<()> {
        let upsert = sql!(
            "INSERT INTO seat_wishes VALUES (?, ?, ?) ON CONFLICT (game_id, device) DO UPDATE SET epoch = excluded.epoch",
            game,
            device,
            epoch
        );
        self.db.write(upsert).await.map(drop)
    }

    /// The epoch at which this device last wished for the seat.
    pub async fn seat_wish(&self, game: GameId, device: DeviceId) -> Result<Option<u32>> {
        let select = sql!("SELECT epoch FROM seat_wishes WHERE game_id = ? AND device = ?", game, device);
        self.db.read(select).await?.one(|row| row.int("epoch"))
    }
}
