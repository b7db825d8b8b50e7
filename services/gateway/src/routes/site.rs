//! What a page must know of the site before it shows anything.

use axum::{Json, extract::State, http::HeaderMap};
use flagfall_api::{Region, Site};
use flagfall_http::{Peer, Routes, Shows};

use crate::{App, Club, Gateway, auth::Visitor};

pub(super) fn routes() -> Routes<App> {
    Routes::default().get("/api/site", Shows::NoGame, site)
}

impl Gateway {
    pub(super) fn default_region(&self, peer: Peer, headers: &HeaderMap) -> Region {
        let header = self.config.region_header.as_ref().filter(|_| peer.is_proxied).and_then(|name| headers.get(name));
        header.and_then(|region| region.to_str().ok()?.parse().ok()).unwrap_or_else(|| self.config.region.clone())
    }
}

async fn site(State(app): State<App>, _: Visitor, peer: Peer, headers: HeaderMap) -> Json<Site> {
    let Club { name, sign_up, guests, chat } = app.config.club.clone();
    let region = app.default_region(peer, &headers).to_string();
    Json(Site { name, sign_up, guests, chat, region, server_now_ms: app.clock.now().0 })
}
