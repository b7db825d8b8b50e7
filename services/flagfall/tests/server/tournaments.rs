//! Tournaments, from entry to the files. `libs/director` has the tests of their rules.

use reqwest::Method;
use serde_json::{Value, json};
use tokio::process::Command;

use crate::harness::{FOOLS_MATE, Ran, Site, Tournament, each, eventually, unique};

in_both_modes!(
    a_round_starts_once_and_its_arbiter_pauses_adds_time_and_decides,
    a_board_waits_until_its_player_has_finished_another_game,
    an_arbiter_keeps_no_stranger_and_no_list_tells_who_went_through,
    one_who_withdraws_before_any_pairing_stays_on_the_arbiters_list_alone,
    an_arbiter_needs_no_accents_and_an_export_by_id_has_the_tournaments_own_tables,
    an_event_over_the_board_goes_on_from_its_own_report_file,
    berserk_runs_an_arena_and_lists_a_swiss,
    a_strict_round_from_a_list_scores_byes_forfeits_and_corrections,
);

async fn a_round_starts_once_and_its_arbiter_pauses_adds_time_and_decides(site: Site) {
    let event = Tournament::of::<2>(&site, json!({"mode": "rated"})).await;
    let mut socket = event.players[0].socket().await;
    let start = async || event.arbiter.post(&event.path("/start"), json!({"round": 1})).await.ok();
    tokio::join!(start(), start(), start());
    assert_eq!(socket.next_of("game.matched").await["game"]["tournament_id"], event.id);
    let mut game = event.game(1, 1).await;
    assert_eq!(each(&game.white.get("/api/me/games").await.ok()["games"], "/game_id"), [&game.id]);
    game.play("e2e4 e7e5").await;

    let pause = async |paused| event.arbiter.post(&event.path("/pause"), json!({"paused": paused})).await.ok();
    pause(true).await;
    let early = json!({"move_number": 3, "uci": "g1f3", "idempotency_key": "early"});
    assert!(game.white.post(&game.path("/move"), early).await.text.contains("game_paused"));
    let more = json!({"color": "white", "add_s": 600, "idempotency_key": "once"});
    for _ in 0..2 {
        event.arbiter.post(&event.path("/rounds/1/boards/1/time"), more.clone()).await.ok();
    }
    let white_ms = game.white.get(&game.path("")).await.ok()["clock"]["white_ms"].as_u64().unwrap();
    assert!((600_000..=903_000).contains(&white_ms), "{white_ms}");
    pause(false).await;
    game.play("g1f3").await;

    event.arbiter.put(&event.path("/rounds/1/boards/1/result"), json!({"result": "-/+"})).await.ok();
    assert_eq!(socket.next_of("game.ended").await["reason"], "forfeit");
    assert_eq!(event.finished().await["standings"][0]["name"], game.black.name);
    let pgn = site.visitor.get(&event.path("/pgn")).await.text;
    assert!(pgn.contains("[Event \"Open\"]") && pgn.contains("[Round \"1.1\"]"), "{pgn}");
}

async fn a_board_waits_until_its_player_has_finished_another_game(site: Site) {
    let event = Tournament::of::<2>(&site, json!({})).await;
    let [other] = site.players().await;
    let mut elsewhere = site.game_between(&event.players[0], &other, json!({})).await;
    event.start().await;
    assert_eq!(event.arbiter.get(&event.path("/rounds/1")).await.ok()["boards"][0]["game_id"], Value::Null);
    elsewhere.play(FOOLS_MATE).await;
    event.game(1, 1).await.play(FOOLS_MATE).await;
    assert_eq!(event.finished().await["standings"][0]["points"], 1.0);

    site.admin.post(&format!("/admin/members/{}/close", event.players[0].name), Value::Null).await.ok();
    assert!(!event.arbiter.get(&event.path("/trf")).await.text.contains(&event.players[0].name));
}

async fn an_arbiter_keeps_no_stranger_and_no_list_tells_who_went_through(site: Site) {
    let plan = json!({"system": "knockout", "rounds": null, "broadcast_delay_s": 600});
    let event = Tournament::of::<5>(&site, plan).await;
    event.players[4].post(&event.path("/withdraw"), Value::Null).await.ok();
    assert_eq!(event.arbiter.put(&event.path("/entrants/5"), json!({"withdrawn": false})).await.code(), "forbidden");

    event.start().await;
    let mut first_round = Vec::new();
    for board in [1, 2] {
        first_round.push(event.game(1, board).await.id);
        event
            .arbiter
            .put(&event.path(&format!("/rounds/1/boards/{board}/result")), json!({"result": "1-0"}))
            .await
            .ok();
    }
    event.start().await;
    let last = event.game(2, 1).await;
    let tagged = site.visitor.get(&format!("/api/chess/games?tag={}", event.id)).await.ok();
    assert_eq!(each(&tagged["games"], "/game_id"), Vec::from_iter(&first_round));
    assert!(!site.visitor.get("/api/chess/games").await.text.contains(&last.id));
}

async fn one_who_withdraws_before_any_pairing_stays_on_the_arbiters_list_alone(site: Site) {
    let event = Tournament::of::<3>(&site, json!({})).await;
    let [leaver, second, third] = [0, 1, 2].map(|index| &event.players[index].name);
    event.players[0].post(&event.path("/withdraw"), Value::Null).await.ok();

    let page = event.arbiter.get(&event.path("?limit=2")).await.ok();
    assert_eq!(each(&page["standings"], "/name"), [second, third]);
    assert_eq!([&page["players"], &page["next_cursor"]], [&json!(2), &json!("2")]);
    let rest = event.arbiter.get(&event.path("?cursor=2")).await.ok();
    assert_eq!(each(&rest["standings"], "/name"), [leaver]);
    assert_eq!(rest["standings"][0]["withdrawn"], true);
    assert_eq!(each(&event.players[1].get(&event.path("")).await.ok()["standings"], "/name"), [second, third]);

    // A Swiss takes nobody back once its last round has begun.
    assert_eq!(each(&event.start().await["standings"], "/name"), [second, third]);
}

async fn an_arbiter_needs_no_accents_and_an_export_by_id_has_the_tournaments_own_tables(site: Site) {
    let event = Tournament::of::<2>(&site, json!({})).await;
    let name = unique("Chloé ");
    let made = site.admin.post("/admin/players", json!({"players": [{"name": name}]})).await.ok();
    let friend = site.visitor.signed_in(&made["players"][0]);
    friend.put(&format!("/api/me/friends/{}", event.arbiter.name), Value::Null).await.ok();
    event.arbiter.put(&format!("/api/me/friends/{name}"), Value::Null).await.ok();
    event.arbiter.post(&event.path("/entrants"), json!({"name": name.replace("Chloé", "chloe")})).await.ok();
    event.start().await;
    event.arbiter.put(&event.path("/rounds/1/boards/1/result"), json!({"result": "1/2-1/2"})).await.ok();
    // The bye wins, and no game says so.
    assert_eq!(event.finished().await["standings"][0]["name"], name);

    for (export, table) in [("standings", "standings"), ("results", "pairings")] {
        let own = event.arbiter.get(&event.path(&format!("/csv?table={table}"))).await.text;
        assert!(own.contains(&name), "{own}");
        let exported = async || site.admin.get(&format!("/admin/events/{}/{export}", event.id)).await.text;
        eventually("the same table", async || (exported().await == own).then_some(())).await;
    }
}

async fn an_event_over_the_board_goes_on_from_its_own_report_file(site: Site) {
    let [arbiter] = site.players().await;
    let event =
        Tournament::make(&arbiter, &[], json!({"over_the_board": true, "time_control": null, "rounds": 3})).await;
    for name in ["=Ann", "Łukasz, B.", "丁", "Dee", "Eve"] {
        arbiter.post(&event.path("/entrants"), json!({"name": name})).await.ok();
    }
    assert_eq!(arbiter.post(&event.path("/entrants"), json!({"name": "eve"})).await.code(), "name_taken");
    let swapped = json!({"boards": [{"white": 1, "black": 2}, {"white": 3, "black": 4}, {"white": 5}]});
    arbiter.post(&event.path("/start"), swapped).await.ok();
    for board in [1, 2] {
        arbiter.put(&event.path(&format!("/rounds/1/boards/{board}/result")), json!({"result": "1-0"})).await.ok();
    }
    let table = arbiter.get(&event.path("/csv?table=cross_table")).await.text;
    assert!(table.contains("'=Ann,,4w1,1,") && table.contains("Eve,,bye 1,"), "{table}");

    let trf = arbiter.get(&event.path("/trf")).await.text;
    let import = async |file: String| {
        arbiter.request(Method::POST, "/api/tournaments/import", &Value::Null).body(file).send().await.unwrap()
    };
    let copy: Value = import(format!("\u{FEFF}{}", trf.replace("\r\n", "\r"))).await.json().await.unwrap();
    let preview = async |id: &str| arbiter.get(&format!("/api/tournaments/{id}/preview")).await.ok()["boards"].take();
    let [own, copied] = [preview(&event.id).await, preview(copy["tournament_id"].as_str().unwrap()).await];
    assert_eq!(each(&own, "/white"), each(&copied, "/white"));
    assert!(import(trf.replacen(" b 0", " b 1", 1)).await.text().await.unwrap().contains("line "));
}

async fn berserk_runs_an_arena_and_lists_a_swiss(site: Site) {
    let [ann, ben] = site.players().await;
    let mut python = Command::new("python3");
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/berserk_tournament.py"));
    python.args([&format!("http://{}", site.visitor.address), &ann.token, &ben.token]).env("NO_PROXY", "*");
    assert_eq!(Ran::of(&mut python).await.ok().trim(), format!("{} 3", ann.name));
}

async fn a_strict_round_from_a_list_scores_byes_forfeits_and_corrections(site: Site) {
    let [ann, ben, cat] = site.players().await;
    let tag = unique("Élan");
    let list = format!("White,Black\n{},{}\n{},bye\n", ann.name, ben.name, cat.name);
    let flags = ["round", "--time-control", "5+0", "--event", &tag, "--strict", "--no-show-s", "1", "--csv"];
    let printed = site.administer_list(&flags, &list).await.ok();
    let id = printed.trim().rsplit(',').next().unwrap();
    let points = async |expected: [f64; 3]| {
        let rows =
            site.visitor.get(&format!("/api/chess/events/{}", tag.to_uppercase())).await.ok()["standings"].take();
        let of =
            |name: &str| rows.as_array().unwrap().iter().find(|row| row["name"] == name).unwrap()["points"].clone();
        ([of(&ann.name), of(&ben.name), of(&cat.name)] == expected).then_some(())
    };
    let reason = async || {
        Some(site.visitor.get(&format!("/api/chess/games/{id}")).await.ok()["reason"].take()).filter(Value::is_string)
    };
    assert_eq!(eventually("the forfeit", reason).await, "forfeit");
    site.administer(&["correct", id, "1/2-1/2"]).await.ok();
    eventually("the standings", async || points([0.5, 0.5, 1.0]).await).await;

    site.game_between(&ann, &cat, json!({})).await;
    let again =
        site.admin.request(Method::POST, "/admin/rounds?time_control=5+0&dry_run=true", &Value::Null).body(list);
    assert_eq!(again.send().await.unwrap().json::<Value>().await.unwrap()["already_playing"], json!([ann.name]));
}

#[tokio::test]
async fn rounds_and_replays_go_on_by_themselves_through_a_kill() {
    let mut site = Site::standalone(&[]).await;
    let event = Tournament::of::<4>(&site, json!({"system": "knockout", "pause_s": 0})).await;
    event.start().await;
    event.game(1, 1).await.play(FOOLS_MATE).await;
    event.game(1, 2).await.play(&["g1f3 g8f6 f3g1 f6g8"; 2].join(" ")).await;
    for (round, board) in [(1, 3), (2, 1)] {
        site.process().kill();
        site.process().restart().await;
        event.game(round, board).await.play(FOOLS_MATE).await;
    }
    assert_eq!(event.finished().await["standings"][0]["name"], event.players[1].name);
}
