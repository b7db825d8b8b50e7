//! Players' reports, and the audit log.

use axum::{extract::State, http::StatusCode};
use bytes::Bytes;
use flagfall_api::{AuditEntry, AuditLog, EarlierReport, GameView, Grounds, Report, ReportList, SaidLine};
use flagfall_game::{GameId, Moment};
use flagfall_http::{Body, Params, Reply, Routes, Segment, Shows};
use serde::Deserialize;

use super::request::stated;
use crate::{
    app::{
        App, oversight,
        reports::{self, Docket},
    },
    routes::{
        auth::Staff,
        bodies::{Encoded, encode},
        query::page_size,
    },
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/reports", Shows::AdminOnly, list)
        .post("/reports/{game}/resolve", Shows::AdminOnly, resolve)
        .get("/audit", Shows::AdminOnly, audit_log)
}

#[derive(Deserialize)]
struct Wanted {
    #[serde(default)]
    all: bool,
}

fn shown(Docket { reports, games, chat }: Docket, now: Moment) -> Bytes {
    let reports = reports.into_iter().filter_map(|filed| {
        let latest = filed.latest;
        let earlier =
            filed.earlier.into_iter().map(|it| EarlierReport { at_ms: it.at.0, reason: it.reason, text: it.text });
        let said = chat.iter().filter(|line| line.game == latest.game);
        Some(Report {
            at_ms: latest.at.0,
            by: latest.by.into(),
            reason: latest.reason,
            resolved: filed.is_resolved,
            earlier: earlier.collect(),
            game: GameView::of(games.iter().find(|visible| visible.game.setup().id == latest.game)?, now),
            chat: said
                .map(|line| SaidLine { at_ms: line.at.0, from: line.from.into(), text: line.text.clone() })
                .collect(),
            text: latest.text,
        })
    });
    encode(&ReportList { reports: reports.collect() })
}

async fn list(State(app): State<App>, Staff(actor): Staff, Params(wanted): Params<Wanted>) -> Reply<Encoded> {
    Ok(Encoded(reports::list(&app, &actor, wanted.all, shown).await?))
}

async fn resolve(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(game): Segment<GameId>,
    Body(body): Body<Grounds>,
) -> Reply<StatusCode> {
    reports::resolve(&app, &actor, game, stated(&body.reason)).await?;
    Ok(StatusCode::NO_CONTENT)
}

#[derive(Deserialize)]
struct Page {
    limit: Option<u64>,
    before_ms: Option<i64>,
}

async fn audit_log(State(app): State<App>, Staff(actor): Staff, Params(page): Params<Page>) -> Reply<Encoded> {
    let before = Moment(page.before_ms.unwrap_or(i64::MAX));
    let render = |entries: Vec<_>, _| encode(&AuditLog { entries: entries.into_iter().map(shown_entry).collect() });
    Ok(Encoded(oversight::audit_log(&app, &actor, before, page_size(page.limit, 100, 10_000)?, render).await?))
}

pub fn shown_entry(
    oversight::AuditEntry { at, action, actor, player, game, detail }: oversight::AuditEntry,
) -> AuditEntry {
    AuditEntry { at_ms: at.0, action, actor, player, game_id: game.map(String::from), detail }
}
