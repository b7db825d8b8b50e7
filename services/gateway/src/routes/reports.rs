//! Reporting an opponent to the site's administrator.

use axum::{extract::State, http::StatusCode};
use flagfall_api::{ApiError, ReportRequest};
use flagfall_game::{GameId, Rejection};
use flagfall_http::{Body, Reply, Routes, Segment, Shows};
use flagfall_store::Report;

use crate::{App, auth::Player};

pub(super) fn routes() -> Routes<App> {
    Routes::default().post("/api/chess/games/{game}/report", Shows::NoGame, report)
}

async fn report(
    State(app): State<App>,
    Player { caller, .. }: Player,
    Segment(game): Segment<GameId>,
    Body(ReportRequest { reason, text }): Body<ReportRequest>,
) -> Reply<StatusCode> {
    let setup = app.store.game(game).await?.ok_or_else(ApiError::no_such_game)?.setup;
    let by = setup.color_of(caller.player).ok_or(Rejection::NotAPlayer)?;
    app.limits.contact(caller.player)?;
    let text = text.map(|text| text.to_string());
    app.store.file_report(Report { game, by, reason, text, at: app.clock.now(), is_resolved: false }).await?;
    Ok(StatusCode::NO_CONTENT)
}
