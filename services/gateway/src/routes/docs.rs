//! The API's description, for programs and for people.

mod page;

use std::sync::LazyLock;

use axum::{
    http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE},
    response::{Html, IntoResponse},
};
use flagfall_api::openapi;
use flagfall_http::{Routes, Shows};

use crate::{App, auth::Visitor};

/// The page runs no script and loads nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

static DOCUMENT: LazyLock<String> =
    LazyLock::new(|| openapi::document().to_json().expect("the document has only string keys"));
static PAGE: LazyLock<String> =
    LazyLock::new(|| page::render(&serde_json::from_str(&DOCUMENT).expect("the document is JSON")));

pub(super) fn routes() -> Routes<App> {
    Routes::default().get("/api/openapi.json", Shows::NoGame, document).get("/api/docs", Shows::NoGame, page)
}

async fn document(_: Visitor) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], DOCUMENT.as_str())
}

async fn page(_: Visitor) -> impl IntoResponse {
    ([(CONTENT_SECURITY_POLICY, POLICY)], Html(PAGE.as_str()))
}
