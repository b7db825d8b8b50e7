//! What becomes of things that are over: games are settled and packed, and stale rows go.

use std::time::Duration;

use flagfall_api::ServerMessage;
use flagfall_cache::Notice;
use flagfall_store::{Result, Settled};
use flagfall_telemetry::warn_rarely;
use tokio::time::sleep;

use crate::Matchmaker;

const SETTLE_EVERY: Duration = Duration::from_millis(200);
const TIDY_EVERY: Duration = Duration::from_secs(1);
const REVOKED_KEPT_MS: u32 = 3_600_000;
/// A pause between two batches of a backlog, in which moves have the database to themselves.
const BREATH: Duration = Duration::from_millis(10);

/// Does a job at this interval, and again at once while it says that it found work.
async fn repeat<F: Future<Output = Result<bool>>>(what: &str, every: Duration, job: impl Fn() -> F) {
    loop {
        let found_work = job().await.inspect_err(|error| warn_rarely!(%error, "cannot {what}")).unwrap_or(false);
        sleep(if found_work { BREATH } else { every }).await;
    }
}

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
            repeat("pack logs", TIDY_EVERY, || self.pack()),
            repeat("trim the journal", TIDY_EVERY, || self.bridge.trim_journal()),
            repeat("expire entries", TIDY_EVERY, || self.tidy()),
        );
    }

    async fn settle(&self) -> Result<bool> {
        let settled = self.bridge.settle(self.clock.now()).await?;
        metrics::counter!("flagfall_games_settled_total").increment(settled.len() as u64);
        self.announce(&Vec::from_iter(settled.iter().flat_map(rating_notices))).await;
        Ok(settled.len() == flagfall_store::SETTLED_AT_ONCE)
    }

    async fn pack(&self) -> Result<bool> {
        let packed = self.bridge.pack_logs(self.clock.now() - self.config.pack_after.as_millis() as u32).await?;
        Ok(packed == flagfall_store::PACKED_AT_ONCE)
    }

    async fn tidy(&self) -> Result<bool> {
        self.directory.retire_silent_runs(self.clock.now()).await?;
        self.directory.expire_entries(self.clock.now()).await?;
        self.directory.forget_revoked(self.clock.now() - REVOKED_KEPT_MS).await?;
        Ok(false)
    }
}
