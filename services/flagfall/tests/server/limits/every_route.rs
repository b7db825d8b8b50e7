//! Sizes and rates hold on every route, including those that are added later.

use flagfall_http::Shows;
use futures::future::join_all;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpSocket, TcpStream},
    time::timeout,
};

use crate::harness::{Caller, PATIENCE, Scene, Site, declared, eventually};

/// Sends the requests at once on one connection, so that no round trip comes between them, and gives the last status.
async fn last_status(address: &str, requests: &[String]) -> u16 {
    last_status_on(&mut TcpStream::connect(address).await.unwrap(), requests).await
}

async fn last_status_on(stream: &mut TcpStream, requests: &[String]) -> u16 {
    stream.write_all(requests.concat().as_bytes()).await.unwrap();
    let mut lines = BufReader::new(stream).lines();
    let mut statuses = Vec::new();
    while statuses.len() < requests.len() {
        let line = timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap().expect("an answer to each");
        statuses.extend(line.split_once("HTTP/1.1 ").map(|(_, rest)| rest[..3].parse::<u16>().unwrap()));
    }
    statuses.pop().unwrap()
}

fn head(method: &str, path: &str, token: &str, body_bytes: usize) -> String {
    format!(
        "{method} {path} HTTP/1.1\r\nhost: test\r\nauthorization: Bearer {token}\r\ncontent-length: {body_bytes}\r\n\r\n"
    )
}

#[tokio::test]
async fn every_route_refuses_a_body_of_one_byte_too_many() {
    let site = Site::standalone(&[]).await;
    for route in declared().into_iter().filter(|route| !route.path.starts_with("/ws/")) {
        let limit = if route.shows == Shows::AdminOnly { 4 << 20 } else { 64 << 10 };
        let door = if route.path.starts_with("/admin") { &site.admin } else { &site.visitor };
        let request = head(route.method.as_str(), &route.path.replace(['{', '}'], ""), "", limit + 1);
        assert_eq!(last_status(&door.address, &[request]).await, 413, "{route:?}");
    }
}

/// Moves are slowed instead. Sockets and the test of tokens count as a visitor's requests, and the admin's listener has
/// no rate.
fn is_refused_for_its_rate(path: &str) -> bool {
    !(path.contains("/move/") || path.ends_with("/move") || path.starts_with("/ws/") || path.starts_with("/admin"))
        && path != "/api/token/test"
}

/// A well-formed path to something that does not exist.
fn naming_nothing(template: &str) -> String {
    let path = template.replace("{game}", "aaaaaaaaaaaa").replace("{tournament}", "aaaaaaaaaaaa");
    path.replace("{answer}", "yes").replace("{speed}", "blitz").replace(['{', '}'], "")
}

fn request(caller: &Caller, method: &str, path: &str, body: &Value) -> String {
    let body = if method == "GET" { String::new() } else { body.to_string() };
    head(method, path, &caller.token, body.len()) + &body
}

#[tokio::test]
async fn every_route_refuses_a_player_and_an_address_that_have_used_up_their_rates() {
    // Nothing listens at either address, but without them their routes would not exist.
    let mail = ["--smtp-url", "smtp://127.99.0.1:19025", "--mail-from", "chess@example.org"];
    let provider = ["--oidc-issuer", "http://127.99.0.1:19080", "--oidc-client-id", "chess"];
    let site = Site::standalone(&[&mail[..], &provider, &["--public-url", "https://chess.example"]].concat()).await;
    let address = &site.visitor.address;
    let mut body = Scene::new(&site).await.body();
    // A sign-up under a forbidden name counts, and costs no hash.
    site.admin.put("/admin/words", json!({"words": ["patzer"]})).await.ok();
    body["name"] = "patzer".into();
    let [mut player] = site.players().await;
    for route in declared().into_iter().filter(|route| is_refused_for_its_rate(&route.path)) {
        let path = naming_nothing(&route.path);
        let (method, cheap_path) = match &*path {
            "/api/auth/guest" | "/api/auth/register" => ("POST", "/api/auth/register"),
            "/api/auth/recover" => ("POST", "/api/auth/recover"),
            "/api/auth/logout" | "/api/auth/password" => ("GET", "/api/site"),
            _ if path.starts_with("/api/auth/") || path == "/api/setup" => ("POST", "/api/auth/confirm"),
            _ => ("GET", "/api/site"),
        };
        // An allowance may come back just before the request, and the request may then sign its player out.
        let is_refused = async || {
            let cheap = request(&player, method, cheap_path, &body);
            match last_status(address, &[cheap.clone(), cheap.clone()]).await {
                429 => {
                    let both = [cheap, request(&player, route.method.as_str(), &path, &body)];
                    return (last_status(address, &both).await == 429).then_some(());
                }
                401 => [player] = site.players().await,
                _ => {
                    let several = vec![cheap; 3];
                    join_all((0..40).map(|_| last_status(address, &several))).await;
                }
            }
            None
        };
        eventually(&format!("{route:?} to refuse"), is_refused).await;
    }
}

fn handshake(path: &str) -> String {
    format!(
        "GET {path} HTTP/1.1\r\nhost: test\r\nconnection: upgrade\r\nupgrade: websocket\r\n\
         sec-websocket-version: 13\r\nsec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )
}

/// Signing up and signing in have tighter rates, and spectators have one of their own.
fn counts_as_a_visit(path: &str) -> bool {
    !["/admin", "/api/auth/", "/api/setup", "/ws/watch/"].iter().any(|start| path.starts_with(start))
}

#[tokio::test]
async fn every_route_refuses_a_visitor_whose_address_has_used_up_its_rate() {
    let site = Site::standalone(&[]).await;
    let cheap = head("GET", "/api/me", "", 0);
    for route in declared().into_iter().filter(|route| counts_as_a_visit(&route.path)) {
        let path = naming_nothing(&route.path);
        let request =
            if path.starts_with("/ws/") { handshake(&path) } else { head(route.method.as_str(), &path, "", 0) };
        // The allowance comes back all the time, so each try first spends what has come since the last.
        let is_refused = async || {
            for count in [5, 50, 400] {
                let requests = [vec![cheap.clone(); count], vec![request.clone()]].concat();
                if last_status(&site.visitor.address, &requests).await == 429 {
                    return Some(());
                }
            }
            None
        };
        eventually(&format!("{route:?} to refuse"), is_refused).await;
    }
}

#[tokio::test]
async fn every_socket_is_refused_while_its_address_has_as_many_as_it_may() {
    let site = Site::standalone(&["--max-sockets-per-address", "1"]).await;
    let scene = Scene::new(&site).await;
    for (index, route) in declared().into_iter().filter(|route| route.path.starts_with("/ws/")).enumerate() {
        let request = [handshake(&scene.fill(&route.path).await)];
        let open = async || {
            let socket = TcpSocket::new_v4().unwrap();
            socket.bind(format!("127.98.0.{}:0", index + 1).parse().unwrap()).unwrap();
            let mut stream = socket.connect(site.visitor.address.parse().unwrap()).await.unwrap();
            (last_status_on(&mut stream, &request).await, stream)
        };
        let (first, second) = (open().await, open().await);
        assert_eq!([first.0, second.0], [101, 429], "{route:?}");
    }
}

#[tokio::test]
async fn every_spectators_socket_is_refused_once_its_address_has_used_up_its_rate() {
    // While the one socket is open, each handshake is refused at little cost, and only the words tell why.
    let site = Site::standalone(&["--max-sockets-per-address", "1"]).await;
    let _only_socket = site.watch("tv").await;
    for route in declared().into_iter().filter(|route| route.path.starts_with("/ws/watch/")) {
        let flood = handshake(&naming_nothing(&route.path)).repeat(400) + "GET /api/site HTTP/1.0\r\n\r\n";
        let is_refused = async || {
            let mut stream = TcpStream::connect(&site.visitor.address).await.unwrap();
            let mut replies = String::new();
            stream.write_all(flood.as_bytes()).await.unwrap();
            stream.read_to_string(&mut replies).await.unwrap();
            replies.contains("Too many new sockets from this address").then_some(())
        };
        eventually(&format!("{route:?} to refuse"), is_refused).await;
    }
}
