//! Whether a player's roles count. They are read anew for each request, past the cache of sessions.

use std::{sync::Arc, time::Duration};

use flagfall_api::ErrorReason;
use flagfall_game::PlayerId;
use flagfall_model::StaffRole;

use super::{
    actor::Player,
    error::{Error, Result},
    gateway::App,
};

/// Who had a role a moment ago. It spares the database a question for each of a tournament's readers.
pub(super) struct StaffList(moka::future::Cache<(), Arc<[PlayerId]>>);

impl Default for StaffList {
    fn default() -> Self {
        Self(moka::future::Cache::builder().time_to_live(Duration::from_secs(2)).build())
    }
}

impl StaffList {
    pub fn forget(&self) {
        self.0.invalidate_all();
    }
}

/// At least one, or else a refusal.
pub(super) async fn roles(app: &App, player: &Player) -> Result<Vec<StaffRole>> {
    let particulars = app.directory.particulars(player.id()).await?;
    if particulars.roles.is_empty() || player.session.token.label.is_some() {
        Err(ErrorReason::NeedsRole.because("This needs a role. A personal token carries none.").into())
    } else if app.settings.get().settings.staff_need_second_factor && !particulars.has_second_factor {
        Err(ErrorReason::NeedsSecondFactor.because("This site's staff need a second factor. Set one up first.").into())
    } else {
        Ok(particulars.roles)
    }
}

pub(super) async fn is_organiser(app: &App, player: &Player) -> Result<bool> {
    let read = async { Ok::<_, Error>(app.directory.staff().await?.into()) };
    if !app.staff.0.try_get_with((), read).await.map_err(Arc::unwrap_or_clone)?.contains(&player.id()) {
        return Ok(false);
    }
    match roles(app, player).await {
        Err(refusal) if refusal.code() == flagfall_api::Code::Forbidden => Ok(false),
        roles => Ok(StaffRole::Organiser.is_among(&roles?)),
    }
}
