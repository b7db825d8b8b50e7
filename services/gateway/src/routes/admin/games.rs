//! An arbiter's work: starting rounds, and ending and correcting games.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{Adjudication, GameList, GameView, RoundRequest, WantedTimeControl};
use flagfall_game::{ByColor, Game, GameId, Terms};
use flagfall_http::{Body, Reply, Routes, Segment, Shows};

use super::request::{check_count, stated, strict, terms};
use crate::{
    app::{
        App, arbiter,
        rounds::{self, Round},
    },
    routes::{
        auth::Staff,
        bodies::{Encoded, encode},
    },
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/games", Shows::AdminOnly, running)
        .post("/games", Shows::AdminOnly, start)
        .post("/games/{game}/end", Shows::AdminOnly, end)
        .post("/games/{game}/correct", Shows::AdminOnly, correct)
}

async fn start(
    State(app): State<App>,
    Staff(actor): Staff,
    Body(body): Body<RoundRequest>,
) -> Reply<(StatusCode, Json<GameList>)> {
    check_count(body.pairs.len(), "pairs")?;
    let timing = WantedTimeControl::or_untimed(body.time_control);
    let terms = terms(body.variant.unwrap_or_default().into(), timing, body.mode, body.broadcast_delay_s);
    let terms = Terms { strict: strict(body.strict, body.no_show_s)?, ..terms };
    let round = Round { terms, tag: body.tag, region: body.region, key: body.idempotency_key };
    let pairs = Vec::from_iter(body.pairs.iter().map(|pair| ByColor { white: &pair.white, black: &pair.black }));
    let boards = rounds::seat_pairs(&app, &actor, &round, &pairs).await?;
    let started = rounds::start(&app, &actor, &round, &boards, &[]).await?;
    let now = app.clock.now();
    let games = started.into_iter().map(Game::new).map(|game| GameView::new(&game, game.clock_at(now), now)).collect();
    Ok((StatusCode::CREATED, Json(GameList { games })))
}

async fn running(State(app): State<App>, Staff(actor): Staff) -> Reply<Encoded> {
    Ok(Encoded(arbiter::running(&app, &actor, |games: Vec<_>, now| encode(&GameList::of(&games, now))).await?))
}

async fn end(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(game): Segment<GameId>,
    Body(body): Body<Adjudication>,
) -> Reply<StatusCode> {
    arbiter::end(&app, &actor, game, body.result, stated(&body.reason), body.idempotency_key.as_ref()).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn correct(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(game): Segment<GameId>,
    Body(body): Body<Adjudication>,
) -> Reply<StatusCode> {
    arbiter::correct(&app, &actor, game, body.result, stated(&body.reason)).await?;
    Ok(StatusCode::NO_CONTENT)
}
