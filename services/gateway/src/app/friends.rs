//! Friends and blocks.

use flagfall_api::{ErrorReason, ServerMessage};
use flagfall_game::PlayerId;
use flagfall_model::{Account, Kind, Name, Person};
pub use flagfall_store::Friends;

use super::{actor::Player, error::Result, gateway::App, notices, players};

async fn someone_else(app: &App, player: &Player, name: &Name) -> Result<Account> {
    let other = players::named(app, name).await?;
    if other.id == player.id() {
        return Err(ErrorReason::OwnName.because("That is your own name. Name another player.").into());
    }
    Ok(other)
}

/// A page reads the list again when it is told. So the other is told only of a real change, or anyone could use up
/// their rate.
async fn tell(app: &App, player: &Player, other: PlayerId, has_changed: bool) -> Result<()> {
    notices::tell(app, [player.id()].into_iter().chain(has_changed.then_some(other)), &ServerMessage::Friends).await;
    Ok(())
}

pub async fn list(app: &App, player: &Player) -> Result<Friends> {
    Ok(app.directory.friends(player.id()).await?)
}

/// Asks, or accepts if the other has asked.
pub async fn befriend(app: &App, player: &Player, name: &Name) -> Result<()> {
    player.require_account("have friends")?;
    let other = someone_else(app, player, name).await?;
    app.limits.contact(player.id())?;
    if other.kind == Kind::Guest {
        return Err(ErrorReason::PlayerUnavailable.because("You cannot be friends with a guest.").into());
    }
    tell(app, player, other.id, app.directory.befriend(player.id(), other.id).await?).await
}

pub async fn unfriend(app: &App, player: &Player, name: &Name) -> Result<()> {
    let other = someone_else(app, player, name).await?.id;
    tell(app, player, other, app.directory.unfriend(player.id(), other).await?).await
}

pub async fn blocked(app: &App, player: &Player) -> Result<Vec<Person>> {
    Ok(app.directory.blocked_by(player.id()).await?)
}

pub async fn block(app: &App, player: &Player, name: &Name) -> Result<()> {
    let other = someone_else(app, player, name).await?.id;
    tell(app, player, other, app.directory.block(player.id(), other).await?).await
}

pub async fn unblock(app: &App, player: &Player, name: &Name) -> Result<()> {
    Ok(app.directory.unblock(player.id(), someone_else(app, player, name).await?.id).await?)
}
