//! Where a request's sender queues, unless they name a region.

use axum::{extract::FromRequestParts, http::request::Parts};
use flagfall_api::Region;
use flagfall_http::Peer;

use crate::app::App;

pub(super) struct DefaultRegion(pub Region);

impl FromRequestParts<App> for DefaultRegion {
    type Rejection = std::convert::Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Self::Rejection> {
        let peer = Peer::from_request_parts(parts, &()).await?;
        let header =
            app.config.region_header.as_ref().filter(|_| peer.is_proxied).and_then(|name| parts.headers.get(name));
        Ok(Self(
            header.and_then(|region| region.to_str().ok()?.parse().ok()).unwrap_or_else(|| app.config.region.clone()),
        ))
    }
}
