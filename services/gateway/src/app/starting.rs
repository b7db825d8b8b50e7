//! What every way of starting a game checks first.

use flagfall_api::ErrorReason;
use flagfall_game::{Mode, Terms};

use super::{actor::Player, error::Result, gateway::App};

pub(super) fn check_terms(terms: &Terms) -> Result<()> {
    if terms.mode == Mode::Rated && terms.rating_key().is_none() {
        return Err(ErrorReason::Unratable
            .because("A rated game needs a time control, and starts from no FEN.")
            .into());
    }
    Ok(())
}

pub(super) fn check_mode(player: &Player, mode: Mode) -> Result<()> {
    match mode {
        Mode::Rated => player.require_account("play rated games"),
        Mode::Casual => Ok(()),
    }
}

/// Under overload, new games are refused so that running ones go on.
pub(super) fn check_room(app: &App) -> Result<()> {
    if app.bridge.is_full(app.clock.now()) {
        return Err(ErrorReason::ServerBusy
            .because("The server is too busy to start a game. Try again in a moment.")
            .into());
    }
    Ok(())
}
