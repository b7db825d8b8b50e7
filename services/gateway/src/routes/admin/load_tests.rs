//! The routes that load tests need.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{MadePlayer, MadePlayers, PlayersRequest, Removed, TrafficGame, TrafficPage};
use flagfall_game::{GameId, Moment};
use flagfall_http::{Body, Params, Reply, Routes, Shows};
use flagfall_model::Kind;
use serde::Deserialize;

use super::request::check_count;
use crate::{
    app::{
        App, imports,
        load_tests::{self, Cursor},
    },
    routes::{
        auth::Staff,
        bodies::{Encoded, encode},
        query::parameter,
    },
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .post("/players", Shows::AdminOnly, make_players)
        .delete("/players/synthetic", Shows::AdminOnly, remove_synthetic_players)
        .get("/traffic", Shows::AdminOnly, traffic)
}

async fn make_players(
    State(app): State<App>,
    Staff(actor): Staff,
    Body(body): Body<PlayersRequest>,
) -> Reply<(StatusCode, Json<MadePlayers>)> {
    check_count(body.players.len(), "players")?;
    let wanted = body.players.into_iter().map(|wanted| {
        let kind = if wanted.synthetic == Some(true) { Kind::Synthetic } else { Kind::Member };
        (wanted.name, kind, wanted.rating.unwrap_or_default())
    });
    let made = imports::make(&app, &actor, wanted.collect()).await?.into_iter();
    let players = made.map(|it| MadePlayer { id: it.person.id.to_string(), name: it.person.name, token: it.token });
    Ok((StatusCode::CREATED, Json(MadePlayers { players: players.collect() })))
}

async fn remove_synthetic_players(State(app): State<App>, Staff(actor): Staff) -> Reply<Json<Removed>> {
    Ok(Json(Removed { removed: load_tests::remove_synthetic_players(&app, &actor).await? }))
}

#[derive(Deserialize)]
struct Span {
    from_ms: Option<i64>,
    to_ms: Option<i64>,
    cursor: Option<String>,
}

async fn traffic(State(app): State<App>, Staff(actor): Staff, Params(span): Params<Span>) -> Reply<Encoded> {
    let start = Cursor { created_at: Moment(span.from_ms.unwrap_or(0)), game: GameId::from_entropy(0) };
    let after = parameter("cursor", span.cursor.as_deref())?.unwrap_or(start);
    let render = |(games, next): (Vec<_>, Option<Cursor>), _| {
        let next_cursor = next.map(|next| next.to_string());
        encode(&TrafficPage { games: games.iter().map(TrafficGame::new).collect(), next_cursor })
    };
    Ok(Encoded(load_tests::traffic(&app, &actor, after, Moment(span.to_ms.unwrap_or(i64::MAX)), render).await?))
}
