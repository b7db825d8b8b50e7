//! What every way of starting a game checks first.

use flagfall_api::{ApiError, ErrorReason};
use flagfall_game::{Mode, Terms, Timing, Variant};
use flagfall_model::{Account, Kind};

use super::{actor::Player, error::Result, format_level, gateway::App};

/// The terms as they will hold. A wish for free first moves is dropped where it cannot be met.
pub(super) async fn checked_terms(app: &App, terms: Terms) -> Result<Terms> {
    if terms.mode == Mode::Rated && (terms.timing == Timing::Untimed || !terms.start.is_usual()) {
        return Err(ErrorReason::Unratable
            .because("A rated game needs a time control, and starts from no FEN.")
            .into());
    }
    if terms.mode == Mode::Rated && terms.rating_key().is_none() {
        return Err(ErrorReason::RatedNeedsADay
            .because("A rated correspondence game needs a day or more a move.")
            .into());
    }
    if terms.variant != Variant::Standard || terms.timing.is_correspondence() || terms.strict.is_some() {
        format_level::require(app).await?;
    }
    if terms.strict.is_some() && terms.timing == Timing::Untimed {
        return Err(
            ApiError::invalid("time_control", "a tournament's rules need a clock, or days for each move").into()
        );
    }
    let free_first_move = terms.free_first_move && terms.timing.is_live() && format_level::is_raised(app).await?;
    Ok(Terms { free_first_move, ..terms })
}

pub(super) fn check_mode(player: &Player, mode: Mode) -> Result<()> {
    match mode {
        Mode::Rated => player.require_account("play rated games"),
        Mode::Casual => Ok(()),
    }
}

pub(super) fn check_opponent(opponent: &Account, mode: Mode) -> Result<()> {
    if opponent.kind == Kind::Guest && mode == Mode::Rated {
        return Err(ErrorReason::OpponentIsGuest
            .because("This player is a guest, and plays casual games only.")
            .into());
    }
    Ok(())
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
