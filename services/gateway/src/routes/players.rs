//! Profiles and histories. They are the same for everyone, so they wait for a game's delay even for its players.

use axum::{Json, body::Body, extract::State};
use flagfall_api::{ApiError, HistoryPage, Name, Profile, RatingHistory, Ratings, Viewer, pgn};
use flagfall_game::Speed;
use flagfall_http::{Params, Reply, Routes, Segment, Shows};
use flagfall_store::{Cursor, Kind};
use serde::Deserialize;

use super::{Pgn, no_such_player, page_size, parameter};
use crate::{App, auth::Visitor};

const EXPORTED_AT_ONCE: usize = 100;

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/api/players/{name}", Shows::PublicResults, profile)
        .get("/api/players/{name}/games", Shows::PublicGames, history)
        .get("/api/players/{name}/pgn", Shows::PublicGames, export)
        .get("/api/players/{name}/ratings/{speed}", Shows::PublicResults, rating_history)
}

async fn profile(State(app): State<App>, _: Visitor, Segment(name): Segment<Name>) -> Reply<Json<Profile>> {
    let id = app.account_named(&name).await?.id;
    let (account, ratings) = app.store.rated_accounts(&[id]).await?.remove(&id).ok_or_else(|| no_such_player(&name))?;
    let [bullet, blitz, rapid, classical] = Speed::ALL.map(|speed| ratings[speed].view(app.clock.now()));
    Ok(Json(Profile {
        id: id.to_string(),
        name: account.name,
        guest: account.kind == Kind::Guest,
        created_at_ms: account.created_at.0,
        ratings: Ratings { bullet, blitz, rapid, classical },
        results: account.results,
    }))
}

#[derive(Deserialize)]
struct Page {
    limit: Option<u64>,
    cursor: Option<String>,
}

async fn history(
    State(app): State<App>,
    _: Visitor,
    Segment(name): Segment<Name>,
    Params(page): Params<Page>,
) -> Reply<Json<HistoryPage>> {
    let (limit, after) = (page_size(page.limit, 20, 100)?, parameter("cursor", page.cursor.as_deref())?);
    let player = app.account_named(&name).await?.id;
    let mut places = app.store.history(player, after, limit + 1, app.clock.now()).await?;
    let next_cursor = (places.len() > limit).then(|| places[limit - 1].to_string());
    places.truncate(limit);
    let games = app.game_views(&Vec::from_iter(places.iter().map(|place| place.game)), Viewer::Public).await?;
    Ok(Json(HistoryPage { games, next_cursor }))
}

/// Reads a page only when the client has taken the one before. A failure breaks the download off visibly.
async fn export(State(app): State<App>, _: Visitor, Segment(name): Segment<Name>) -> Reply<Pgn<Body>> {
    let player = app.account_named(&name).await?.id;
    let pages = futures::stream::try_unfold((app, None::<Cursor>), move |(app, after)| async move {
        let places = app.store.history(player, after, EXPORTED_AT_ONCE, app.clock.now()).await?;
        let sights = app.sights(&Vec::from_iter(places.iter().map(|place| place.game)), Viewer::Public).await?;
        let text: String = sights.iter().map(pgn::write).collect();
        Ok::<_, ApiError>(places.last().map(|&last| (text, (app, Some(last)))))
    });
    Ok(Pgn(Body::from_stream(pages)))
}

async fn rating_history(
    State(app): State<App>,
    _: Visitor,
    Segment((name, speed)): Segment<(Name, flagfall_api::Speed)>,
) -> Reply<Json<RatingHistory>> {
    let player = app.account_named(&name).await?.id;
    Ok(Json(RatingHistory { points: app.store.rating_history(player, speed.into()).await? }))
}
