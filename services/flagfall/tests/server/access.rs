//! Who may do what: every route and socket message, sent by five kinds of caller. `access.txt` has the answers.
//! The routes for staff have a table of their own, in `console`.

use flagfall_http::Shows;
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use crate::harness::{Caller, Scene, Site, Socket, declared, eventually, unique};

const EXPECTED: &str = include_str!("access.txt");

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
    let scene = Scene::new(site).await;
    let [stranger] = site.players().await;
    let path = scene.fill(what).await;
    let mut line = vec![verb.to_owned(), what.to_owned()];
    // Those who should be refused come first.
    for caller in [&site.visitor, banned, &stranger, &scene.game.white.on_device("second"), &scene.game.black] {
        let mut body = scene.body();
        if path.starts_with("/api/challenge") {
            // These routes would refuse them.
            body.as_object_mut().unwrap().retain(|name, _| name != "name" && name != "color");
        }
        line.push(if verb == "SEND" {
            body["type"] = what.into();
            tell(caller, body).await
        } else {
            caller.knock(verb, &path, &body).await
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
