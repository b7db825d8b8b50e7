//! The HTTP routes, a module for each subject. A handler parses, calls one use case, and renders.

mod account;
mod admin;
mod auth;
mod bodies;
mod challenges;
mod docs;
mod evidence;
mod friends;
mod games;
mod groups;
mod leaderboards;
mod lichess;
mod live;
mod lobby;
mod players;
mod privacy;
mod puzzles;
mod query;
mod queue;
mod region;
mod scopes;
mod sign_in;
mod site;
mod tournaments;

use axum::{
    Router,
    http::{
        Method,
        header::{CACHE_CONTROL, X_CONTENT_TYPE_OPTIONS},
    },
    middleware::map_response,
    response::Response,
    routing::any,
};
pub use docs::openapi_document;
use flagfall_api::{Code, MAX_MESSAGE_BYTES};
use flagfall_http::{Failure, Route, Routes, Shows, limit_body};

use crate::{app::App, socket};

const MAX_ADMIN_BODY_BYTES: usize = 4 << 20;

fn public_routes() -> Routes<App> {
    [
        account::routes,
        challenges::routes,
        docs::routes,
        evidence::routes,
        friends::routes,
        games::routes,
        groups::routes,
        leaderboards::routes,
        lichess::routes,
        live::routes,
        lobby::routes,
        players::routes,
        privacy::routes,
        puzzles::routes,
        queue::routes,
        sign_in::routes,
        site::routes,
        tournaments::routes,
    ]
    .into_iter()
    .fold(Routes::default().get("/ws/chess", Shows::OwnGames, socket::open), |all, more| all.merge(more()))
}

/// Every route of both listeners.
pub fn declared_routes() -> Vec<Route> {
    public_routes().merge(admin::console_routes()).merge(admin::routes()).declared
}

pub fn public_router(app: App) -> Router {
    let unknown = ["/api/{*rest}", "/ws/{*rest}", "/admin/{*rest}"].into_iter();
    let router = unknown.fold(public_routes().router, |router, path| router.route(path, any(no_route)));
    finish(router, MAX_MESSAGE_BYTES, app.clone()).merge(finish(
        admin::console_routes().router,
        MAX_ADMIN_BODY_BYTES,
        app,
    ))
}

pub fn admin_router(app: App) -> Router {
    finish(admin::routes().router.fallback(no_route), MAX_ADMIN_BODY_BYTES, app)
}

fn finish(router: Router<App>, max_body_bytes: usize, app: App) -> Router {
    let headers =
        async |response: Response| ([(CACHE_CONTROL, "no-store"), (X_CONTENT_TYPE_OPTIONS, "nosniff")], response);
    let router = router.method_not_allowed_fallback(no_route);
    limit_body(router, max_body_bytes).layer(map_response(headers)).with_state(app)
}

async fn no_route(method: Method) -> Failure {
    Code::NotFound
        .because(format!("This listener has no {method} route at this path. See the API's documentation."))
        .into()
}
