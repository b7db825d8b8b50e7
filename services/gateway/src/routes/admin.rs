//! The admin listener's routes. Those here serve programs, such as load tests; the modules serve `flagfall admin`.

mod exports;
mod games;
mod import;
mod members;
mod oversight;

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{
    ApiError, Code, MadePlayer, MadePlayers, PlayersRequest, Remark, Removed, TrafficGame, TrafficPage,
};
use flagfall_game::{Game, GameId, Moment};
use flagfall_http::{Body, Params, Reply, Routes, Shows};
use flagfall_store::{Cursor, Kind, NewAuditEntry};
use serde::Deserialize;

use super::{account::new_player, parameter};
use crate::{App, auth::Admin};

const MAX_AT_ONCE: usize = 1_000;
const TRAFFIC_PAGE: usize = 200;

pub(super) fn routes() -> Routes<App> {
    let own = Routes::default()
        .post("/admin/players", Shows::AdminOnly, make_players)
        .delete("/admin/players/synthetic", Shows::AdminOnly, remove_synthetic_players)
        .get("/admin/traffic", Shows::AdminOnly, traffic);
    [exports::routes, games::routes, import::routes, members::routes, oversight::routes]
        .into_iter()
        .fold(own, |all, more| all.merge(more()))
}

fn check_count(count: usize, what: &str) -> Result<(), ApiError> {
    if (1..=MAX_AT_ONCE).contains(&count) {
        Ok(())
    } else {
        Err(Code::BadRequest.because(format!("Send from 1 to {MAX_AT_ONCE} {what} at once.")))
    }
}

fn stated(reason: &Option<Remark>) -> &str {
    reason.as_ref().map_or("", Remark::as_str)
}

async fn make_players(
    State(app): State<App>,
    _: Admin,
    Body(body): Body<PlayersRequest>,
) -> Reply<(StatusCode, Json<MadePlayers>)> {
    check_count(body.players.len(), "players")?;
    let made = body.players.into_iter().map(|wanted| {
        let kind = if wanted.synthetic == Some(true) { Kind::Synthetic } else { Kind::Member };
        new_player(wanted.name, kind, wanted.rating.unwrap_or_default())
    });
    let (players, tokens): (Vec<_>, Vec<_>) = made.unzip();
    let real = players.iter().filter(|player| player.kind != Kind::Synthetic).count();
    app.create_players(&players, (real > 0).then(|| NewAuditEntry::new("make_players", format!("players: {real}"))))
        .await?;
    let made = players.iter().zip(tokens);
    let players =
        made.map(|(player, token)| MadePlayer { id: player.id.to_string(), name: player.name.to_string(), token });
    Ok((StatusCode::CREATED, Json(MadePlayers { players: players.collect() })))
}

async fn remove_synthetic_players(State(app): State<App>, _: Admin) -> Reply<Json<Removed>> {
    let removed = app.store.remove_synthetic_players().await?;
    app.store.audit(NewAuditEntry::new("remove_synthetic_players", format!("players: {removed}"))).await?;
    Ok(Json(Removed { removed }))
}

#[derive(Deserialize)]
struct Span {
    from_ms: Option<i64>,
    to_ms: Option<i64>,
    cursor: Option<String>,
}

async fn traffic(State(app): State<App>, _: Admin, Params(span): Params<Span>) -> Reply<Json<TrafficPage>> {
    let start = Cursor { created_at: Moment(span.from_ms.unwrap_or(0)), game: GameId::from_entropy(0) };
    let after = parameter("cursor", span.cursor.as_deref())?.unwrap_or(start);
    let places = app.store.games_between(after, Moment(span.to_ms.unwrap_or(i64::MAX)), TRAFFIC_PAGE).await?;
    let records = app.store.records(&Vec::from_iter(places.iter().map(|place| place.game))).await?;
    let games = records.into_iter().filter_map(|record| Game::replay(record.setup, &record.events).ok());
    let next_cursor = places.get(TRAFFIC_PAGE - 1).map(ToString::to_string);
    Ok(Json(TrafficPage { games: games.map(|game| TrafficGame::new(&game)).collect(), next_cursor }))
}
