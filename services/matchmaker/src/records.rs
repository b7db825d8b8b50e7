//! What becomes of things that are over: games are settled and packed, and stale rows go.

use std::time::Duration;

use flagfall_api::ServerMessage;
use flagfall_cache::Notice;
use flagfall_game::Game;
use flagfall_model::{CaseKind, conduct};
use flagfall_store::{CellId, Result, Settled, WhenAway};

use crate::{Matchmaker, repeat::repeat};

const SETTLE_EVERY: Duration = Duration::from_millis(200);
const TIDY_EVERY: Duration = Duration::from_secs(1);
const REVOKED_KEPT_MS: u32 = 3_600_000;

fn rating_notices(settled: &Settled) -> Vec<Notice> {
    let Some(changes) = settled.rating_changes else { return Vec::new() };
    let json =
        ServerMessage::Rated { game_id: settled.game.into(), white: changes.white, black: changes.black }.to_json();
    settled.players.into_iter().map(|player| Notice::Message { player, json: json.clone() }).collect()
}

impl Matchmaker {
    pub(crate) async fn keep_records(&self) {
        tokio::join!(
            repeat("settle games", SETTLE_EVERY, || self.settle()),
            repeat("expire entries", TIDY_EVERY, || self.tidy()),
        );
    }

    pub(crate) async fn keep_logs(&self, cell: CellId) {
        tokio::join!(
            repeat("pack logs", TIDY_EVERY, || self.pack(cell)),
            repeat("trim the journal", TIDY_EVERY, || self.bridge.trim_journal(cell)),
        );
    }

    async fn settle(&self) -> Result<bool> {
        let settled = self.bridge.settle(self.clock.now()).await?;
        metrics::counter!("flagfall_games_settled_total").increment(settled.len() as u64);
        self.announce(&Vec::from_iter(settled.iter().flat_map(rating_notices))).await;
        self.note_conduct(&settled).await?;
        Ok(settled.len() == flagfall_store::SETTLED_AT_ONCE)
    }

    /// It is apart from settling, so a crash in between forgives those games.
    async fn note_conduct(&self, settled: &[Settled]) -> Result<()> {
        let ids = Vec::from_iter(settled.iter().filter(|it| it.has_stakes).map(|it| it.game));
        if ids.is_empty() {
            return Ok(());
        }
        for record in self.bridge.records(&ids, WhenAway::LeaveOut).await? {
            // A standalone server has moves to serve on this thread.
            tokio::task::yield_now().await;
            let Ok(game) = Game::replay(record.setup, &record.events) else { continue };
            let id = game.setup().id;
            let players = game.setup().seats.as_ref().map(|seat| seat.player);
            if let Some(side) = conduct::deserter(&game) {
                self.directory.note_desertion(players[side], id).await?;
            }
            if let Some(side) = conduct::quick_loser(&game) {
                self.directory.note_incident(players[side], CaseKind::QuickLosses, id, Some(players[!side])).await?;
            }
        }
        Ok(())
    }

    async fn pack(&self, cell: CellId) -> Result<bool> {
        let packed = self.bridge.pack_logs(cell, self.clock.now() - self.config.pack_after.as_millis() as u32).await?;
        Ok(packed == flagfall_store::PACKED_AT_ONCE)
    }

    async fn tidy(&self) -> Result<bool> {
        self.directory.retire_silent_runs(self.clock.now()).await?;
        self.directory.expire_entries(self.clock.now()).await?;
        self.directory.expire_listings(self.clock.now()).await?;
        self.directory.forget_revoked(self.clock.now() - REVOKED_KEPT_MS).await?;
        Ok(false)
    }
}
