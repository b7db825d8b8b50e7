//! The routes for staff. The admin listener has them under `/admin`, and the public one under `/api/console`.

mod accounts;
mod exports;
mod fair_play;
mod games;
mod lists;
mod load_tests;
mod members;
mod oversight;
mod request;
mod site;

use axum::Extension;
use flagfall_http::{Routes, Shows};
pub(super) use oversight::shown_entry;

use super::auth::Door;
use crate::app::App;

fn for_staff() -> Routes<App> {
    [
        accounts::routes,
        exports::routes,
        fair_play::routes,
        games::routes,
        lists::routes,
        members::routes,
        oversight::routes,
        site::routes,
    ]
    .into_iter()
    .fold(Routes::default(), |all, more| all.merge(more()))
}

fn behind(mut routes: Routes<App>, door: Door) -> Routes<App> {
    routes.router = routes.router.layer(Extension(door));
    routes
}

pub(super) fn routes() -> Routes<App> {
    let all = for_staff().merge(load_tests::routes()).post("/setup-link", Shows::AdminOnly, site::setup_link);
    behind(all.under("/admin"), Door::AdminListener)
}

pub(super) fn console_routes() -> Routes<App> {
    behind(for_staff().under("/api/console"), Door::Console)
}
