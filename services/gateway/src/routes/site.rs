//! What a page must know of the site before it shows anything.

use axum::{Json, extract::State};
use flagfall_api::Site;
use flagfall_http::{Routes, Shows};

use super::{auth::Anyone, region::DefaultRegion};
use crate::{app::App, config::Club};

pub(super) fn routes() -> Routes<App> {
    Routes::default().get("/api/site", Shows::NoGame, site)
}

async fn site(State(app): State<App>, _: Anyone, DefaultRegion(region): DefaultRegion) -> Json<Site> {
    let Club { name, sign_up, guests, chat } = app.config.club.clone();
    Json(Site { name, sign_up, guests, chat, region: region.to_string(), server_now_ms: app.clock.now().0 })
}
