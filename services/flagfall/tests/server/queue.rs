//! The queue, from outside. `flagfall-pairing` tests whom it chooses.

use std::collections::HashMap;

use futures::future::join_all;
use serde_json::{Value, json};

use crate::harness::{Caller, FOOLS_MATE, Game, Services, Site, eventually};

async fn join(player: &Caller, time_control: &str) -> Value {
    player.post("/api/chess/queue", json!({"time_control": time_control})).await.ok()
}

async fn status(player: &Caller) -> Value {
    player.get("/api/chess/queue/status").await.ok()
}

async fn matched(player: &Caller) -> String {
    eventually("a match", async || status(player).await["game_id"].as_str().map(String::from)).await
}

/// Returns once the matchmaker has seen every entry made so far.
async fn let_a_later_pair_meet(site: &Site) {
    let pair: [_; 2] = site.players().await;
    join_all(pair.iter().map(|player| join(player, "90+30"))).await;
    matched(&pair[0]).await;
}

async fn count_games(services: &Services) -> i64 {
    sqlx::query_scalar("SELECT COUNT(*) FROM games").fetch_one(&mut services.sql().await).await.unwrap()
}

#[tokio::test]
async fn killing_one_of_several_matchmakers_loses_no_entry_and_pairs_no_one_twice() {
    let services = Services::fresh().await;
    let roles = ["gateway", "shard", "matchmaker", "matchmaker", "matchmaker"];
    let mut processes = join_all(roles.map(|role| services.role(role, &[]))).await;
    let site = Site::served_by(processes.remove(0));
    let players: [_; 96] = site.players().await;
    let pools = ["1+0", "3+0", "3+2", "5+0", "10+0", "15+10"].into_iter().cycle();
    let mut joins = players.iter().zip(pools).map(|(player, pool)| join(player, pool));
    // Each pool is left with an odd player, whom a matchmaker holds in memory when it dies.
    join_all(joins.by_ref().take(42)).await;
    // Which one is odd depends on the order of arrival, so it is the games that are counted.
    eventually("three games in each pool", async || (count_games(&services).await == 18).then_some(())).await;
    processes.truncate(2);
    join_all(joins).await;

    let mut seats = HashMap::<String, usize>::new();
    for player in &players {
        *seats.entry(matched(player).await).or_default() += 1;
    }
    assert!(seats.values().all(|&players| players == 2), "{seats:?}");
    assert_eq!(count_games(&services).await, 48);
}

#[tokio::test]
async fn blocked_players_pass_each_other_in_the_queue() {
    let site = Site::standalone(&[]).await;
    let [blocker, pest, third] = site.players().await;
    blocker.put(&format!("/api/me/blocks/{}", pest.name), Value::Null).await.ok();
    join(&pest, "5+0").await;
    join(&blocker, "5+0").await;
    let_a_later_pair_meet(&site).await;
    assert_eq!([&status(&pest).await["status"], &status(&blocker).await["status"]], ["waiting"; 2]);
    join(&third, "5+0").await;
    let game = json!(matched(&third).await);
    assert!([status(&pest).await, status(&blocker).await].iter().any(|entry| entry["game_id"] == game));
}

#[tokio::test]
async fn another_timed_game_or_a_cancel_takes_a_player_off_the_queue() {
    let site = Site::standalone(&[]).await;
    let [busy, leaver, host, late] = site.players().await;
    join(&busy, "5+0").await;
    let link = host.post("/api/chess/challenges", json!({"time_control": "1+0"})).await.ok();
    let accept = format!("/api/chess/challenges/{}/accept", link["challenge_id"].as_str().unwrap());
    assert_eq!(host.on_device("b").post(&accept, Value::Null).await.code(), "forbidden", "nobody plays themselves");
    busy.post(&accept, Value::Null).await.ok();
    let entry = join(&leaver, "5+0").await;
    leaver.delete(&format!("/api/chess/queue/{}", entry["entry_id"].as_str().unwrap())).await.ok();

    join(&late, "5+0").await;
    let_a_later_pair_meet(&site).await;
    let entries = join_all([&busy, &leaver, &late].map(status)).await;
    assert_eq!(Vec::from_iter(entries.iter().map(|entry| &entry["status"])), ["cancelled", "cancelled", "waiting"]);
}

#[tokio::test]
async fn a_cancel_that_races_a_match_gives_no_game_or_says_that_it_came_too_late() {
    let site = Site::standalone(&[]).await;
    let players: [_; 40] = site.players().await;
    let race = async |(player, number): (&Caller, u64)| {
        let entry = join(player, "5+0").await;
        tokio::time::sleep(std::time::Duration::from_millis(3 * number)).await;
        player.delete(&format!("/api/chess/queue/{}", entry["entry_id"].as_str().unwrap())).await.code()
    };
    let answers = join_all(players.iter().zip(0..).map(race)).await;
    let_a_later_pair_meet(&site).await;
    for (player, answer) in players.iter().zip(answers) {
        let games = player.get("/api/me/games").await.ok()["games"].as_array().unwrap().len();
        assert!(matches!((answer.as_str(), games), ("ok", 0) | ("already_matched", 1)), "{answer} with {games} games");
    }
}

#[tokio::test]
async fn an_entry_expires_once_its_page_is_closed() {
    let site = Site::standalone(&[]).await;
    let [player] = site.players().await;
    let socket = player.socket().await;
    join(&player, "5+0").await;
    drop(socket);
    // Asking for the status would be a sign of life, so the stored entry is read instead.
    let file = site.process.as_ref().unwrap().folder.path().join("flagfall-data/flagfall.db");
    let database = sqlx::SqlitePool::connect(&format!("sqlite://{}?mode=ro", file.display())).await.unwrap();
    let expired = "SELECT 1 FROM queue_entries WHERE status = 'expired' AND expires_at - joined_at < 100000";
    eventually("the expiry", async || sqlx::query(expired).fetch_optional(&database).await.unwrap()).await;
    assert_eq!(status(&player).await["status"], "expired");
}

#[tokio::test]
async fn aborting_as_black_does_not_earn_white() {
    let site = Site::standalone(&[]).await;
    let [picky, other] = site.players().await;
    site.game_between(&picky, &other, json!({})).await.play(FOOLS_MATE).await;
    // After these, they would be held back.
    for _ in 0..3 {
        join(&picky, "5+0").await;
        join(&other, "5+0").await;
        let game = Game::new(&matched(&picky).await, &other, &picky);
        assert_eq!(picky.post(&game.path("/abort"), Value::Null).await.ok()["black"]["name"], picky.name);
    }
}

#[tokio::test]
async fn the_region_comes_from_the_request_then_a_trusted_proxy_then_the_setting() {
    let flags = ["--region", "Home", "--region-header", "x-region", "--trusted-proxies"];
    for (proxies, from_header) in [("127.0.0.0/8", "eu"), ("192.0.2.1", "home")] {
        let site = Site::standalone(&[&flags[..], &[proxies]].concat()).await;
        let cases = [(json!("Asia"), "EU", "asia"), (Value::Null, "EU", from_header), (Value::Null, "", "home")];
        for (player, (asked, header, expected)) in site.players::<3>().await.iter().zip(cases) {
            let body = json!({"time_control": "5+0", "region": asked});
            let request = player.request(reqwest::Method::POST, "/api/chess/queue", &body).header("x-region", header);
            assert_eq!(request.send().await.unwrap().json::<Value>().await.unwrap()["region"], expected);
        }
    }
}
