//! The HTTP routes, a module for each subject.

mod account;
mod admin;
mod challenges;
mod docs;
mod friends;
mod games;
mod leaderboards;
mod lichess;
mod live;
mod players;
mod queue;
mod reports;
mod site;

use axum::{
    Router,
    extract::DefaultBodyLimit,
    http::{
        Method,
        header::{CACHE_CONTROL, CONTENT_TYPE, X_CONTENT_TYPE_OPTIONS},
    },
    middleware::map_response,
    response::{IntoResponse, Response},
    routing::any,
};
use bytes::Bytes;
use flagfall_api::{ApiError, Code, MAX_MESSAGE_BYTES, Name};
use flagfall_http::{Failure, Route, Routes, Shows};
use flagfall_store::Account;
use serde::Serialize;

use crate::{App, Gateway, socket};

const MAX_ADMIN_BODY_BYTES: usize = 4 << 20;

fn public_routes() -> Routes<App> {
    [
        account::routes,
        challenges::routes,
        docs::routes,
        friends::routes,
        games::routes,
        leaderboards::routes,
        lichess::routes,
        live::routes,
        players::routes,
        queue::routes,
        reports::routes,
        site::routes,
    ]
    .into_iter()
    .fold(Routes::default().get("/ws/chess", Shows::OwnGames, socket::open), |all, more| all.merge(more()))
}

/// Every route of both listeners.
pub fn declared_routes() -> Vec<Route> {
    public_routes().merge(admin::routes()).declared
}

pub fn public_router(app: App) -> Router {
    let unknown = ["/api/{*rest}", "/ws/{*rest}", "/admin/{*rest}"].into_iter();
    finish(
        unknown.fold(public_routes().router, |router, path| router.route(path, any(no_route))),
        MAX_MESSAGE_BYTES,
        app,
    )
}

pub fn admin_router(app: App) -> Router {
    finish(admin::routes().router.fallback(no_route), MAX_ADMIN_BODY_BYTES, app)
}

fn finish(router: Router<App>, max_body_bytes: usize, app: App) -> Router {
    let headers =
        async |response: Response| ([(CACHE_CONTROL, "no-store"), (X_CONTENT_TYPE_OPTIONS, "nosniff")], response);
    let router = router.method_not_allowed_fallback(no_route);
    router.layer(DefaultBodyLimit::max(max_body_bytes)).layer(map_response(headers)).with_state(app)
}

async fn no_route(method: Method) -> Failure {
    Code::NotFound
        .because(format!("This listener has no {method} route at this path. See the API's documentation."))
        .into()
}

/// JSON that is already encoded.
struct Encoded(Bytes);

impl IntoResponse for Encoded {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "application/json")], self.0).into_response()
    }
}

fn encode(body: &impl Serialize) -> Result<Bytes, ApiError> {
    Ok(serde_json::to_vec(body).expect("bodies have only string keys").into())
}

struct Pgn<B>(B);

impl<B: IntoResponse> IntoResponse for Pgn<B> {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, flagfall_api::pgn::CONTENT_TYPE)], self.0).into_response()
    }
}

/// A page's size: `default` if none is asked for, and never more than `most`.
fn page_size(asked: Option<u64>, default: usize, most: usize) -> Result<usize, ApiError> {
    match asked {
        Some(0) => Err(Code::BadRequest.because(format!("Give a limit from 1 to {most}."))),
        Some(asked) => Ok(asked.min(most as u64) as usize),
        None => Ok(default),
    }
}

/// Reads a parameter of a query, of which an empty one is as good as none.
fn parameter<T: std::str::FromStr<Err: std::fmt::Display>>(
    name: &str,
    text: Option<&str>,
) -> Result<Option<T>, ApiError> {
    let read = text.filter(|text| !text.trim().is_empty()).map(str::parse).transpose();
    read.map_err(|cause| Code::BadRequest.because(format!("Correct the {name}: {cause}.")))
}

fn no_such_player(name: &Name) -> ApiError {
    Code::NotFound.because(format!("There is no player called \"{name}\". Check the spelling."))
}

impl Gateway {
    async fn account_named(&self, name: &Name) -> Result<Account, ApiError> {
        self.store.account_named(name).await?.ok_or_else(|| no_such_player(name))
    }
}
