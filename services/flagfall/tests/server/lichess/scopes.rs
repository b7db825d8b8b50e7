//! A token with scopes can do nothing else, by any way in.

use reqwest::Method;
use serde_json::{Value, json};

use super::{EVENTS, act, assert_refused_by_name};
use crate::harness::{Caller, Site, Socket, TwoCells, eventually};

in_both_modes!(each_scope_opens_its_own_routes, a_token_that_may_not_play_sees_its_game_as_the_public_does);

async fn limited(owner: &Caller, scopes: &[&str]) -> Caller {
    owner.signed_in(&owner.post("/api/me/tokens", json!({"label": "limited", "scopes": scopes})).await.ok())
}

#[tokio::test]
async fn a_token_with_no_scope_can_only_say_whose_it_is() {
    let site = Site::standalone(&[]).await;
    let [owner] = site.players().await;
    let token = limited(&owner, &[]).await;
    let document = site.visitor.get("/api/openapi.json").await.ok();
    let mut open = Vec::new();
    for (path, operations) in document["paths"].as_object().unwrap() {
        for (method, operation) in operations.as_object().unwrap() {
            if operation["security"][0].get("token").is_some() && path != "/api/auth/logout" {
                let reply = token
                    .call(method.to_uppercase().parse().unwrap(), &path.replace(['{', '}'], ""), Value::Null)
                    .await;
                open.extend((reply.status != 403 || !reply.text.contains("scope")).then_some(&**path));
            }
        }
    }
    assert_eq!(open, ["/api/account", "/api/account/playing", "/api/me", "/api/me/games"]);

    assert!(tokio_tungstenite::connect_async(token.socket_url()).await.is_err_and(|it| it.to_string().contains("403")));
    let mut socket = Socket::open(&format!("ws://{}/ws/chess", token.address)).await;
    socket.send(json!({"type": "auth", "token": token.token})).await;
    assert_eq!(socket.next_of("error").await["code"], "forbidden");
    assert_eq!(socket.close_code().await, 1008);
    token.post("/api/auth/logout", Value::Null).await.ok();
}

async fn each_scope_opens_its_own_routes(site: Site) {
    let mut game = site.game(json!({})).await;
    let owner = game.white.clone();
    assert_refused_by_name(owner.post("/api/me/tokens", json!({"label": "a", "scopes": ["all"]})).await, "scopes");
    let bot = limited(&owner, &["bot:play", "bot:play"]).await;
    let clerk = limited(&owner, &["tournament:write", "follow:read", "challenge:read"]).await;
    let listed = owner.get("/api/me/tokens").await.ok();
    assert_eq!(listed["tokens"][0]["scopes"], json!(["bot:play"]));
    let tested = site.visitor.request(Method::POST, "/api/token/test", &Value::Null);
    let tested: Value =
        tested.body(format!("{},{}", clerk.token, owner.token)).send().await.unwrap().json().await.unwrap();
    assert_eq!(tested[&clerk.token]["scopes"], "challenge:read,tournament:write,follow:read");
    assert!(tested[&owner.token]["scopes"].as_str().unwrap().contains("bot:play,challenge:read,challenge:write,tour"));

    for (method, path, of_bot, of_clerk) in [
        (Method::POST, "/api/challenge/open/", 200, 403),
        (Method::GET, "/api/challenge", 403, 200),
        (Method::GET, "/api/chess/challenges", 403, 200),
        (Method::GET, "/api/me/friends", 403, 200),
        (Method::PUT, &*format!("/api/me/friends/{}", game.black.name), 403, 403),
        (Method::POST, "/api/tournament?clockTime=3&clockIncrement=0&minutes=20", 403, 200),
        (Method::POST, &*format!("/api/bot/game/{}/chat?text=hi", game.id), 200, 403),
        (Method::GET, &*format!("/api/user/{}", owner.name), 200, 200),
    ] {
        let status = async |caller: &Caller| caller.call(method.clone(), path, Value::Null).await.status;
        assert_eq!([status(&bot).await, status(&clerk).await], [of_bot, of_clerk], "{path}");
    }
    assert_eq!(act(&bot, &game, "move/e2e4").await.status, 403);
    assert_eq!(clerk.stream(EVENTS).await.next_of("gameStart").await["game"]["id"], game.id);
    let mut socket = game.subscribe(&bot).await;
    socket.send(game.next_move("e2e4")).await;
    assert_eq!(socket.next_of("game.move").await["uci"], "e2e4");
}

async fn a_token_that_may_not_play_sees_its_game_as_the_public_does(site: Site) {
    let mut game = site.game(json!({"broadcast_delay_s": 3_600})).await;
    game.play("e2e4").await;
    for (scope, plies) in [("board:play", 1), ("challenge:write", 0)] {
        assert_eq!(limited(&game.white, &[scope]).await.get(&game.path("")).await.ok()["move_count"], plies);
    }
}

#[tokio::test]
async fn scopes_hold_in_a_cell_that_has_lost_the_directory() {
    let cells = TwoCells::start().await;
    let game = cells.game_in("oceania").await;
    let [clerk, board] =
        [limited(&game.white, &["tournament:write"]).await, limited(&game.white, &["board:play"]).await];
    let copied =
        async || sqlx::query("SELECT FROM tokens").fetch_all(&mut cells.second.sql().await).await.unwrap().len();
    eventually("the cell to have both", async || (copied().await == 4).then_some(())).await;
    cells.first.set_reachable(false).await;
    assert_eq!(act(&clerk, &game, "move/e2e4").await.status, 403);
    act(&board, &game, "move/e2e4").await.ok();
}
