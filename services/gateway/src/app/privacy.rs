//! A player's own data: taking all of it, and closing the account.

use flagfall_game::PlayerId;
use flagfall_model::{Person, Ratings, Viewer, VisibleGame};
use flagfall_store::{AuditEntry, ChatLine, Cursor, Friends, SessionRow, Token, Traces, Warrant};

use super::{
    accounts::{self, Own},
    actor::Player,
    error::Result,
    gateway::App,
    notices, players,
    proof::{Proof, prove},
    replaying::{self, Render},
};

const GAMES_AT_ONCE: usize = 100;
const MAX_ACTIONS: usize = 10_000;

/// All but the games.
pub struct Holdings {
    pub own: Own,
    pub ratings: Ratings,
    pub sessions: Vec<SessionRow>,
    pub tokens: Vec<Token>,
    pub friends: Friends,
    pub blocked: Vec<Person>,
    pub traces: Traces,
    pub actions: Vec<AuditEntry>,
}

pub async fn holdings(app: &App, player: &Player) -> Result<Holdings> {
    player.require_session("export an account")?;
    let id = player.id();
    Ok(Holdings {
        own: accounts::own(app, player).await?,
        ratings: players::rated(app, id).await?.1,
        sessions: app.directory.sessions(id).await?,
        tokens: app.directory.personal_tokens(id).await?,
        friends: app.directory.friends(id).await?,
        blocked: app.directory.blocked_by(id).await?,
        traces: app.directory.traces(id).await?,
        actions: app.directory.audit_of(id, MAX_ACTIONS).await?,
    })
}

/// A page of all the player's games, running or not, each with their own lines of chat; and where the next starts.
pub async fn games<T: Send + 'static>(
    app: &App,
    player: &Player,
    after: Option<Cursor>,
    render: impl Render<Vec<(VisibleGame, Vec<ChatLine>)>, T>,
) -> Result<(T, Option<Cursor>)> {
    let id = player.id();
    let read = replaying::read(app, player.payer(), async move |replayer| {
        let places = replayer.app.directory.all_games(id, after, GAMES_AT_ONCE).await?;
        let ids = Vec::from_iter(places.iter().map(|place| place.game));
        let chat = replayer.app.bridge.chats(&ids).await?;
        let with_chat = |visible: VisibleGame| {
            let setup = visible.game.setup();
            let own = chat.iter().filter(|line| line.game == setup.id && setup.seats[line.from].player == id);
            let own = own.cloned().collect();
            (visible, own)
        };
        let games = replayer.games(&ids, Viewer::Player(id)).await?.into_iter().map(with_chat).collect();
        Ok((render(games, replayer.app.clock.now()), places.get(GAMES_AT_ONCE - 1).copied()))
    });
    read.await
}

/// Gives the name that the account's games now have.
pub(super) async fn erase(app: &App, player: PlayerId, warrant: &Warrant) -> Result<String> {
    let name = format!("Anonymous-{}", hex::encode(rand::random::<[u8; 3]>()));
    notices::revoked(app, player, app.bridge.close_account(player, &name, warrant).await?).await;
    Ok(name)
}

/// Their running games go on without them, as when staff close an account.
pub async fn close(app: &App, player: &Player, proof: Proof) -> Result<()> {
    prove(app, player, proof, "close an account").await?;
    erase(app, player.id(), &Warrant { actor: Some(player.id()), ..Warrant::default() }).await.map(drop)
}
