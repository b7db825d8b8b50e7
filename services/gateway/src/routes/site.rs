//! What a page must know of the site before it shows anything.

use axum::{Json, extract::State, response::IntoResponse};
use flagfall_api::{RegionDoor, Site};
use flagfall_http::{Routes, Shows};

use super::{auth::Anyone, region::DefaultRegion};
use crate::{app::App, config::Club};

pub(super) fn routes() -> Routes<App> {
    Routes::default().get("/api/site", Shows::NoGame, site)
}

/// A page times this at each region's URL, so any origin may read it.
async fn site(State(app): State<App>, _: Anyone, DefaultRegion(region): DefaultRegion) -> impl IntoResponse {
    let Club { name, sign_up, guests, chat } = app.config.club.clone();
    let now = app.clock.now();
    let doors = Vec::from_iter(app.cells.doors(now).into_iter().map(|(name, url)| RegionDoor { name, url }));
    let regions = Some(doors).filter(|doors| doors.len() > 1);
    let site = Site { name, sign_up, guests, chat, region: region.to_string(), regions, server_now_ms: now.0 };
    ([("access-control-allow-origin", "*"), ("cross-origin-resource-policy", "cross-origin")], Json(site))
}
