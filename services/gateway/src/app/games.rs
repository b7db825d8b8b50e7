//! Reading one game, or one's own.

use bytes::Bytes;
use flagfall_api::{ApiError, GameView, to_json};
use flagfall_game::{ByColor, Color, GameId, PlayerId, Rejection, Setup};
use flagfall_link::{Ask, Caller};
use flagfall_model::{Viewer, VisibleGame};
pub use flagfall_store::ChatLine;

use super::{
    actor::{Actor, Player},
    error::Result,
    gateway::App,
    play::ask_owner,
    replaying::{self, Render},
    tournaments,
};

/// An owner writes a game out on the thread that serves moves, so its bytes are dear.
const OWNERS_BYTES_A_UNIT: usize = 1;

/// What someone is to a game, which decides where they read it.
enum Reader {
    /// Their read shows that they are there, and starts their clock if it is held.
    Playing(Caller),
    Other(Viewer),
}

async fn reader(app: &App, actor: &Actor, id: GameId) -> Result<Reader> {
    let Some(player) = actor.player() else { return Ok(Reader::Other(Viewer::Public)) };
    let row = app.bridge.game(id).await?.ok_or_else(ApiError::no_such_game)?;
    Ok(match row.setup.color_of(player.id()) {
        None if row.setup.terms.broadcast_delay_s > 0
            && tournaments::is_arbiter_of(app, player, &row.setup).await? =>
        {
            Reader::Other(Viewer::Arbiter)
        }
        None => Reader::Other(Viewer::Public),
        Some(_) if row.has_ended => Reader::Other(actor.viewer()),
        Some(_) => Reader::Playing(player.caller),
    })
}

async fn read_from_owner(app: &App, actor: &Actor, id: GameId, caller: Caller) -> Result<Bytes> {
    app.readers.meter(actor.payer(), OWNERS_BYTES_A_UNIT, ask_owner(app, id, Ask::Read(caller))).await
}

/// The game as JSON, which is how its owner gives it.
pub async fn state(app: &App, actor: &Actor, id: GameId) -> Result<Bytes> {
    let viewer = match reader(app, actor, id).await? {
        Reader::Playing(caller) => return read_from_owner(app, actor, id, caller).await,
        Reader::Other(viewer) => viewer,
    };
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let visible = replayer.game(id, viewer).await?;
        let mut view = GameView::of(&visible, replayer.app.clock.now());
        if visible.rating_changes.is_some() {
            let after = replayer.app.bridge.ratings_after(visible.game.setup()).await?;
            view.white.rating_after = after.white;
            view.black.rating_after = after.black;
        }
        Ok(to_json(&view).into())
    });
    read.await
}

/// The game with all its moves and clocks.
pub async fn replay<T: Send + 'static>(
    app: &App,
    actor: &Actor,
    id: GameId,
    render: impl Render<VisibleGame, T>,
) -> Result<T> {
    let viewer = match reader(app, actor, id).await? {
        Reader::Playing(caller) => read_from_owner(app, actor, id, caller).await.map(|_| actor.viewer())?,
        Reader::Other(viewer) => viewer,
    };
    replaying::read(app, actor.payer(), async move |replayer| {
        Ok(render(replayer.game(id, viewer).await?, replayer.app.clock.now()))
    })
    .await
}

pub(super) async fn running_ids(app: &App, player: PlayerId) -> Result<Vec<GameId>> {
    Ok(app.running_games.ask(player).await?.into_iter().map(|(game, _)| game).collect())
}

/// The player's running games, oldest first. It starts no clock.
pub async fn running<T: Send + 'static>(
    app: &App,
    player: &Player,
    render: impl Render<Vec<VisibleGame>, T>,
) -> Result<T> {
    let ids = running_ids(app, player.id()).await?;
    let viewer = Viewer::Player(player.id());
    replaying::read(app, player.payer(), async move |replayer| {
        Ok(render(replayer.games_in_reach(&ids, viewer).await?, replayer.app.clock.now()))
    })
    .await
}

/// A game that the player plays in, and their side.
pub async fn own(app: &App, player: &Player, id: GameId) -> Result<(Setup, Color)> {
    let setup = app.bridge.game(id).await?.ok_or_else(ApiError::no_such_game)?.setup;
    let color = setup.color_of(player.id()).ok_or(Rejection::NotAPlayer)?;
    Ok((setup, color))
}

/// What the two sides had scored against each other before this game.
pub async fn half_points_before(app: &App, player: &Player, id: GameId) -> Result<ByColor<u32>> {
    let (setup, _) = own(app, player, id).await?;
    replaying::read(app, player.payer(), async move |replayer| {
        Ok(replayer.app.directory.half_points_before(&setup).await?)
    })
    .await
}

pub async fn chat<T: Send + 'static>(
    app: &App,
    player: &Player,
    id: GameId,
    render: impl Render<(Setup, Vec<ChatLine>), T>,
) -> Result<T> {
    let (setup, _) = own(app, player, id).await?;
    let read = replaying::read(app, player.payer(), async move |replayer| {
        let lines = replayer.app.bridge.chats(&[id]).await?;
        replayer.cost.add(lines.len());
        Ok(render((setup, lines), replayer.app.clock.now()))
    });
    read.await
}
