//! Until a rollout is over, an older release may own a game or answer a request. What it would mishandle waits for the
//! operator to raise the format level.

use std::sync::atomic::Ordering::Relaxed;

use flagfall_api::ErrorReason;
use flagfall_store::WAYS_LEVEL;

use super::{error::Result, gateway::App};

pub(super) async fn is_raised(app: &App) -> Result<bool> {
    if !app.is_level_raised.load(Relaxed) && app.directory.format_level().await? >= WAYS_LEVEL {
        app.is_level_raised.store(true, Relaxed);
    }
    Ok(app.is_level_raised.load(Relaxed))
}

pub(super) async fn require(app: &App) -> Result<()> {
    let refusal =
        || ErrorReason::FormatLevel.because("This site offers that once its operator has raised the format level.");
    Ok(is_raised(app).await?.then_some(()).ok_or_else(refusal)?)
}
