//! An event as files.

use axum::{extract::State, http::header::CONTENT_TYPE, response::IntoResponse};
use flagfall_api::{Tag, TournamentView, media};
use flagfall_formats::{
    pgn,
    sheet::{self, tournament},
};
use flagfall_http::{Reply, Routes, Segment, Shows};

use crate::{
    app::{App, arbiter},
    routes::{auth::Staff, bodies::Pgn},
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/events/{tag}/results", Shows::AdminOnly, results)
        .get("/events/{tag}/standings", Shows::AdminOnly, standings)
        .get("/events/{tag}/pgn", Shows::AdminOnly, games)
}

async fn results(State(app): State<App>, Staff(actor): Staff, Segment(tag): Segment<Tag>) -> Reply<impl IntoResponse> {
    if let Some(file) = arbiter::export_tournament(&app, &actor, &tag, "export_results", tournament::pairings).await? {
        return Ok(([(CONTENT_TYPE, media::CSV)], file));
    }
    let file = arbiter::export_games(&app, &actor, tag, "export_results", |(games, corrections): (Vec<_>, _), _| {
        sheet::results(&games, &corrections)
    });
    Ok(([(CONTENT_TYPE, media::CSV)], file.await?))
}

async fn standings(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(tag): Segment<Tag>,
) -> Reply<impl IntoResponse> {
    let render = |view: &TournamentView| tournament::standings(view, false);
    if let Some(file) = arbiter::export_tournament(&app, &actor, &tag, "export_standings", render).await? {
        return Ok(([(CONTENT_TYPE, media::CSV)], file));
    }
    let file = arbiter::export_standings(&app, &actor, tag, |summary, _| sheet::standings(&summary));
    Ok(([(CONTENT_TYPE, media::CSV)], file.await?))
}

async fn games(State(app): State<App>, Staff(actor): Staff, Segment(tag): Segment<Tag>) -> Reply<Pgn<String>> {
    Ok(Pgn(arbiter::export_games(&app, &actor, tag, "export_pgn", |(games, _): (Vec<_>, _), _| {
        pgn::write_event(&games)
    })
    .await?))
}
