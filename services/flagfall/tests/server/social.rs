//! Friends, blocking, and what two players do around a game.

use serde_json::{Value, json};

use crate::harness::{Caller, FOOLS_MATE, Response, Site, each, eventually};

in_both_modes! {
    friends_ask_accept_see_each_other_online_and_part,
    a_player_can_take_challenges_from_friends_only,
    a_block_ends_a_friendship_and_bars_challenges_both_ways,
    chat_is_delivered_once_and_kept,
    a_rematch_swaps_the_colours,
    a_rematch_offer_can_be_declined_and_lapses_with_its_socket,
    a_block_stops_chat_and_rematch_offers,
    the_score_counts_the_games_before_this_one,
    a_player_who_was_banned_after_asking_gets_no_rematch,
    a_stranger_cannot_make_a_player_read_their_friends_again,
    after_a_reload_the_old_sockets_end_leaves_the_new_one_its_seat_and_pushes,
}

async fn befriend(asker: &Caller, other: &Caller) -> Response {
    asker.put(&format!("/api/me/friends/{}", other.name), Value::Null).await
}

async fn challenge(from: &Caller, to: &Caller) -> String {
    from.post("/api/chess/challenges", json!({"time_control": "5+0", "opponent": to.name})).await.code()
}

async fn friends_of(player: &Caller) -> Value {
    player.get("/api/me/friends").await.ok()
}

async fn friends_ask_accept_see_each_other_online_and_part(site: Site) {
    let [asker, other] = site.players().await;
    let mut socket = other.socket().await;
    befriend(&asker, &other).await.ok();
    socket.next_of("friends").await;
    assert_eq!(each(&friends_of(&other).await["incoming"], "/name"), [&asker.name]);
    assert_eq!(friends_of(&asker).await["friends"], json!([]), "a request is no friendship");

    befriend(&other, &asker).await.ok();
    assert_eq!(each(&friends_of(&asker).await["friends"], "/name"), [&other.name]);
    let shows = async |online: bool| (friends_of(&asker).await["friends"][0]["online"] == online).then_some(());
    eventually("the friend to be online", async || shows(true).await).await;
    drop(socket);
    eventually("the friend to be offline", async || shows(false).await).await;

    other.delete(&format!("/api/me/friends/{}", asker.name)).await.ok();
    assert_eq!(friends_of(&asker).await, json!({"friends": [], "incoming": [], "outgoing": []}));
}

async fn a_player_can_take_challenges_from_friends_only(site: Site) {
    let [shy, friend, stranger] = site.players().await;
    shy.put("/api/me/settings", json!({"challenges_from": "friends"})).await.ok();
    befriend(&stranger, &shy).await.ok();
    befriend(&friend, &shy).await.ok();
    befriend(&shy, &friend).await.ok();
    let mut socket = shy.socket().await;
    assert_eq!([challenge(&stranger, &shy).await, challenge(&friend, &shy).await], ["forbidden", "ok"]);
    assert_eq!(socket.next_of("challenge").await["challenge"]["challenger"]["name"], friend.name);
}

async fn a_block_ends_a_friendship_and_bars_challenges_both_ways(site: Site) {
    let [blocker, pest] = site.players().await;
    befriend(&blocker, &pest).await.ok();
    befriend(&pest, &blocker).await.ok();
    let link = blocker.post("/api/chess/challenges", json!({"time_control": "5+0"})).await.ok();
    let block = format!("/api/me/blocks/{}", pest.name);
    blocker.put(&block, Value::Null).await.ok();

    assert_eq!(each(&blocker.get("/api/me/blocks").await.ok()["blocked"], "/name"), [&pest.name]);
    assert_eq!(friends_of(&pest).await["friends"], json!([]));
    assert_eq!(befriend(&pest, &blocker).await.code(), "forbidden");
    assert_eq!([challenge(&pest, &blocker).await, challenge(&blocker, &pest).await], ["forbidden"; 2]);
    let accept = format!("/api/chess/challenges/{}/accept", link["challenge_id"].as_str().unwrap());
    assert_eq!(pest.post(&accept, Value::Null).await.code(), "forbidden");

    blocker.delete(&block).await.ok();
    assert_eq!(challenge(&pest, &blocker).await, "ok");
}

async fn chat_is_delivered_once_and_kept(site: Site) {
    let game = site.game(json!({})).await;
    let mut white = game.subscribe(&game.white).await;
    let mut black = game.subscribe(&game.black).await;
    let lines = ["gg 🙂", "'); DROP TABLE chat; -- <b>\"\\"];
    for (id, text) in [("1", lines[0]), ("1", lines[0]), ("2", lines[1])] {
        white.send(json!({"type": "game.chat", "game_id": game.id, "message_id": id, "text": text})).await;
    }
    for line in lines {
        assert_eq!(black.next_of("game.chat").await["text"], line);
    }
    let mut later = game.subscribe(&game.black.on_device("b")).await;
    for line in lines {
        assert_eq!(later.next_of("game.chat").await["text"], line);
    }
}

async fn a_rematch_swaps_the_colours(site: Site) {
    let mut game = site.game(json!({})).await;
    let mut white = game.subscribe(&game.white).await;
    let mut black = game.subscribe(&game.black).await;
    game.play(FOOLS_MATE).await;
    let rematch = json!({"type": "game.rematch", "game_id": game.id});
    white.send(rematch.clone()).await;
    assert_eq!(black.next_of("game.rematch").await["offer"], "white");
    black.send(rematch).await;
    let matched = white.next_where("the rematch", |it| it["type"] == "game.matched" && it["game_id"] != game.id).await;
    assert_eq!((&matched["color"], &matched["game"]["white"]["name"]), (&json!("black"), &json!(game.black.name)));
}

async fn a_rematch_offer_can_be_declined_and_lapses_with_its_socket(site: Site) {
    let mut game = site.game(json!({})).await;
    let mut white = game.subscribe(&game.white).await;
    let mut black = game.subscribe(&game.black).await;
    game.play(FOOLS_MATE).await;
    let id = game.id.clone();
    let rematch = |action| json!({"type": "game.rematch", "game_id": id, "action": action});
    white.send(rematch("offer")).await;
    black.next_of("game.rematch").await;
    black.send(rematch("decline")).await;
    tokio::join!(white.next_of("game.rematch_off"), black.next_of("game.rematch_off"));

    white.send(rematch("offer")).await;
    black.next_of("game.rematch").await;
    white.close().await;
    black.next_of("game.rematch_off").await;
    black.send(rematch("offer")).await;
    assert_eq!(black.next_of("game.rematch").await["offer"], "black");
}

async fn a_block_stops_chat_and_rematch_offers(site: Site) {
    let mut game = site.game(json!({})).await;
    let mut pest = game.subscribe(&game.black).await;
    game.play(FOOLS_MATE).await;
    game.white.put(&format!("/api/me/blocks/{}", game.black.name), Value::Null).await.ok();
    for kind in ["game.chat", "game.rematch"] {
        pest.send(json!({"type": kind, "game_id": game.id, "message_id": "1", "text": "again?"})).await;
        assert_eq!(pest.next_of("error").await["code"], "forbidden", "{kind}");
    }
    let chat = format!("/api/board/game/{}/chat", game.id);
    game.black.post(&chat, json!({"text": "again?"})).await.ok();
    assert_eq!(game.white.get(&chat).await.ok(), json!([]));
}

async fn the_score_counts_the_games_before_this_one(site: Site) {
    let mut first = site.game(json!({})).await;
    first.play(FOOLS_MATE).await;
    let second = site.game_between(&first.black, &first.white, json!({})).await;
    assert_eq!(first.white.get(&first.path("/score")).await.ok(), json!({"white": 0.0, "black": 0.0}));
    let score = async || Some(second.white.get(&second.path("/score")).await.ok());
    eventually("the score", async || score().await.filter(|it| *it == json!({"white": 1.0, "black": 0.0}))).await;
}

async fn a_player_who_was_banned_after_asking_gets_no_rematch(site: Site) {
    let mut game = site.game(json!({})).await;
    let mut white = game.subscribe(&game.white).await;
    let mut black = game.subscribe(&game.black).await;
    game.play(FOOLS_MATE).await;
    let rematch = json!({"type": "game.rematch", "game_id": game.id});
    white.send(rematch.clone()).await;
    black.next_of("game.rematch").await;
    site.admin.post(&format!("/admin/members/{}/ban", game.white.name), Value::Null).await.ok();
    black.next_of("game.rematch_off").await;
    black.send(rematch).await;
    assert_eq!(black.next_of("game.rematch").await["offer"], "black");
    assert_eq!(game.black.get("/api/me/games").await.ok()["games"], json!([]));
}

async fn a_stranger_cannot_make_a_player_read_their_friends_again(site: Site) {
    let [player, stranger, other] = site.players().await;
    let mut socket = player.socket().await;
    stranger.delete(&format!("/api/me/friends/{}", player.name)).await.ok();
    stranger.put(&format!("/api/me/blocks/{}", player.name), Value::Null).await.ok();
    challenge(&other, &player).await;
    assert_eq!(socket.next_where("any message", |_| true).await["type"], "challenge");
}

async fn after_a_reload_the_old_sockets_end_leaves_the_new_one_its_seat_and_pushes(site: Site) {
    let mut game = site.game(json!({})).await;
    let mut old = game.subscribe(&game.white).await;
    let mut new = game.subscribe(&game.white).await;
    let mut black = game.subscribe(&game.black).await;
    old.close().await;
    let is_news = |it: &Value| it["type"] == "game.move" || it["writer"] == false || it["present"] == false;
    new.send(game.next_move("e2e4")).await;
    assert_eq!(black.next_where("the move", is_news).await["uci"], "e2e4");
    game.play("e7e5").await;
    new.next_where("the reply", |it| it["uci"] == "e7e5").await;
}
