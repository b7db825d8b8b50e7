//! Fair-play cases, and their evidence.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{CaseList, EventEvidence, Evidence, Grounds, Name, Tag};
use flagfall_http::{Body, Reply, Routes, Segment, Shows};

use super::request::stated;
use crate::{
    app::{
        App,
        fair_play::{self, Event},
    },
    routes::{auth::Staff, evidence},
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/cases", Shows::AdminOnly, cases)
        .get("/members/{name}/evidence", Shows::AdminOnly, of_player)
        .post("/members/{name}/analyse", Shows::AdminOnly, analyse)
        .post("/members/{name}/close-cases", Shows::AdminOnly, close_cases)
        .get("/events/{tag}/evidence", Shows::AdminOnly, of_event)
        .get("/events/{tag}/evidence/{name}", Shows::AdminOnly, of_entrant)
}

async fn cases(State(app): State<App>, Staff(actor): Staff) -> Reply<Json<CaseList>> {
    let (cases, progress) = fair_play::cases(&app, &actor).await?;
    let cases = cases.into_iter().map(evidence::shown_case).collect();
    Ok(Json(CaseList { cases, waiting_games: progress.waiting_games, has_analyst: progress.has_analyst }))
}

async fn of_player(State(app): State<App>, Staff(actor): Staff, Segment(name): Segment<Name>) -> Reply<Json<Evidence>> {
    evidence::of_player(&app, &actor, &name, None).await
}

async fn analyse(State(app): State<App>, Staff(actor): Staff, Segment(name): Segment<Name>) -> Reply<StatusCode> {
    fair_play::analyse(&app, &actor, &name).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn close_cases(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(name): Segment<Name>,
    Body(body): Body<Grounds>,
) -> Reply<StatusCode> {
    fair_play::close_cases(&app, &actor, &name, stated(&body.reason)).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn of_event(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(tag): Segment<Tag>,
) -> Reply<Json<EventEvidence>> {
    evidence::of_event(&app, &actor, Event::of_rounds(&app, &actor, &tag).await?).await
}

async fn of_entrant(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment((tag, name)): Segment<(Tag, Name)>,
) -> Reply<Json<Evidence>> {
    evidence::of_player(&app, &actor, &name, Some(Event::of_rounds(&app, &actor, &tag).await?)).await
}
