//! Carrying new games and changed accounts to a further cell, and its games' ends back. Whoever makes such a change
//! tries once by themselves, and this finds what they could not bring about.

use std::{sync::Arc, time::Duration};

use flagfall_store::{CellId, Result};

use crate::{Matchmaker, repeat::repeat};

const GAMES_EVERY: Duration = Duration::from_millis(100);
const ENDS_EVERY: Duration = Duration::from_millis(200);
const ACCOUNTS_EVERY: Duration = Duration::from_secs(1);

impl Matchmaker {
    /// It never ends. Each cell has its own, so that one which is away holds up no other.
    pub(crate) async fn serve_cell(self: Arc<Self>, cell: CellId) {
        let accounts = || async { self.bridge.deliver_accounts(cell).await.map(|()| false) };
        tokio::join!(
            repeat("give a cell its new games", GAMES_EVERY, || self.deliver_games(cell)),
            repeat("tell a cell of changed accounts", ACCOUNTS_EVERY, accounts),
            repeat("collect a cell's results", ENDS_EVERY, || self.bridge.collect_ends(cell)),
            self.keep_logs(cell),
        );
    }

    async fn deliver_games(&self, cell: CellId) -> Result<bool> {
        let games = self.bridge.deliver_games(cell).await?;
        self.announce_games(cell, &games).await;
        Ok(!games.is_empty())
    }
}
