//! What every way of starting a game has in common.

use flagfall_api::{ApiError, Code};
use flagfall_game::{ByColor, DeviceId, GameId, Mode, Origin, PlayerId, Setup, Terms};
use flagfall_store::{Admission, NewAuditEntry, NewGame, NewSeat, Relation};

use crate::{Gateway, notices};

/// Enough for a simultaneous exhibition.
const MAX_RUNNING_GAMES: usize = 100;

/// Refuses terms that cannot be rated.
pub(crate) fn check_terms(terms: Terms) -> Result<Terms, ApiError> {
    if terms.mode == Mode::Rated && terms.rating_key().is_none() {
        return Err(Code::BadRequest.because("A rated game needs a time control, and starts from no FEN."));
    }
    Ok(terms)
}

impl Gateway {
    /// Under overload, new games are refused so that running ones go on.
    pub(crate) fn check_room(&self) -> Result<(), ApiError> {
        if self.shards.is_busy() {
            return Err(Code::Unavailable.because("The server is too busy to start a game. Try again in a moment."));
        }
        Ok(())
    }

    /// Whether these two may begin a game of their own accord.
    pub(crate) async fn check_pair(&self, players: [PlayerId; 2]) -> Result<(), ApiError> {
        self.check_room()?;
        let accounts = self.store.rated_accounts(&players).await?;
        let is_shut_out = accounts.values().any(|(account, _)| account.admission != Admission::Admitted);
        if is_shut_out || self.store.relation(players[0], players[1]).await? == Relation::Blocked {
            return Err(Code::Forbidden.because("You cannot play this player."));
        }
        if self.store.running_games(&players).await?.values().any(|games| games.len() >= MAX_RUNNING_GAMES) {
            let message = format!("A player may have {MAX_RUNNING_GAMES} games running. One must end first.");
            return Err(Code::Forbidden.because(message));
        }
        Ok(())
    }

    /// Leaves out any game that exists already.
    pub(crate) async fn start_games(
        &self,
        games: Vec<NewGame>,
        audit: Option<NewAuditEntry>,
    ) -> Result<Vec<Setup>, ApiError> {
        let setups = self.store.start_games_audited(games, audit, self.clock.now()).await?;
        self.announce(setups.iter().map(|setup| notices::started(setup.into())).collect()).await;
        Ok(setups)
    }

    /// Safe to repeat, because the new game's id follows from the old one's.
    pub(crate) async fn start_rematch(&self, of: GameId, devices: ByColor<DeviceId>) -> Result<(), ApiError> {
        let setup = self.store.game(of).await?.ok_or_else(ApiError::no_such_game)?.setup;
        self.check_pair([setup.seats.white.player, setup.seats.black.player]).await?;
        let seats =
            ByColor::new_with(|color| NewSeat { player: setup.seats[!color].player, device: Some(devices[!color]) });
        let game = NewGame { id: of.rematch(), seats, terms: setup.terms.clone(), origin: Origin::Rematch, tag: None };
        self.start_games(vec![game], None).await.map(drop)
    }
}
