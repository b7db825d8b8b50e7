//! For tests that walk every route: the list of them, things for their paths to name, and a call that suits them all.

use flagfall_http::Route;
use serde_json::{Value, json};
use tokio_tungstenite::{connect_async, tungstenite::Error};

use super::{Caller, Game, Site, Tournament, unique};

pub fn declared() -> Vec<Route> {
    [flagfall_gateway::declared_routes(), flagfall_fanout::declared_routes()].concat()
}

/// A game with White to move.
pub struct Scene {
    pub game: Game,
}

impl Scene {
    pub async fn new(site: &Site) -> Self {
        let [white, black] = site.players().await;
        let mut game = site.game_between(&white, &black, json!({"tag": "Cup", "time_control": "60+0"})).await;
        game.play("e2e4 e7e5").await;
        Self { game }
    }

    /// Whatever the path names is White's. A challenge is to Black.
    pub async fn fill(&self, path: &str) -> String {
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
    pub fn body(&self) -> Value {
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

impl Caller {
    /// Gives `ok` as soon as a reply, stream or socket begins, and otherwise the error's code, or its status.
    pub async fn knock(&self, method: &str, path: &str, body: &Value) -> String {
        if path.starts_with("/ws/") {
            return match connect_async(self.socket_url().replace("/ws/chess", path)).await {
                Ok(_) => "ok".into(),
                Err(Error::Http(reply)) => {
                    refusal(reply.status().as_u16(), reply.body().as_deref().unwrap_or_default())
                }
                Err(error) => panic!("{path}: {error}"),
            };
        }
        let body = if method == "GET" { &Value::Null } else { body };
        let reply = self.request(method.parse().unwrap(), path, body).send().await.unwrap();
        match reply.status().as_u16() {
            ..300 => "ok".into(),
            status => refusal(status, &reply.bytes().await.unwrap()),
        }
    }
}

fn refusal(status: u16, body: &[u8]) -> String {
    let body: Value = serde_json::from_slice(body).unwrap_or_default();
    body["error"]["code"].as_str().map_or(status.to_string(), String::from)
}
