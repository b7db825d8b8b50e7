//! The API's description, for programs and for people.

mod page;

use std::sync::LazyLock;

use axum::{
    http::header::{CONTENT_SECURITY_POLICY, CONTENT_TYPE},
    response::{Html, IntoResponse},
};
use flagfall_api::openapi::{self, OpenApi};
use flagfall_http::{Routes, Shows};

use super::auth::Passer;
use crate::app::App;

/// The page runs no script and loads nothing.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";

static DOCUMENT: LazyLock<String> =
    LazyLock::new(|| openapi_document().to_json().expect("the document has only string keys"));
static PAGE: LazyLock<String> =
    LazyLock::new(|| page::render(&serde_json::from_str(&DOCUMENT).expect("the document is JSON")));

pub fn openapi_document() -> OpenApi {
    openapi::document(flagfall_lichess::openapi::section())
}

pub(super) fn routes() -> Routes<App> {
    Routes::default().get("/api/openapi.json", Shows::NoGame, document).get("/api/docs", Shows::NoGame, page)
}

async fn document(_: Passer) -> impl IntoResponse {
    ([(CONTENT_TYPE, "application/json")], DOCUMENT.as_str())
}

async fn page(_: Passer) -> impl IntoResponse {
    ([(CONTENT_SECURITY_POLICY, POLICY)], Html(PAGE.as_str()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_stored_openapi_document_is_current() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../libs/api/openapi.json");
        let current = super::openapi_document().to_pretty_json().unwrap() + "\n";
        if std::env::var_os("UPDATE_OPENAPI").is_some() {
            std::fs::write(path, &current).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == current, "run `make openapi`");
    }
}
