//! Bots, challenges, seeks and the event stream.

use reqwest::Method;
use serde_json::{Value, json};

use super::{EVENTS, assert_refused_by_name, follow, lines, pick};
use crate::harness::{FOOLS_MATE, Site, each, eventually, unique};

in_both_modes!(
    a_bot_is_marked_listed_while_online_and_kept_out_of_the_queue,
    challenges_are_told_with_their_colours_and_reasons,
    variants_and_days_have_lichesss_names,
    a_status_says_who_plays_what_even_if_their_name_has_a_comma,
    a_new_stream_ends_the_tokens_older_one,
    revoking_a_token_ends_its_streams_and_no_others,
);

async fn a_bot_is_marked_listed_while_online_and_kept_out_of_the_queue(site: Site) {
    let [bot] = site.players().await;
    bot.post("/api/bot/account/upgrade/", Value::Null).await.ok();
    assert_eq!(site.visitor.get(&format!("/api/players/{}", bot.name)).await.ok()["bot"], true);
    assert_eq!(bot.post("/api/chess/queue", json!({"time_control": "7+7"})).await.code(), "forbidden");
    let is_listed = async |expected: bool| {
        let statuses = site.visitor.get(&format!("/api/users/status?ids=nobody,{}", bot.name)).await.ok();
        let lists = [site.visitor.get("/api/bots").await, site.visitor.get("/api/bot/online").await];
        let is_in_lists = lists.map(|list| list.text.contains(&bot.name));
        (statuses[0]["online"] == expected && is_in_lists == [expected; 2]).then_some(())
    };
    let events = bot.stream(EVENTS).await;
    eventually("the bot to be online", async || is_listed(true).await).await;
    drop(events);
    eventually("the bot to be offline", async || is_listed(false).await).await;

    let veteran = site.game(json!({})).await.white;
    assert_eq!(veteran.post("/api/bot/account/upgrade", Value::Null).await.status, 403);
    let tested = site.visitor.request(Method::POST, "/api/token/test", &Value::Null).body(format!("bad,{}", bot.token));
    let tested: Value = tested.send().await.unwrap().json().await.unwrap();
    assert_eq!(
        json!([tested.get("bad").is_some_and(Value::is_null), tested[&bot.token]["userId"]]),
        json!([true, bot.name])
    );
}

async fn challenges_are_told_with_their_colours_and_reasons(site: Site) {
    let [ann, ben] = site.rated_players([1_400, 1_900]).await;
    let mut anns = ann.stream(EVENTS).await;
    let mut bens = ben.stream(EVENTS).await;
    let path = format!("/api/challenge/{}", ben.name);
    for (field, words) in
        [("days=20", "days"), ("variant=bughouse", "variants"), ("clock.limit=0", "clock"), ("fen=x", "fen")]
    {
        let refusal = ann.post(&format!("{path}?{field}"), Value::Null).await;
        let error: Value = serde_json::from_str(&refusal.text).unwrap();
        assert!(refusal.status == 400 && error["error"].as_str().unwrap().contains(words), "{refusal:?}");
    }

    let terms = json!({"rated": true, "clock.limit": 90, "clock.increment": 1, "color": "random", "fen": null});
    let made = ann.post(&path, terms.clone()).await.ok();
    let mut received = made.clone();
    assert_eq!(std::mem::replace(&mut received["direction"], "in".into()), "out");
    assert_eq!(bens.next_of("challenge").await["challenge"], received);
    assert_eq!(
        json!([made["speed"], made["timeControl"]["limit"], made["destUser"]["rating"]]),
        json!(["bullet", 90, 1_900])
    );
    assert_eq!(ben.get("/api/challenge").await.ok(), json!({"in": [received], "out": []}));
    let answer = |challenge: &Value, verb| format!("/api/challenge/{}/{verb}", challenge["id"].as_str().unwrap());
    ben.post(&answer(&made, "decline"), json!({"reason": "tooFast"})).await.ok();
    assert_eq!(anns.next_of("challengeDeclined").await["challenge"]["declineReasonKey"], "toofast");

    let made = ann.post(&path, terms.clone()).await.ok();
    ann.post(&answer(&made, "cancel"), Value::Null).await.ok();
    assert_eq!(bens.next_of("challengeCanceled").await["challenge"]["id"], made["id"]);

    let made = ann.post("/api/challenge/open", terms).await.ok();
    ben.post(&answer(&made, "accept"), Value::Null).await.ok();
    let started = anns.next_of("gameStart").await["game"].take();
    assert_eq!([&started["id"], &started["color"]], [&made["id"], &made["finalColor"]]);
    assert_eq!(each(&ben.get("/api/account/playing").await.ok()["nowPlaying"], "/opponent/username"), [&ann.name]);
}

async fn a_new_stream_ends_the_tokens_older_one(site: Site) {
    let game = site.game(json!({})).await;
    let mut older = game.white.stream(EVENTS).await;
    older.next_of("gameStart").await;
    let mut newer = game.white.stream(EVENTS).await;
    assert_eq!(older.rest().await, [Value::Null; 0]);
    assert_eq!(newer.next_of("gameStart").await["game"]["isMyTurn"], true);

    let older = follow(&game.white, &game).await;
    let latest = follow(&game.white, &game).await;
    older.rest().await;
    game.black.post(&game.path("/abort"), Value::Null).await.ok();
    assert_eq!(latest.rest().await.last().unwrap()["status"], "aborted");
    assert_eq!(newer.next().await.unwrap()["type"], "gameFinish");
}

async fn revoking_a_token_ends_its_streams_and_no_others(site: Site) {
    let owner = site.register("correct horse").await;
    let [other] = site.players().await;
    let token = owner.post("/api/me/tokens", json!({"label": "board"})).await.ok();
    let program = owner.signed_in(&token);
    let mut game = site.game_between(&other, &owner, json!({})).await;
    let revoked = [program.stream(EVENTS).await, follow(&program, &game).await];
    let mut kept = follow(&owner, &game).await;
    owner.delete(&format!("/api/me/tokens/{}", token["id"].as_str().unwrap())).await.ok();
    for stream in revoked {
        stream.rest().await;
    }
    game.play("e2e4").await;
    kept.next_where("the move", |line| line["moves"] == "e2e4").await;
}

#[tokio::test]
async fn a_match_ends_a_seek_and_closing_one_leaves_the_queue() {
    let site = Site::standalone(&[]).await;
    let [ann, ben] = site.players().await;
    let seek = "/api/board/seek?time=0.5&increment=2&rated=True&ratingRange=";
    drop(ann.stream_by(Method::POST, seek).await);
    let is_cancelled = async || ann.get("/api/chess/queue/status").await.ok()["status"] == "cancelled";
    eventually("the entry to be cancelled", async || is_cancelled().await.then_some(())).await;

    let mut events = ann.stream(EVENTS).await;
    let seeking = ann.stream_by(Method::POST, seek).await;
    ben.post("/api/chess/queue", json!({"time_control": "0.5+2", "mode": "rated"})).await.ok();
    seeking.rest().await;
    assert_eq!(events.next_of("gameStart").await["game"]["opponent"]["username"], ben.name);
}

async fn variants_and_days_have_lichesss_names(site: Site) {
    let [ann, ben] = site.players().await;
    let made = ann.post(&format!("/api/challenge/{}?variant=threeCheck&days=2", ben.name), Value::Null).await.ok();
    assert_eq!(made["timeControl"], json!({"type": "correspondence", "daysPerTurn": 2}));
    assert_eq!(
        [&made["variant"]["key"], &made["perf"]["key"], &made["initialFen"]],
        ["threeCheck", "threeCheck", "startpos"]
    );

    let seek = async |player: &crate::harness::Caller| {
        player.post("/api/board/seek?days=11&variant=chess960", Value::Null).await.ok()
    };
    let id = seek(&ann).await["id"].take();
    assert_eq!(seek(&ben).await["id"], id);
    let full = ben.stream(&format!("/api/board/game/stream/{}", id.as_str().unwrap())).await.next().await.unwrap();
    assert_eq!(json!([full["variant"]["key"], full["daysPerTurn"], full["clock"]]), json!(["chess960", 11, null]));
    assert!(full["initialFen"].as_str().unwrap().contains("/pppppppp/"), "{full}");
}

async fn a_status_says_who_plays_what_even_if_their_name_has_a_comma(site: Site) {
    let (last, first) = (unique("l"), unique("f"));
    let names = [format!("{last}, {first}"), first.clone(), unique("o")];
    let made = site
        .admin
        .post("/admin/players", json!({"players": names.clone().map(|name| json!({"name": name}))}))
        .await
        .ok();
    let [whole, _, other] = [0, 1, 2].map(|index| site.visitor.signed_in(&made["players"][index]));
    let game = site.game_between(&whole, &other, json!({})).await;
    let statuses =
        async |query| site.visitor.get(&format!("/api/users/status?ids={},{first}&{query}", names[0])).await.ok();
    let plain = statuses("withGameIds=true").await;
    assert_eq!(each(&plain, "/name"), names[..2]);
    assert_eq!(pick(&plain, "0/playing 0/playingId 1/playing"), json!([true, game.id, null]));
    let playing = json!({"id": game.id, "clock": "5+3", "variant": "standard"});
    assert_eq!(statuses("withGameMetas=true").await[0]["playing"], playing);
}

#[tokio::test]
async fn a_seek_gets_the_colour_and_the_ratings_that_it_asks_for() {
    let site = Site::standalone(&[]).await;
    let [ann, near, rival, far] = site.rated_players([1_500, 1_500, 1_520, 1_560]).await;
    let seek = |wish| format!("/api/board/seek?time=9&increment=0&{wish}");
    assert_refused_by_name(ann.post(&seek("ratingRange=high"), Value::Null).await, "ratingRange");
    let mut events = ann.stream(EVENTS).await;
    let _seeks = [
        ann.stream_by(Method::POST, &seek("ratingRange=1510-1600&color=black")).await,
        rival.stream_by(Method::POST, &seek("ratingRange=1500-1500&color=black")).await,
        near.stream_by(Method::POST, &seek("ratingRange=1000-1510")).await,
        far.stream_by(Method::POST, &seek("ratingRange=")).await,
    ];
    let game = events.next_of("gameStart").await["game"].take();
    assert_eq!(pick(&game, "color opponent/username source"), json!(["black", far.name, "lobby"]));
}

#[tokio::test]
async fn the_running_games_come_most_urgent_first_and_as_many_as_asked() {
    let site = Site::standalone(&[]).await;
    let [ann, ben] = site.players().await;
    let slow = site.game_between(&ann, &ben, json!({"time_control": "60+0"})).await;
    site.game_between(&ben, &ann, json!({})).await;
    let quick = site.game_between(&ann, &ben, json!({})).await;
    let playing = ann.get("/api/account/playing?nb=2").await.ok();
    assert_eq!(each(&playing["nowPlaying"], "/gameId"), [&quick.id, &slow.id]);
    assert_eq!(pick(&playing, "nbMyTurn nowPlaying/0/perf nowPlaying/0/source"), json!([2, "blitz", "api"]));
}

#[tokio::test]
async fn a_user_has_a_link_and_each_ratings_deviation_and_progress() {
    let site = Site::standalone(&[]).await;
    let [ann, ben] = site.players().await;
    let mut last = Value::Null;
    for _ in 0..2 {
        let mut game = site.game_between(&ann, &ben, json!({"mode": "rated"})).await;
        game.play(FOOLS_MATE).await;
        last = game.settled().await;
    }
    let user = lines(&site.visitor, &format!("/api/user/{}", ben.name)).await[0].take();
    assert_eq!(user["url"], format!("http://{}/player/{}", ben.address, ben.name));
    assert_eq!(pick(&user["perfs"], "blitz/prog rapid/prog rapid/rd"), json!([last["black"]["rating_change"], 0, 350]));
    assert!(user["perfs"]["blitz"]["rd"].as_u64() < Some(300), "{user}");
}
