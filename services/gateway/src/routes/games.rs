//! One game: reading it, and playing it over HTTP.

use axum::{Json, extract::State, response::IntoResponse, response::Response};
use flagfall_api::{ApiError, MoveList, MoveRequest, OfferRequest, Viewer, VisibleGame, Write, WriteRequest, pgn};
use flagfall_game::{Action, Answer, GameId};
use flagfall_http::{Body, Reply, Routes, Segment, Shows};
use flagfall_link::{Ask, Caller};

use super::{Encoded, Pgn};
use crate::{
    App, Gateway,
    auth::{Mover, Player, Visitor},
    owner::command,
};

pub(super) fn routes() -> Routes<App> {
    let plain = |action: Action| {
        move |State(app): State<App>, player: Player, Segment(id): Segment<GameId>, Body(body): Body<WriteRequest>| async move {
            app.write(id, player.caller, body.meaning(action)).await
        }
    };
    let offer = |action: fn(Answer) -> Action| {
        move |State(app): State<App>, player: Player, Segment(id): Segment<GameId>, Body(body): Body<OfferRequest>| async move {
            app.write(id, player.caller, body.meaning(action)).await
        }
    };
    Routes::default()
        .get("/api/chess/games/{game}", Shows::PublicGames, game)
        .get("/api/chess/games/{game}/moves", Shows::PublicGames, moves)
        .get("/api/chess/games/{game}/pgn", Shows::PublicGames, export)
        .post("/api/chess/games/{game}/move", Shows::OwnGames, play)
        .post("/api/chess/games/{game}/resign", Shows::OwnGames, plain(Action::Resign))
        .post("/api/chess/games/{game}/abort", Shows::OwnGames, plain(Action::Abort))
        .post("/api/chess/games/{game}/claim", Shows::OwnGames, plain(Action::Claim))
        .post("/api/chess/games/{game}/takeover", Shows::OwnGames, plain(Action::Takeover))
        .post("/api/chess/games/{game}/draw", Shows::OwnGames, offer(Action::Draw))
        .post("/api/chess/games/{game}/takeback", Shows::OwnGames, offer(Action::Takeback))
}

/// What someone is to a game, which decides where they read it.
enum Reader {
    /// Their read shows that they are there, and starts their clock if it is held.
    Playing(Caller),
    Other(Viewer),
}

impl Gateway {
    async fn write(&self, game: GameId, caller: Caller, write: Write) -> Reply<Encoded> {
        // HTTP has no round trip that we could measure, so it earns no lag credit.
        Ok(Encoded(self.ask_owner(game, command(caller, &write, 0)).await?))
    }

    async fn reader(&self, id: GameId, visitor: &Visitor) -> Result<Reader, ApiError> {
        let Some(Player { caller, .. }) = visitor.0 else { return Ok(Reader::Other(Viewer::Public)) };
        let row = self.store.game(id).await?.ok_or_else(ApiError::no_such_game)?;
        Ok(match row.setup.color_of(caller.player) {
            None => Reader::Other(Viewer::Public),
            Some(_) if row.has_ended => Reader::Other(visitor.viewer()),
            Some(_) => Reader::Playing(caller),
        })
    }

    pub(super) async fn read_game(&self, id: GameId, visitor: &Visitor) -> Reply<Response> {
        Ok(match self.reader(id, visitor).await? {
            Reader::Playing(caller) => Encoded(self.ask_owner(id, Ask::Read(caller)).await?).into_response(),
            Reader::Other(viewer) => Json(self.visible(id, viewer).await?.view(self.clock.now())).into_response(),
        })
    }

    pub(super) async fn read_log(&self, id: GameId, visitor: &Visitor) -> Result<VisibleGame, ApiError> {
        let viewer = match self.reader(id, visitor).await? {
            Reader::Playing(caller) => self.ask_owner(id, Ask::Read(caller)).await.map(|_| visitor.viewer())?,
            Reader::Other(viewer) => viewer,
        };
        self.visible(id, viewer).await
    }
}

async fn game(State(app): State<App>, visitor: Visitor, Segment(id): Segment<GameId>) -> Reply<Response> {
    app.read_game(id, &visitor).await
}

async fn moves(State(app): State<App>, visitor: Visitor, Segment(id): Segment<GameId>) -> Reply<Json<MoveList>> {
    Ok(Json(MoveList::new(&app.read_log(id, &visitor).await?.game)))
}

async fn export(State(app): State<App>, visitor: Visitor, Segment(id): Segment<GameId>) -> Reply<Pgn<String>> {
    Ok(Pgn(pgn::write(&app.read_log(id, &visitor).await?)))
}

async fn play(
    State(app): State<App>,
    Mover(player): Mover,
    Segment(id): Segment<GameId>,
    Body(body): Body<MoveRequest>,
) -> Reply<Encoded> {
    app.write(id, player.caller, body.into()).await
}
