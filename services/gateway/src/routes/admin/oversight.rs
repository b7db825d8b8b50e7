//! Players' reports, and the audit log.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{AuditLog, Code, Grounds, Report, ReportList, SaidLine, Viewer};
use flagfall_game::{GameId, Moment};
use flagfall_http::{Body, Params, Reply, Routes, Segment, Shows};
use flagfall_store::CellStore;
use serde::Deserialize;

use super::stated;
use crate::{App, auth::Admin, routes::page_size};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/admin/reports", Shows::AdminOnly, reports)
        .post("/admin/reports/{game}/resolve", Shows::AdminOnly, resolve)
        .get("/admin/audit", Shows::AdminOnly, audit_log)
}

#[derive(Deserialize)]
struct Wanted {
    #[serde(default)]
    all: bool,
}

async fn reports(State(app): State<App>, _: Admin, Params(wanted): Params<Wanted>) -> Reply<Json<ReportList>> {
    let filed = app.store.reports(wanted.all).await?;
    let mut ids = Vec::from_iter(filed.iter().map(|report| report.game));
    ids.sort_unstable();
    ids.dedup();
    let games = app.game_views(&ids, Viewer::Public).await?;
    let chats = app.store.chats(&ids).await?;
    let reports = filed.into_iter().filter_map(|report| {
        let chat = chats.iter().filter(|line| line.game == report.game);
        Some(Report {
            at_ms: report.at.0,
            by: report.by.into(),
            reason: report.reason,
            resolved: report.is_resolved,
            game: games.iter().find(|game| game.game_id == report.game.as_str())?.clone(),
            chat: chat
                .map(|line| SaidLine { at_ms: line.at.0, from: line.from.into(), text: line.text.clone() })
                .collect(),
            text: report.text,
        })
    });
    Ok(Json(ReportList { reports: reports.collect() }))
}

async fn resolve(
    State(app): State<App>,
    _: Admin,
    Segment(game): Segment<GameId>,
    Body(grounds): Body<Grounds>,
) -> Reply<StatusCode> {
    if app.store.resolve_reports(game, stated(&grounds.reason)).await? {
        Ok(StatusCode::NO_CONTENT)
    } else {
        Err(Code::NotFound.because("This game has no open report.").into())
    }
}

#[derive(Deserialize)]
struct Page {
    limit: Option<u64>,
    before_ms: Option<i64>,
}

async fn audit_log(State(app): State<App>, _: Admin, Params(page): Params<Page>) -> Reply<Json<AuditLog>> {
    let before = Moment(page.before_ms.unwrap_or(i64::MAX));
    let limit = page_size(page.limit, 100, 10_000)?;
    Ok(Json(AuditLog { entries: app.store.audit_log(before, limit).await? }))
}
