//! The site's settings, word list, health and backups.

use axum::{
    Json, body,
    extract::State,
    http::header::{CONTENT_DISPOSITION, CONTENT_LENGTH, CONTENT_TYPE},
    response::IntoResponse,
};
use flagfall_api::{BackupList, Health, SettingsView, SetupLink, Words};
use flagfall_http::{Body, Reply, Routes, Segment, Shows};
use serde_json::{Map, Value};
use tokio_util::io::ReaderStream;

use crate::{
    app::{App, backups, oversight, settings, setup},
    routes::auth::Staff,
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/settings", Shows::AdminOnly, view)
        .put("/settings", Shows::AdminOnly, change)
        .get("/words", Shows::AdminOnly, words)
        .put("/words", Shows::AdminOnly, replace_words)
        .get("/health", Shows::AdminOnly, health)
        .get("/backups", Shows::AdminOnly, list_backups)
        .post("/backups", Shows::AdminOnly, back_up)
        .get("/backups/{backup}", Shows::AdminOnly, download)
}

pub(super) async fn setup_link(State(app): State<App>, Staff(actor): Staff) -> Reply<Json<SetupLink>> {
    Ok(Json(SetupLink { url: setup::link(&app, &actor).await? }))
}

async fn view(State(app): State<App>, Staff(actor): Staff) -> Reply<Json<SettingsView>> {
    Ok(Json(settings::view(&app, &actor).await?))
}

async fn change(
    State(app): State<App>,
    Staff(actor): Staff,
    Body(new): Body<Map<String, Value>>,
) -> Reply<Json<SettingsView>> {
    Ok(Json(settings::change(&app, &actor, new).await?))
}

async fn words(State(app): State<App>, Staff(actor): Staff) -> Reply<Json<Words>> {
    Ok(Json(Words { words: settings::words(&app, &actor, None).await? }))
}

async fn replace_words(State(app): State<App>, Staff(actor): Staff, Body(body): Body<Words>) -> Reply<Json<Words>> {
    Ok(Json(Words { words: settings::words(&app, &actor, Some(body.words)).await? }))
}

async fn health(State(app): State<App>, Staff(actor): Staff) -> Reply<Json<Health>> {
    Ok(Json(oversight::health(&app, &actor).await?))
}

async fn list_backups(State(app): State<App>, Staff(actor): Staff) -> Reply<Json<BackupList>> {
    Ok(Json(backups::list(&app, &actor).await?))
}

async fn back_up(State(app): State<App>, Staff(actor): Staff) -> Reply<Json<BackupList>> {
    Ok(Json(backups::make(&app, &actor).await?))
}

async fn download(
    State(app): State<App>,
    Staff(actor): Staff,
    Segment(name): Segment<String>,
) -> Reply<impl IntoResponse> {
    let (file, bytes) = backups::open(&app, &actor, &name).await?;
    let headers = [
        (CONTENT_TYPE, "application/zstd".into()),
        (CONTENT_LENGTH, bytes.to_string()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    Ok((headers, body::Body::from_stream(ReaderStream::with_capacity(file, 64 << 10))))
}
