//! Lichess's Board and Bot API. It only translates: every write is one of the site's own commands, and every stream a
//! subscription like a socket's.

mod challenges;
mod events;
mod export;
mod fields;
mod game_stream;
mod play;
mod seek;
mod site_url;
mod stream;
mod tournaments;
mod users;

use std::{collections::BTreeSet, time::Duration};

use axum::{
    handler::Handler,
    http::{
        Method, StatusCode,
        header::{CONTENT_LENGTH, RETRY_AFTER},
    },
    middleware::map_response,
    response::Response,
    routing::options,
};
use flagfall_api::{ApiError, Code, ErrorReason};
use flagfall_http::{Routes, Shows};
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

use crate::app::App;

const PREFLIGHT_KEPT_FOR: Duration = Duration::from_secs(86_400);

/// A path of the Board API and its twin in the Bot API, which do the same here.
macro_rules! twins {
    ($path:literal) => {
        [concat!("/api/board/game", $path), concat!("/api/bot/game", $path)]
    };
}

/// Likewise of an arena and of a Swiss.
macro_rules! either_system {
    ($path:literal) => {
        [concat!("/api/tournament/{tournament}", $path), concat!("/api/swiss/{tournament}", $path)]
    };
}

/// Adds one handler under each of these paths, with and without a trailing slash.
fn add<T: 'static, const N: usize>(
    routes: &mut Routes<App>,
    method: Method,
    paths: [&'static str; N],
    shows: Shows,
    handler: impl Handler<T, App>,
) {
    for path in paths {
        let filter = method.clone().try_into().expect("routes use the standard methods");
        let mut more = std::mem::take(routes).on(method.clone(), path, shows, handler.clone());
        more.router = more.router.route(&format!("{path}/"), axum::routing::on(filter, handler.clone()));
        *routes = more;
    }
}

pub(super) fn routes() -> Routes<App> {
    use Shows::{NoGame, OwnGames, PublicGames, PublicResults};
    const GET: Method = Method::GET;
    const POST: Method = Method::POST;
    let mut routes = Routes::default();
    let all = &mut routes;
    add(all, POST, ["/api/token/test"], NoGame, users::test_tokens);
    add(all, GET, ["/api/account"], OwnGames, users::account);
    add(all, GET, ["/api/account/playing"], OwnGames, users::playing);
    add(all, GET, ["/api/user/{name}"], PublicResults, users::user);
    add(all, GET, ["/api/users/status"], PublicResults, users::statuses);
    add(all, POST, ["/api/bot/account/upgrade"], NoGame, users::upgrade);
    add(all, GET, ["/api/bot/online"], PublicResults, users::online_bots);
    add(all, GET, ["/api/stream/event"], OwnGames, events::open);
    add(all, GET, ["/api/challenge"], NoGame, challenges::list);
    add(all, POST, ["/api/challenge/open"], NoGame, challenges::create_open);
    add(all, POST, ["/api/challenge/{name}"], NoGame, challenges::create);
    add(all, GET, ["/api/challenge/{game}/show"], NoGame, challenges::show);
    add(all, POST, ["/api/challenge/{game}/accept"], NoGame, challenges::accept);
    add(all, POST, ["/api/challenge/{game}/decline"], NoGame, challenges::decline);
    add(all, POST, ["/api/challenge/{game}/cancel"], OwnGames, challenges::cancel);
    add(all, POST, ["/api/board/seek"], NoGame, seek::open);
    add(all, GET, twins!("/stream/{game}"), OwnGames, game_stream::open);
    add(all, POST, twins!("/{game}/move/{uci}"), OwnGames, play::make_move);
    add(all, POST, twins!("/{game}/abort"), OwnGames, play::abort);
    add(all, POST, twins!("/{game}/berserk"), OwnGames, play::berserk);
    add(all, POST, twins!("/{game}/resign"), OwnGames, play::resign);
    add(all, POST, twins!("/{game}/claim-victory"), OwnGames, play::claim);
    add(all, POST, twins!("/{game}/claim-draw"), OwnGames, play::claim_draw);
    add(all, POST, twins!("/{game}/draw/{answer}"), OwnGames, play::draw);
    add(all, POST, twins!("/{game}/takeback/{answer}"), OwnGames, play::takeback);
    add(all, POST, twins!("/{game}/chat"), OwnGames, play::say);
    add(all, GET, twins!("/{game}/chat"), OwnGames, play::chat);
    add(all, GET, ["/game/export/{game}"], PublicGames, export::one);
    add(all, GET, ["/api/games/user/{name}"], PublicGames, export::of_player);
    add(all, GET, ["/api/tournament"], NoGame, tournaments::arenas);
    add(all, POST, ["/api/tournament"], NoGame, tournaments::create_arena);
    add(all, GET, ["/api/tournament/{tournament}"], PublicResults, tournaments::arena);
    add(all, GET, ["/api/team/{team}/swiss"], PublicResults, tournaments::swisses);
    add(all, POST, ["/api/swiss/new/{team}"], NoGame, tournaments::create_swiss);
    add(all, GET, ["/api/swiss/{tournament}"], PublicResults, tournaments::swiss);
    add(all, POST, either_system!("/join"), NoGame, tournaments::join);
    add(all, POST, either_system!("/withdraw"), NoGame, tournaments::withdraw);
    add(all, POST, either_system!("/terminate"), NoGame, tournaments::terminate);
    add(all, GET, either_system!("/results"), PublicResults, tournaments::results);
    add(all, GET, ["/api/tournament/{tournament}/games"], PublicGames, export::of_tournament::<true>);
    add(all, GET, ["/api/swiss/{tournament}/games"], PublicGames, export::of_tournament::<false>);
    routes.router = routes.router.layer(map_response(reshape_error));
    open_to_other_sites(routes)
}

/// There are no cookies, so another site's page can do only what the token that it was given can.
fn open_to_other_sites(mut routes: Routes<App>) -> Routes<App> {
    // The layer answers a preflight, but only one that is routed to it.
    for path in BTreeSet::from_iter(routes.declared.iter().map(|route| &route.path)) {
        routes.router = routes.router.route(path, options(())).route(&format!("{path}/"), options(()));
    }
    let cors = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers([RETRY_AFTER])
        .max_age(PREFLIGHT_KEPT_FOR);
    routes.router = routes.router.layer(cors);
    routes
}

async fn reshape_error(response: Response) -> Response {
    let Some(error) = response.extensions().get::<ApiError>().cloned() else { return response };
    let (mut head, _) = response.into_parts();
    head.headers.remove(CONTENT_LENGTH);
    if error.reason.as_deref() == Some(ErrorReason::ChallengeClosed.into()) || error.code == Code::SeatTaken {
        head.status = StatusCode::NOT_FOUND;
    } else if matches!(head.status, StatusCode::CONFLICT | StatusCode::UNPROCESSABLE_ENTITY) {
        head.status = StatusCode::BAD_REQUEST;
    }
    let shown = flagfall_lichess::Error { error: error.message };
    // BotLi reads a stream whatever its status. It dies of an error on one line, but tries again if a line is no JSON.
    let is_passing = matches!(error.code, Code::Unavailable | Code::RateLimited);
    let body = if is_passing { serde_json::to_vec_pretty(&shown) } else { serde_json::to_vec(&shown) };
    Response::from_parts(head, body.expect("an error has only string keys").into())
}
