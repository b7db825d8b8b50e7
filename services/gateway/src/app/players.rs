//! Profiles and histories. They are the same for everyone, so they wait for a game's delay even for its players.

use std::collections::HashMap;

use bytes::Bytes;
use flagfall_api::{Code, ErrorReason};
use flagfall_game::{Moment, PlayerId, RatingKey};
use flagfall_model::{Account, Name, Ratings, Viewer, VisibleGame};
use flagfall_store::Cursor;

use super::{
    actor::Actor,
    error::{Error, Result},
    gateway::App,
    replaying::{self, Render},
};

pub const MAX_LISTED_BOTS: usize = 300;

pub(super) fn no_such_player(name: &Name) -> Error {
    let message = format!("There is no player called \"{name}\". Check the spelling.");
    ErrorReason::NoSuchPlayer.because(message).with_text("name", name).into()
}

pub async fn named(app: &App, name: &Name) -> Result<Account> {
    app.directory.account_named(name).await?.ok_or_else(|| no_such_player(name))
}

/// For a name that someone has typed, perhaps without its accents.
pub(super) async fn meant(app: &App, name: &Name) -> Result<Account> {
    app.directory.account_meant(name).await?.ok_or_else(|| no_such_player(name))
}

pub async fn rated(app: &App, player: PlayerId) -> Result<(Account, Ratings)> {
    let found = app.directory.rated_account(player).await?;
    Ok(found.ok_or_else(|| Code::NotFound.because("This player has been removed."))?)
}

pub async fn all_rated(app: &App, players: &[PlayerId]) -> Result<HashMap<PlayerId, (Account, Ratings)>> {
    Ok(app.directory.rated_accounts(players).await?)
}

/// `form` names what `render` writes, because callers share its result.
pub async fn online_bots(
    app: &App,
    actor: &Actor,
    form: &'static str,
    limit: usize,
    render: impl Render<Vec<(Account, Ratings)>, Bytes>,
) -> Result<Bytes> {
    let list = replaying::shared(app, actor, (form, limit.to_string()), async move |replayer| {
        Ok(render(replayer.app.directory.online_bots(limit).await?, replayer.app.clock.now()))
    });
    list.await
}

pub struct HistoryPage {
    /// The latest first.
    pub games: Vec<VisibleGame>,
    pub next: Option<Cursor>,
}

pub async fn history<T: Send + 'static>(
    app: &App,
    actor: &Actor,
    player: PlayerId,
    after: Option<Cursor>,
    limit: usize,
    render: impl Render<HistoryPage, T>,
) -> Result<T> {
    if app.cells.are_several() && after.is_none() {
        // It tells the directory of any game that has just ended.
        app.running_games.ask(player).await?;
    }
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let places = replayer.app.directory.history(player, after, limit + 1, replayer.app.clock.now()).await?;
        let next = (places.len() > limit).then(|| places[limit - 1]);
        let ids = Vec::from_iter(places.iter().take(limit).map(|place| place.game));
        Ok(render(HistoryPage { games: replayer.games(&ids, Viewer::Public).await?, next }, replayer.app.clock.now()))
    });
    read.await
}

/// Oldest first.
pub async fn rating_history(app: &App, actor: &Actor, name: &Name, key: RatingKey) -> Result<Vec<(Moment, i32)>> {
    let player = named(app, name).await?.id;
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let points = replayer.app.directory.rating_history(player, key).await?;
        replayer.cost.add(points.len());
        Ok(points)
    });
    read.await
}
