//! What a page must know of the site before it shows anything, and the site's first start.

use axum::{Json, extract::State, http::StatusCode, response::IntoResponse};
use flagfall_api::{Code, PageName, PageText, RegionDoor, SetupRequest, SignedIn, Site, SitePage, SiteSettings};
use flagfall_http::{Body, Reply, Routes, Segment, Shows};
use flagfall_model::PHRASES;

use super::{
    auth::{Newcomer, Passer},
    region::DefaultRegion,
    sign_in::signed_in,
};
use crate::app::{App, setup};

pub(super) fn routes() -> Routes<App> {
    Routes::default().get("/api/site", Shows::NoGame, site).get("/api/site/{page}", Shows::NoGame, page).post(
        "/api/setup",
        Shows::NoGame,
        set_up,
    )
}

fn written(settings: &SiteSettings, page: PageName) -> Option<&PageText> {
    let text = match page {
        PageName::Privacy => &settings.privacy,
        PageName::Terms => &settings.terms,
    };
    Some(text).filter(|text| !text.as_str().trim().is_empty())
}

/// A page times this at each region's URL, so any origin may read it.
async fn site(State(app): State<App>, _: Passer, DefaultRegion(region): DefaultRegion) -> impl IntoResponse {
    let in_force = app.settings.get();
    let settings = &in_force.settings;
    let now = app.clock.now();
    let doors = Vec::from_iter(app.cells.doors(now).into_iter().map(|(name, url)| RegionDoor { name, url }));
    let site = Site {
        name: settings.name.to_string(),
        sign_up: settings.sign_up,
        guests: in_force.admits_guests(),
        chat: settings.chat,
        phrases: settings.phrases_only.then(|| PHRASES.map(String::from).into()),
        visibility: settings.visibility,
        tournaments_by_organisers: settings.tournaments_by_organisers,
        provider: app.provider.as_ref().map(|provider| provider.settings.name.clone()),
        mail: app.mailer.is_some(),
        pages: [PageName::Privacy, PageName::Terms].into_iter().filter(|&it| written(settings, it).is_some()).collect(),
        region: region.to_string(),
        regions: Some(doors).filter(|doors| doors.len() > 1),
        server_now_ms: now.0,
    };
    ([("access-control-allow-origin", "*"), ("cross-origin-resource-policy", "cross-origin")], Json(site))
}

async fn page(State(app): State<App>, _: Passer, Segment(page): Segment<PageName>) -> Reply<Json<SitePage>> {
    let text = written(&app.settings.get().settings, page).cloned();
    Ok(Json(SitePage { text: text.ok_or_else(|| Code::NotFound.because("This site has no such page."))? }))
}

async fn set_up(
    State(app): State<App>,
    newcomer: Newcomer,
    Body(body): Body<SetupRequest>,
) -> Reply<(StatusCode, Json<SignedIn>)> {
    Ok((StatusCode::CREATED, signed_in(setup::set_up(&app, newcomer.arrival(body.idle_limit_s)?, body).await?)))
}
