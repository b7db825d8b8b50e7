//! Whether a player's roles count. They are read anew for each request, past the cache of sessions.

use flagfall_api::{Code, ErrorReason};
use flagfall_model::StaffRole;

use super::{actor::Player, error::Result, gateway::App};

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
    if !app.staff.contains(player.id()).await? {
        return Ok(false);
    }
    match roles(app, player).await {
        Err(refusal) if refusal.code() == Code::Forbidden => Ok(false),
        roles => Ok(StaffRole::Organiser.is_among(&roles?)),
    }
}
