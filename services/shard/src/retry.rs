//! A read that fails has changed nothing, so unlike a write it is simply made again. If the database is really gone,
//! the heartbeat ends the run.

use std::time::Duration;

use flagfall_store::Result;
use flagfall_telemetry::warn_rarely;
use tokio::time::sleep;

const RETRY_AFTER: Duration = Duration::from_millis(100);

pub(crate) async fn until_read<T, F: Future<Output = Result<T>>>(what: &'static str, read: impl Fn() -> F) -> T {
    loop {
        match read().await {
            Ok(found) => return found,
            Err(error) => warn_rarely!(%error, "cannot read {what}; trying again"),
        }
        sleep(RETRY_AFTER).await;
    }
}
