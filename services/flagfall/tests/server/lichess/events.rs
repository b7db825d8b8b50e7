//! What the event stream says of games and their rematches.

use serde_json::{Value, json};

use super::{EVENTS, pick};
use crate::harness::{FOOLS_MATE, Site};

in_both_modes!(a_games_start_and_end_describe_it, a_rematch_is_a_challenge_for_as_long_as_it_is_offered);

async fn a_games_start_and_end_describe_it(site: Site) {
    let mut game = site.game(json!({"mode": "rated"})).await;
    game.play("f2f3").await;
    let mut whites = game.white.stream(EVENTS).await;
    let mut blacks = game.black.stream(EVENTS).await;
    assert_eq!(whites.next_of("gameStart").await["game"]["hasMoved"], true);
    assert_eq!(
        pick(&blacks.next_of("gameStart").await["game"], "hasMoved status perf compat"),
        json!([false, {"id": 20, "name": "started"}, "blitz", {"bot": true, "board": true}])
    );
    game.play("e7e5 g2g4 d8h4").await;
    let settled = game.settled().await;
    assert_eq!(
        pick(&blacks.next_of("gameFinish").await["game"], "status winner ratingDiff opponent/ratingDiff"),
        json!([{"id": 30, "name": "mate"}, "black", settled["black"]["rating_change"], settled["white"]["rating_change"]])
    );
}

async fn a_rematch_is_a_challenge_for_as_long_as_it_is_offered(site: Site) {
    let mut game = site.game(json!({})).await;
    let mut page = game.subscribe(&game.white).await;
    game.play(FOOLS_MATE).await;
    let bot = &game.black;
    let rematch = |action| json!({"type": "game.rematch", "game_id": game.id, "action": action});
    page.send(rematch("offer")).await;
    page.next_of("game.rematch").await;

    let mut events = bot.stream(EVENTS).await;
    let offer = events.next_of("challenge").await["challenge"].take();
    assert_eq!(
        pick(&offer, "rematchOf challenger/name finalColor direction"),
        json!([game.id, game.white.name, "black", "in"])
    );
    let path = |verb| format!("/api/challenge/{}/{verb}", offer["id"].as_str().unwrap());
    assert_eq!(bot.get(&path("show")).await.ok(), offer);
    page.send(rematch("decline")).await;
    page.next_of("game.rematch_off").await;
    assert_eq!(events.next_of("challengeCanceled").await["challenge"]["id"], offer["id"]);
    assert_eq!(bot.post(&path("accept"), Value::Null).await.status, 404);

    page.send(rematch("offer")).await;
    events.next_of("challenge").await;
    bot.post(&path("decline"), Value::Null).await.ok();
    page.next_of("game.rematch_off").await;

    page.send(rematch("offer")).await;
    events.next_of("challenge").await;
    for _again in 0..2 {
        bot.post(&path("accept"), Value::Null).await.ok();
    }
    assert_eq!(pick(&events.next_of("gameStart").await["game"], "id color"), json!([offer["id"], "white"]));
    assert_eq!(page.next_of("game.matched").await["game_id"], offer["id"]);
}
