//! Challenges.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{self as api, ChallengeList, ChallengeRequest, ColorChoice, Fen, WantedTimeControl};
use flagfall_game::{GameId, Terms};
use flagfall_http::{Body, Reply, Routes, Segment, Shows};
use flagfall_model::{Challenge, RatingRange};

use super::{auth::Anyone, bodies::Encoded};
use crate::app::{
    Actor, App, Player,
    challenges::{self, Offer},
    games,
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .post("/api/chess/challenges", Shows::NoGame, create)
        .get("/api/chess/challenges", Shows::NoGame, list)
        .get("/api/chess/challenges/{game}", Shows::NoGame, read)
        .post("/api/chess/challenges/{game}/accept", Shows::OwnGames, accept)
        .post("/api/chess/challenges/{game}/decline", Shows::NoGame, decline)
        .post("/api/chess/challenges/{game}/cancel", Shows::NoGame, cancel)
}

fn shown(app: &App, challenge: &Challenge) -> api::Challenge {
    api::Challenge::new(challenge, app.config.game_url(challenge.id))
}

async fn create(
    State(app): State<App>,
    player: Player,
    Body(body): Body<ChallengeRequest>,
) -> Reply<(StatusCode, Json<api::Challenge>)> {
    let variant = body.variant.unwrap_or_default().into();
    let terms = Terms {
        variant,
        timing: WantedTimeControl::or_untimed(body.time_control),
        mode: body.mode.map(Into::into).unwrap_or_default(),
        start: Fen::start(body.fen, variant)?,
        broadcast_delay_s: body.broadcast_delay_s.unwrap_or_default().0,
        free_first_move: body.free_first_move.unwrap_or_default(),
        strict: None,
    };
    let offer = Offer {
        terms,
        color: body.color.unwrap_or(ColorChoice::Random),
        opponent: body.opponent,
        is_public: body.public.unwrap_or_default(),
        range: RatingRange { min: body.rating_min.map(Into::into), max: body.rating_max.map(Into::into) },
        expires_at: None,
    };
    Ok((StatusCode::CREATED, Json(shown(&app, &challenges::offer(&app, &player, offer).await?))))
}

async fn list(State(app): State<App>, player: Player) -> Reply<Json<ChallengeList>> {
    let mut list = ChallengeList { incoming: Vec::new(), outgoing: Vec::new() };
    for challenge in challenges::open(&app, &player).await? {
        let side = if challenge.challenger.id == player.id() { &mut list.outgoing } else { &mut list.incoming };
        side.push(shown(&app, &challenge));
    }
    Ok(Json(list))
}

async fn read(State(app): State<App>, _: Anyone, Segment(id): Segment<GameId>) -> Reply<Json<api::Challenge>> {
    Ok(Json(shown(&app, &challenges::find(&app, id).await?)))
}

async fn accept(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<Encoded> {
    challenges::accept(&app, &player, id).await?;
    Ok(Encoded(games::state(&app, &Actor::Player(player), id).await?))
}

async fn decline(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<StatusCode> {
    challenges::decline(&app, &player, id, None).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn cancel(State(app): State<App>, player: Player, Segment(id): Segment<GameId>) -> Reply<StatusCode> {
    challenges::cancel(&app, &player, id).await?;
    Ok(StatusCode::NO_CONTENT)
}
