//! What time does to accounts: sanctions and sessions end, and what the site keeps no longer is deleted.

use std::time::Duration;

use flagfall_store::Result;
use flagfall_telemetry::warn_rarely;
use tokio::time::sleep;

use crate::{
    Matchmaker,
    repeat::{BREATH, repeat},
};

const EXPIRE_EVERY: Duration = Duration::from_secs(2);
const LOOK_EVERY: Duration = Duration::from_secs(10);
const SWEEP_EVERY_MS: u32 = 3_600_000;

impl Matchmaker {
    pub(crate) async fn keep_accounts(&self) {
        let end = || async { self.directory.end_sanctions(self.clock.now()).await.map(|()| false) };
        let expire = || async { self.directory.expire_sessions(self.clock.now()).await.map(|()| false) };
        tokio::join!(
            repeat("end sanctions", EXPIRE_EVERY, end),
            repeat("expire sessions", EXPIRE_EVERY, expire),
            self.keep_sweeping()
        );
    }

    /// Each matchmaker sweeps as it starts and when the settings change, and one of them every hour.
    async fn keep_sweeping(&self) {
        let mut swept_revision = None;
        loop {
            match self.sweep(swept_revision).await {
                Ok(revision) => swept_revision = revision,
                Err(error) => warn_rarely!(%error, "cannot delete what is past its time"),
            }
            sleep(LOOK_EVERY).await;
        }
    }

    async fn sweep(&self, swept_revision: Option<u64>) -> Result<Option<u64>> {
        let is_due = self.directory.begin_job("sweep", self.clock.now() - SWEEP_EVERY_MS).await?;
        let Some((revision, settings)) = self.directory.settings_unless(swept_revision.filter(|_| !is_due)).await?
        else {
            return Ok(swept_revision);
        };
        if is_due || swept_revision.is_none() {
            self.bridge.finish_closures().await?;
            let mut next = Some(String::new());
            while let Some(after) = next {
                next = self.directory.index_names(&after).await?;
                sleep(BREATH).await;
            }
        }
        self.directory.forget_expired_tickets().await?;
        let deleted = self.bridge.enforce_retention(&settings, self.clock.now()).await?;
        metrics::counter!("flagfall_retention_deleted_total").increment(deleted as u64);
        Ok(Some(revision))
    }
}
