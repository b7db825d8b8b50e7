//! Who may do what: every route and socket message, sent by five kinds of caller. `access.txt` has the answers.
//! The routes for staff have a table of their own, in `console`.

use flagfall_http::Shows;
use futures::{StreamExt, stream};
use serde_json::{Value, json};
use tokio_tungstenite::{connect_async, tungstenite::Error};

use crate::{
    delay::declared,
    harness::{Caller, Game, Site, Socket, Tournament, eventually, unique},
};

const EXPECTED: &str = include_str!("access.txt");

/// A game with White to move, and who knocks at it. Those who should be refused come first.
struct Scene {
    game: Game,
    /// A visitor, a banned player, a stranger, White's second device, and White's opponent.
    callers: [Caller; 5],
}

impl Scene {
    async fn new(site: &Site, banned: &Caller) -> Self {
        let [white, black, stranger] = site.players().await;
        let mut game = site.game_between(&white, &black, json!({"tag": "Cup", "time_control": "60+0"})).await;
        game.play("e2e4 e7e5").await;
        let callers = [site.visitor.clone(), banned.clone(), stranger, white.on_device("second"), black];
        Self { game, callers }
    }

    /// Whatever the path names is White's. A challenge is to Black.
    async fn fill(&self, path: &str) -> String {
        let white = &self.game.white;
        let black = &self.game.black;
        let made = async |path, body, id| white.post(path, body).await.ok()[id].as_str().unwrap().to_owned();
        let mut parts = Vec::new();
        for part in path.split('/') {
            parts.push(match part {
                "{game}" if path.contains("challenge") => {
                    let challenge = json!({"time_control": "5+0", "opponent": black.name});
                    made("/api/chess/challenges", challenge, "challenge_id").await
                }
                "{entry}" => made("/api/chess/queue", json!({"time_control": "180+1"}), "entry_id").await,
                "{token}" => made("/api/me/tokens", json!({"label": "board"}), "id").await,
                "{game}" => self.game.id.clone(),
                "{tournament}" => {
                    // White is its arbiter, and its first round has started.
                    let fields = json!({"rounds": 3, "simultaneous": true});
                    let tournament = Tournament::make(white, &[white.clone(), black.clone()], fields).await;
                    tournament.start().await;
                    tournament.id
                }
                "{round}" | "{board}" | "{entrant}" => "1".into(),
                "{session}" => white.get("/api/me/sessions").await.ok()["sessions"][0]["id"].as_str().unwrap().into(),
                "{puzzle}" => white.get("/api/puzzles/daily").await.ok()["id"].as_str().unwrap().into(),
                "{page}" => "terms".into(),
                "{team}" | "{group}" => "club".into(),
                "{name}" => white.name.clone(),
                "{tag}" => "Cup".into(),
                "{speed}" => "blitz".into(),
                "{uci}" => "g1f3".into(),
                "{answer}" => "yes".into(),
                other => other.into(),
            });
        }
        parts.join("/")
    }

    /// It has the fields of every request, so that none is refused for its form.
    fn body(&self) -> Value {
        json!({
            "game_id": self.game.id, "move_number": 3, "uci": "g1f3", "idempotency_key": unique("k"), "action": "offer",
            "text": "hello", "message_id": "first", "reason": "other", "time_control": "179+1", "time": 179, "increment": 2,
            "name": unique("n"), "password": "a password", "new_password": "a password", "label": "board",
            "challenges_from": "anyone", "token": "", "lines": [], "code": "000000", "address": null, "notify": true,
            "account": "", "state": "", "binding": "", "ticket": "", "kind": "club", "ply": 3, "moves": [],
            "system": "swiss", "rounds": 3, "result": "1-0", "color": "white", "add_s": 1, "paused": false,
            "clockTime": 3, "clockIncrement": 0, "minutes": 20, "clock.limit": 60, "clock.increment": 0, "nbRounds": 3,
        })
    }
}

fn refusal(status: u16, body: &[u8]) -> String {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    body["error"]["code"].as_str().map_or(status.to_string(), String::from)
}

async fn upgrade(url: &str) -> String {
    match connect_async(url).await {
        Ok(_) => "ok".into(),
        Err(Error::Http(reply)) => refusal(reply.status().as_u16(), reply.body().as_deref().unwrap_or_default()),
        Err(error) => panic!("{url}: {error}"),
    }
}

async fn call(caller: &Caller, method: &str, path: &str, body: Value) -> String {
    if path.starts_with("/ws/") {
        return upgrade(&caller.socket_url().replace("/ws/chess", path)).await;
    }
    let body = if method == "GET" { Value::Null } else { body };
    let reply = caller.request(method.parse().unwrap(), path, &body).send().await.unwrap();
    match reply.status().as_u16() {
        ..300 => "ok".into(),
        status => refusal(status, &reply.bytes().await.unwrap()),
    }
}

async fn tell(caller: &Caller, message: Value) -> String {
    let mut socket = Socket::open(&format!("ws://{}/ws/chess", caller.address)).await;
    if !caller.token.is_empty() {
        socket.send(json!({"type": "auth", "token": caller.token, "device_id": caller.device})).await;
    }
    // Not every message is acknowledged, but a game answers in order, and chat always is.
    let last = json!({"type": "game.chat", "game_id": message["game_id"], "text": "done", "message_id": unique("m")});
    socket.send(message).await;
    socket.send(last.clone()).await;
    let is_last = |heard: &Value| heard["message_id"] == last["message_id"];
    let heard = socket.next_where("an answer", |heard| heard["type"] == "error" || is_last(heard)).await;
    heard["code"].as_str().filter(|_| !is_last(&heard)).unwrap_or("ok").into()
}

async fn answers(site: &Site, banned: &Caller, verb: &str, what: &str) -> String {
    let scene = Scene::new(site, banned).await;
    let path = scene.fill(what).await;
    let mut line = vec![verb.to_owned(), what.to_owned()];
    for caller in &scene.callers {
        let mut body = scene.body();
        if path.starts_with("/api/challenge") {
            // These routes would refuse them.
            body.as_object_mut().unwrap().retain(|name, _| name != "name" && name != "color");
        }
        line.push(if verb == "SEND" {
            body["type"] = what.into();
            tell(caller, body).await
        } else {
            call(caller, verb, &path, body).await
        });
    }
    line.join(" ")
}

fn message_types() -> Vec<String> {
    let document = serde_json::to_value(flagfall_gateway::openapi_document()).unwrap();
    let schema = document["components"]["schemas"]["ClientMessage"].to_string();
    schema.split(r#""enum":[""#).skip(1).map(|rest| rest.split('"').next().unwrap().into()).collect()
}

#[tokio::test]
async fn every_route_and_message_gives_each_caller_the_expected_answer() {
    let site = Site::standalone(&[]).await;
    let [banned] = site.players().await;
    site.admin.post(&format!("/admin/members/{}/ban", banned.name), Value::Null).await.ok();
    site.admin.post("/admin/groups/club", json!({})).await.ok();
    site.admin.put("/admin/settings", json!({"terms": "Be kind."})).await.ok();
    let is_ranked =
        async || Some(site.visitor.get("/api/leaderboards/blitz").await).filter(|reply| reply.status == 200);
    eventually("the leaderboards", is_ranked).await;

    let routes = declared().into_iter().filter(|route| route.shows != Shows::AdminOnly);
    let routes = routes.map(|route| (route.method.to_string(), route.path));
    let all = routes.chain(message_types().into_iter().map(|kind| ("SEND".to_owned(), kind)));
    let walk = stream::iter(all).map(async |(verb, what)| answers(&site, &banned, &verb, &what).await);
    let found: Vec<String> = walk.buffered(4).collect().await;

    let rows = EXPECTED.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let expected = Vec::from_iter(rows.map(|row| Vec::from_iter(row.split_whitespace()).join(" ")));
    let unexpected = Vec::from_iter(found.iter().filter(|line| !expected.contains(line)).map(String::as_str));
    assert!(unexpected.is_empty(), "access.txt does not expect these answers:\n{}", unexpected.join("\n"));
    assert_eq!(found.len(), expected.len(), "access.txt has a row for something that is gone");
}
