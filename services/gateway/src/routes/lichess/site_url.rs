//! How links start. Lichess's are absolute, even where the operator has not said what the site's address is.

use std::convert::Infallible;

use axum::{
    extract::FromRequestParts,
    http::{header::HOST, request::Parts},
};

use crate::app::App;

/// Without a trailing slash. It may be the client's own word, so it goes into no reply to anyone else.
#[derive(Clone)]
pub(super) struct SiteUrl(pub String);

impl FromRequestParts<App> for SiteUrl {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Infallible> {
        let as_asked = || Some(format!("http://{}", parts.headers.get(HOST)?.to_str().ok()?));
        Ok(Self(app.config.public_url.clone().or_else(as_asked).unwrap_or_default()))
    }
}
