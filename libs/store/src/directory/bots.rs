//! Accounts that are programs.

use flagfall_game::PlayerId;
use flagfall_model::{Account, Ratings};

use super::{account_row::lock_players, handle::Directory, players::mark, queue::cancel_waiting};
use crate::sql::{Result, Rows, sql};

impl Directory {
    /// Says whether the player is a bot now. One who has played cannot become one: their opponents met a person.
    pub async fn upgrade_to_bot(&self, player: PlayerId) -> Result<bool> {
        let mut transaction = self.db.begin().await?;
        lock_players(&mut transaction, &[player]).await?;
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
}
