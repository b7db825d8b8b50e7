//! Serves the browser client from inside the binary. It knows files and headers, and nothing of chess.

use axum::Router;
use axum::body::Body;
use axum::http::header::{ACCEPT, ACCEPT_ENCODING, IF_NONE_MATCH};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use rust_embed::{Embed, EmbeddedFile};

#[derive(Embed)]
#[folder = "$FLAGFALL_WEB_DIST"]
struct Dist;

/// The first path segment of each screen in `client/shell/routes.tsx`.
const SCREENS: &[&str] = &[
    "",
    "account",
    "analysis",
    "computer",
    "confirm",
    "console",
    "editor",
    "embed",
    "events",
    "game",
    "groups",
    "leaderboards",
    "local",
    "player",
    "privacy",
    "puzzles",
    "recover",
    "setup",
    "sign-in",
    "terms",
    "tournament",
    "tournaments",
    "tv",
];

/// Pieces are `data:` images inside the style sheet, and the engine is WebAssembly.
const POLICY: &str = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; \
    img-src 'self' data:; font-src 'self'; worker-src 'self'; manifest-src 'self'; base-uri 'none'; \
    form-action 'self'; connect-src 'self'";

/// Serves the client for every path that no other route takes. `origins` gives the others that it may connect to.
pub fn router(origins: impl Fn() -> Vec<String> + Clone + Send + Sync + 'static) -> Router {
    let serve = move |uri: Uri, headers: HeaderMap| async move { respond(uri.path(), &headers, &origins()) };
    Router::new().fallback_service(get(serve))
}

fn respond(path: &str, request: &HeaderMap, origins: &[String]) -> Response {
    let path = path.trim_start_matches('/');
    let screen = path.split('/').next().unwrap_or_default();
    let (status, name) = if SCREENS.contains(&screen) {
        (StatusCode::OK, "index.html")
    } else if Dist::get(path).is_some() {
        (StatusCode::OK, path)
    } else if accepts(request, ACCEPT.as_str(), "text/html") {
        // A person followed a dead link: the client says so, and offers a way on.
        (StatusCode::NOT_FOUND, "index.html")
    } else {
        return (StatusCode::NOT_FOUND, "There is no such file.\n").into_response();
    };

    let file = Dist::get(name).expect("the build has an index.html");
    let etag = format!("W/\"{}\"", hex::encode(&file.metadata.sha256_hash()[..12]));
    // Every name under assets/ holds a hash or a version.
    let caching = if name.starts_with("assets/") { "public, max-age=31536000, immutable" } else { "no-cache" };
    let (ancestors, readers) = if screen == "embed" { ("*", "cross-origin") } else { ("'none'", "same-origin") };
    let origins = String::from_iter(origins.iter().map(|url| format!(" {url} {}", url.replacen("http", "ws", 1))));
    let mut response = Response::builder()
        .header("cache-control", caching)
        .header("etag", &etag)
        .header("vary", "accept-encoding")
        .header("content-security-policy", format!("{POLICY}{origins}; frame-ancestors {ancestors}"))
        .header("cross-origin-opener-policy", "same-origin")
        .header("cross-origin-embedder-policy", "require-corp")
        .header("cross-origin-resource-policy", readers)
        .header("referrer-policy", "same-origin")
        .header("x-content-type-options", "nosniff");

    let body = if status == StatusCode::OK && accepts(request, IF_NONE_MATCH.as_str(), &etag) {
        response = response.status(StatusCode::NOT_MODIFIED);
        Body::empty()
    } else {
        response = response.status(status).header("content-type", file.metadata.mimetype());
        match compressed(name, request) {
            Some((encoding, smaller)) => {
                response = response.header("content-encoding", encoding);
                smaller.data.into()
            }
            None => file.data.into(),
        }
    };
    response.body(body).expect("the headers are ASCII")
}

/// The smallest copy, made at build time, that the browser can read.
fn compressed(name: &str, request: &HeaderMap) -> Option<(&'static str, EmbeddedFile)> {
    [("br", "br"), ("gzip", "gz")]
        .into_iter()
        .filter(|(encoding, _)| accepts(request, ACCEPT_ENCODING.as_str(), encoding))
        .find_map(|(encoding, suffix)| Some((encoding, Dist::get(&format!("{name}.{suffix}"))?)))
}

/// Whether a comma-separated header lists `wanted` with a weight above zero.
fn accepts(request: &HeaderMap, header: &str, wanted: &str) -> bool {
    let list = request.get(header).and_then(|value| value.to_str().ok()).unwrap_or_default();
    list.split(',').any(|item| {
        let (value, weight) = item.split_once(';').unwrap_or((item, ""));
        value.trim() == wanted && weight.trim().trim_start_matches("q=").parse() != Ok(0.0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fetch(path: &str, headers: &[(&'static str, &str)]) -> Response {
        let headers = headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        respond(path, &headers.collect(), &[])
    }

    fn header<'a>(response: &'a Response, name: &str) -> &'a str {
        response.headers().get(name).map_or("", |value| value.to_str().unwrap())
    }

    #[test]
    fn a_screen_gets_the_page_and_a_missing_file_does_not() {
        assert_eq!(header(&fetch("/player/a.b", &[]), "content-type"), "text/html");
        assert_eq!(fetch("/game/Qx3vT9aLm2Zk", &[]).status(), StatusCode::OK);
        assert_eq!(fetch("/assets/gone.js", &[]).status(), StatusCode::NOT_FOUND);
        let dead_link = fetch("/nowhere", &[("accept", "text/html,*/*;q=0.8")]);
        assert_eq!((dead_link.status(), header(&dead_link, "content-type")), (StatusCode::NOT_FOUND, "text/html"));
    }

    #[test]
    fn only_the_embed_may_be_framed() {
        assert!(header(&fetch("/game/x", &[]), "content-security-policy").ends_with("frame-ancestors 'none'"));
        assert!(header(&fetch("/embed/x", &[]), "content-security-policy").ends_with("frame-ancestors *"));
    }

    #[test]
    fn assets_are_compressed_as_the_browser_allows_and_kept_for_good() {
        let script = Dist::iter().find(|name| name.starts_with("assets/index") && name.ends_with(".js")).unwrap();
        for (accepted, sent) in [("gzip, br", "br"), ("gzip, br;q=0", "gzip"), ("identity", "")] {
            let response = fetch(&script, &[("accept-encoding", accepted)]);
            assert_eq!(header(&response, "content-encoding"), sent);
            assert!(header(&response, "cache-control").ends_with("immutable"));
        }
    }

    #[test]
    fn the_page_is_revalidated() {
        let page = fetch("/", &[]);
        assert_eq!(header(&page, "cache-control"), "no-cache");
        assert_eq!(fetch("/", &[("if-none-match", header(&page, "etag"))]).status(), StatusCode::NOT_MODIFIED);
    }
}
