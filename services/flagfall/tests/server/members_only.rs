//! A members-only site shows a visitor nothing, on any route or socket.

use flagfall_http::Shows;
use reqwest::Method;
use serde_json::{Value, json};
use tokio_tungstenite::{connect_async, tungstenite::Error};

use crate::harness::{Services, Site, Socket, Tournament, declared, eventually};

/// These show no name, game or list.
const OPEN: [&str; 6] =
    ["/api/site", "/api/site/{page}", "/api/docs", "/api/openapi.json", "/api/token/test", "/api/setup"];

async fn handshake(url: String) -> u16 {
    match connect_async(url).await {
        Ok(_) => 101,
        Err(Error::Http(reply)) => reply.status().as_u16(),
        Err(error) => panic!("{error}"),
    }
}

#[tokio::test]
async fn every_route_and_socket_refuses_a_visitor() {
    let site = Site::standalone(&["--visibility", "members"]).await;
    let mut game = site.game(json!({"tag": "Cup"})).await;
    game.play("e2e4").await;
    let tournament = Tournament::of::<2>(&site, json!({})).await;
    let fill = |path: &str| {
        let named = path.replace("{game}", &game.id).replace("{name}", &game.white.name).replace("{tag}", "Cup");
        named.replace("{tournament}", &tournament.id).replace("{speed}", "blitz").replace(['{', '}'], "")
    };
    for route in declared().into_iter().filter(|route| route.shows != Shows::AdminOnly) {
        let path = fill(&route.path);
        let url = format!("ws://{}{path}", site.visitor.address);
        if path.starts_with("/ws/watch/") {
            assert_eq!(
                [handshake(url.clone()).await, handshake(format!("{url}?token=ff_0")).await],
                [401; 2],
                "{path}"
            );
        }
        if path.starts_with("/ws/") {
            let mut socket = Socket::open(&format!("{url}?auth=true")).await;
            socket.send(json!({"type": "lobby.subscribe"})).await;
            assert_eq!(socket.next_where("anything", |_| true).await["code"], "unauthorized", "{path}");
            continue;
        }
        let reply = site.visitor.call(route.method.clone(), &path, Value::Null).await;
        assert!(!reply.text.contains(&game.white.name), "{path}");
        if !OPEN.contains(&&*route.path) && !path.starts_with("/api/auth/") {
            assert_eq!(reply.status, 401, "{} {path}", route.method);
        }
    }
    assert_eq!(site.visitor.post("/api/auth/guest", Value::Null).await.reason(), "members_only");
    assert_eq!(site.visitor.get(&game.path("?public=true")).await.status, 401);
    // A link's preview is made from the page, which is the same for every game.
    let page = async |path: &str| site.visitor.call(Method::GET, path, Value::Null).await.text;
    assert_eq!(
        [page(&format!("/game/{}", game.id)).await, page(&format!("/embed/{}", game.id)).await],
        [page("/").await, page("/").await]
    );

    let [member] = site.players().await;
    site.watch(&format!("{}?token={}", game.id, member.token)).await.next_of("game.state").await;
    let mut socket = site.watch(&format!("{}?auth=true", game.id)).await;
    socket.send(json!({"type": "auth", "token": member.token})).await;
    socket.next_of("game.state").await;
}

#[tokio::test]
async fn a_gateways_flag_closes_a_fanout_that_lacks_it_and_sends_its_visitors_away() {
    let services = Services::fresh().await;
    let fanout = services.role("fanout", &[]).await;
    let url = format!("ws://{}/ws/watch/tv", fanout.address);
    let mut visitor = Socket::open(&url).await;
    let _roles = services.site(&["--visibility", "members"]).await;
    assert_eq!(visitor.close_code().await, 1012);
    eventually("a refusal", async || (handshake(url.clone()).await == 401).then_some(())).await;
}
