//! The way to a game's owner, in whichever cell that is.

use flagfall_api::ApiError;
use flagfall_game::GameId;
use flagfall_link::{Client, Shards};
use flagfall_store::CellId;

use super::{error::Result, gateway::App};

async fn cell(app: &App, game: GameId) -> Result<CellId> {
    match app.bridge.known_cell(game).await {
        Some(cell) => Ok(cell),
        None => Ok(Box::pin(app.places.ask(game)).await?.ok_or_else(ApiError::unavailable)?),
    }
}

pub(super) async fn shards(app: &App, game: GameId) -> Result<Shards> {
    Ok(app.routers.to(cell(app, game).await?).ok_or_else(ApiError::unavailable)?)
}

/// The client through which this socket follows the game.
pub(super) async fn client(app: &App, socket: &Client, game: GameId) -> Result<Client> {
    Ok(app.routers.client_in(cell(app, game).await?, socket).await.ok_or_else(ApiError::unavailable)?)
}
