//! The life of a challenge, and what its fields ask for.

use reqwest::Method;
use serde_json::{Value, json};

use super::{EVENTS, act, assert_refused_by_name, follow, pick};
use crate::harness::{Caller, FOOLS_MATE, Game, Response, Site, eventually};

in_both_modes!(
    a_challenge_that_is_kept_alive_ends_with_its_answer_or_its_stream,
    an_accepted_challenge_can_be_called_off_and_not_accepted_once_its_game_is_over,
    an_open_challenge_keeps_to_its_users_its_colours_and_its_time,
    a_clock_may_be_all_increment,
);

async fn answer(player: &Caller, challenge: &Value, verb: &str) -> Response {
    player.post(&format!("/api/challenge/{}/{verb}", challenge["id"].as_str().unwrap()), Value::Null).await
}

async fn show(player: &Caller, challenge: &Value) -> Value {
    player.get(&format!("/api/challenge/{}/show", challenge["id"].as_str().unwrap())).await.ok()
}

async fn a_challenge_that_is_kept_alive_ends_with_its_answer_or_its_stream(site: Site) {
    let [ann, ben] = site.players().await;
    let path = format!("/api/challenge/{}?clock.limit=60&clock.increment=0&keepAliveStream=true", ben.name);
    for (player, verb, done) in
        [(&ben, "accept", "accepted"), (&ben, "decline", "declined"), (&ann, "cancel", "canceled")]
    {
        let mut stream = ann.stream_by(Method::POST, &path).await;
        let made = stream.next().await.unwrap();
        answer(player, &made, verb).await.ok();
        assert_eq!(stream.rest().await, [json!({"done": done})]);
        assert_eq!(pick(&show(&ben, &made).await, "status direction"), json!([done, "in"]));
    }
    let made = ann.stream_by(Method::POST, &path).await.next().await.unwrap();
    eventually("it to be cancelled", async || (show(&ann, &made).await["status"] == "canceled").then_some(())).await;
    answer(&ann, &made, "cancel").await.ok();
    assert_eq!(answer(&ben, &made, "accept").await.status, 404);
}

async fn an_accepted_challenge_can_be_called_off_and_not_accepted_once_its_game_is_over(site: Site) {
    let [ann, ben] = site.players().await;
    let accepted = async || {
        let made =
            ann.post(&format!("/api/challenge/{}?color=white&clock.limit=300", ben.name), Value::Null).await.ok();
        for _again in 0..2 {
            answer(&ben, &made, "accept").await.ok();
        }
        (Game::new(made["id"].as_str().unwrap(), &ann, &ben), made)
    };
    let status = async |game: &Game| ann.get(&game.path("")).await.ok()["status"].take();

    let (mut game, made) = accepted().await;
    game.play(FOOLS_MATE).await;
    assert_eq!(answer(&ben, &made, "accept").await.status, 404);

    let (game, made) = accepted().await;
    answer(&ann, &made, "cancel").await.ok();
    assert_eq!(status(&game).await, "aborted");

    let (mut game, made) = accepted().await;
    game.play("e2e4 e7e5").await;
    assert_eq!(answer(&ann, &made, "cancel").await.status, 400);
    assert_refused_by_name(answer(&ann, &made, &format!("cancel?opponentToken={}", ann.token)).await, "opponentToken");
    assert_eq!(status(&game).await, "active");
    answer(&ann, &made, &format!("cancel?opponentToken={}", ben.token)).await.ok();
    assert_eq!(status(&game).await, "aborted");
}

async fn an_open_challenge_keeps_to_its_users_its_colours_and_its_time(site: Site) {
    let [ann, ben, stranger] = site.players().await;
    let open = async |fields: Value| ann.post("/api/challenge/open", fields).await;
    let now = site.visitor.get("/api/site").await.ok()["server_now_ms"].as_i64().unwrap();
    let in_days = |days: i64| now + days * 86_400_000;
    assert_refused_by_name(open(json!({"expiresAt": in_days(15)})).await, "expiresAt");
    assert_refused_by_name(open(json!({"users": format!("{},{}", ben.name, stranger.name)})).await, "users");
    assert_eq!(open(Value::Null).await.ok().get("destUser"), Some(&Value::Null));

    let made = open(json!({"users": format!("{},{}", ben.name, ann.name), "expiresAt": in_days(7)})).await.ok();
    assert_eq!(made["open"], json!({"userIds": [ben.name, ann.name]}));
    let stored = ann.get(&format!("/api/chess/challenges/{}", made["id"].as_str().unwrap())).await.ok();
    assert_eq!(stored["expires_at_ms"], in_days(7));
    assert_eq!(answer(&stranger, &made, "accept").await.status, 403);
    assert_refused_by_name(answer(&ben, &made, "accept?color=black").await, "color");
    answer(&ben, &made, "accept?color=white").await.ok();
    assert_eq!(ben.stream(EVENTS).await.next_of("gameStart").await["game"]["color"], "white");
}

async fn a_clock_may_be_all_increment(site: Site) {
    let [ann, ben] = site.players().await;
    let terms = json!({"clock.limit": 0, "clock.increment": 30, "color": "white"});
    let made = ann.post(&format!("/api/challenge/{}", ben.name), terms).await.ok();
    assert_eq!(made["timeControl"], json!({"type": "clock", "limit": 0, "increment": 30, "show": "0+30"}));
    answer(&ben, &made, "accept").await.ok();
    let game = Game::new(made["id"].as_str().unwrap(), &ann, &ben);
    let mut stream = follow(&ann, &game).await;
    act(&ann, &game, "move/e2e4").await.ok();
    let state = stream.next_where("the move", |line| line["moves"] == "e2e4").await;
    assert_eq!(pick(&state, "wtime btime winc"), json!([3_000, 3_000, 30_000]));
}
