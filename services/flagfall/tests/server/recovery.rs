//! Real processes that die, freeze and stop. The simulation covers the same logic in far more orders.

use std::time::Duration;

use rustix::process::Signal;
use serde_json::{Value, json};
use tokio::time::sleep;

use crate::harness::{FOOLS_MATE, Game, Process, Services, Site, Socket, eventually};

const OUTAGE: Duration = Duration::from_millis(1_500);

async fn read(game: &Game) -> Value {
    let read = async || Some(game.white.get(&game.path("")).await).filter(|reply| reply.status != 503);
    eventually("the game", read).await.ok()
}

async fn pushed(socket: &mut Socket, uci: &str) {
    let last_move = |message: &Value| message["game"]["moves"].as_array().and_then(|moves| moves.last().cloned());
    socket.next_where(uci, |message| message["uci"] == uci || last_move(message) == Some(uci.into())).await;
}

#[tokio::test]
async fn a_killed_server_keeps_the_move_and_gives_the_outage_back() {
    let mut site = Site::standalone(&[]).await;
    let mut game = site.game(json!({})).await;
    game.play("e2e4 e7e5").await;
    site.process().kill();
    sleep(OUTAGE).await;
    site.process().restart().await;
    let after = read(&game).await;
    assert_eq!(after["moves"], json!(["e2e4", "e7e5"]));
    assert!(after["white"]["credited_ms"].as_u64().unwrap() >= 1_500, "{after}");
    game.play("g1f3").await;
}

#[tokio::test]
async fn a_stopping_server_tells_its_sockets_and_ends_cleanly() {
    let mut site = Site::standalone(&[]).await;
    let game = site.game(json!({})).await;
    let mut player = game.subscribe(&game.white).await;
    let mut viewer = site.watch(&game.id).await;
    site.process().signal(Signal::TERM);
    assert_eq!(tokio::join!(player.close_code(), viewer.close_code()), (1012, 1012));
    assert!(site.process().ended().await.success());
}

#[tokio::test]
async fn a_shard_without_kafka_is_ready_and_says_what_to_check() {
    let shard = Services::fresh().await.role("shard", &[]).await;
    assert_eq!(shard.complains_of("check --kafka-brokers").await, 200);
    assert_eq!(shard.metric("flagfall_kafka_up").await, 0.0);
}

#[tokio::test]
async fn a_game_whose_players_have_both_left_still_flags() {
    let site = Site::standalone(&[]).await;
    let mut game = site.game(json!({"time_control": {"base_ms": 2_000, "increment_ms": 0}})).await;
    let mut viewer = site.watch(&game.id).await;
    game.play("e2e4").await;
    drop(game.subscribe(&game.black).await);
    let ended = viewer.next_of("game.ended").await;
    assert_eq!([&ended["status"], &ended["reason"]], ["white_won", "timeout"]);
}

#[tokio::test]
async fn a_frozen_shard_is_deposed_while_sockets_stay_open_and_its_waking_changes_nothing() {
    let services = Services::fresh().await;
    let (gateway, frozen) = tokio::join!(services.role("gateway", &[]), services.role("shard", &[]));
    let site = Site::served_by(gateway);
    let mut game = site.game(json!({})).await;
    let mut white = game.subscribe(&game.white).await;
    let mut black = game.subscribe(&game.black).await;
    game.play("e2e4 e7e5").await;

    frozen.signal(Signal::STOP);
    let _successor = services.role("shard", &[]).await;
    game.play("g1f3").await;
    pushed(&mut black, "g1f3").await;
    frozen.signal(Signal::CONT);
    let rejoined = async || (frozen.metric("flagfall_shard_rejoins_total").await > 0.0).then_some(());
    eventually("the woken shard to drop its games", rejoined).await;
    game.play("b8c6").await;
    pushed(&mut white, "b8c6").await;

    let after = read(&game).await;
    assert_eq!(after["moves"], json!(["e2e4", "e7e5", "g1f3", "b8c6"]));
    assert!(after["white"]["credited_ms"].as_u64().unwrap() >= 1_000, "{after}");
}

#[tokio::test]
async fn a_stale_or_missing_snapshot_costs_no_move() {
    let services = Services::fresh().await;
    let (gateway, mut shard) = tokio::join!(services.role("gateway", &[]), services.role("shard", &[]));
    let site = Site::served_by(gateway);
    let mut game = site.game(json!({})).await;
    game.play("e2e4 e7e5").await;

    use flagfall_cache::{
        SnapshotWrite::{Delete, Whole},
        Snapshots,
    };
    let cache = flagfall_cache::RedisCache::new(&services.redis_url).unwrap();
    let id = game.id.parse().unwrap();
    let stale = eventually("a snapshot", async || cache.load(&[id]).await.ok()?.remove(0).into_iter().next()).await;
    let mut expected = vec!["e2e4", "e7e5"];
    for (uci, snapshot) in [("g1f3", Whole(stale)), ("b8c6", Whole(b"\x01garbage".to_vec())), ("f1b5", Delete)] {
        game.play(uci).await;
        expected.push(uci);
        shard.kill();
        cache.save(vec![(id, snapshot)]).await.unwrap();
        shard.restart().await;
        assert_eq!(read(&game).await["moves"], json!(expected));
    }
}

#[tokio::test]
async fn one_unreadable_game_harms_no_other() {
    let services = Services::fresh().await;
    let (gateway, mut shard) = tokio::join!(services.role("gateway", &[]), services.role("shard", &[]));
    let site = Site::served_by(gateway);
    let mut broken = site.game(json!({"tag": "Cup"})).await;
    let mut sound = site.game(json!({"tag": "Cup"})).await;
    tokio::join!(broken.play("e2e4"), sound.play("e2e4"));
    shard.kill();
    let damage = sqlx::query("INSERT INTO events (game_id, seq, body) VALUES ($1, 99, '\\x01ff')").bind(&broken.id);
    damage.execute(&mut services.sql().await).await.unwrap();
    shard.restart().await;

    sound.play("e7e5").await;
    assert_eq!(broken.white.get(&broken.path("")).await.code(), "unavailable");
    let listed = site.visitor.get("/api/chess/games?tag=Cup").await.ok();
    assert_eq!(crate::harness::each(&listed["games"], "/game_id"), [&sound.id]);
    assert!(shard.log().contains(&broken.id), "the log names the game");
}

#[tokio::test]
async fn damaged_chat_or_a_damaged_result_stops_neither_play_nor_ratings() {
    let services = Services::fresh().await;
    let (gateway, mut shard) = tokio::join!(services.role("gateway", &[]), services.role("shard", &[]));
    let site = Site::served_by(gateway);
    let mut chatty = site.game(json!({"mode": "rated"})).await;
    let mut ended = site.game(json!({})).await;
    ended.play(FOOLS_MATE).await;
    shard.kill();
    for (damage, game) in [
        // Its line 0 is missing, too.
        ("INSERT INTO chat VALUES ($1, 1, 'purple', 'id', 'text', 0)", &chatty),
        ("UPDATE games SET status = 'damaged' WHERE id = $1", &ended),
    ] {
        sqlx::query(damage).bind(&game.id).execute(&mut services.sql().await).await.unwrap();
    }
    let ((), _matchmaker) = tokio::join!(shard.restart(), services.role("matchmaker", &[]));

    read(&chatty).await;
    let mut socket = chatty.subscribe(&chatty.white).await;
    socket.send(json!({"type": "game.chat", "game_id": chatty.id, "message_id": "new", "text": "Hello"})).await;
    socket.next_where("the new line", |message| message["text"] == "Hello").await;
    chatty.play(FOOLS_MATE).await;
    assert!(chatty.settled().await["black"]["rating_change"].as_i64().unwrap() > 0);
}

#[tokio::test]
async fn a_player_who_plays_by_http_alone_is_present_at_each_request() {
    let site = Site::standalone(&[]).await;
    let mut game = site.game(json!({"time_control": "60+0"})).await;
    game.play("e2e4 e7e5").await;
    let mut black = game.subscribe(&game.black).await;
    black.next_of("game.presence").await;
    for path in ["", "/moves"] {
        // Absence is counted in milliseconds, and only a change is told.
        sleep(Duration::from_millis(10)).await;
        game.white.get(&game.path(path)).await.ok();
        assert!(black.next_of("game.presence").await["claim_in_ms"].as_u64().unwrap() >= 59_990);
    }
    assert_eq!(game.black.post(&game.path("/claim"), Value::Null).await.code(), "too_early");
}

#[tokio::test]
async fn a_role_says_in_one_line_that_its_port_is_taken_or_its_database_is_away() {
    let running = Process::start(&["standalone"]).await;
    let mut second = Process::spawn(&["standalone", "--listen", &running.address]);
    assert!(!second.ended().await.success());
    let said = second.log();
    assert!(said.lines().count() == 1 && said.contains(&running.address) && said.contains("--listen"), "{said}");

    let waiting = Process::spawn(&["shard", "--database-url", "postgres://flagfall@127.99.0.1:15432/flagfall"]);
    eventually("the reason", async || waiting.log().contains("waiting for the database").then_some(())).await;
    let probes = crate::harness::Caller::new(&waiting.admin_address, "");
    assert_eq!((probes.get("/healthz").await.status, probes.get("/readyz").await.status), (200, 503));
}

#[tokio::test]
async fn a_gateway_that_waits_for_the_settings_is_not_ready_before_it_serves() {
    let services = Services::fresh().await;
    let mut holder = services.sql().await;
    sqlx::raw_sql("BEGIN; LOCK settings").execute(&mut holder).await.unwrap();
    let site = Site::served_by(services.role("gateway", &[]).await);
    assert_eq!(site.admin.get("/admin/nothing").await.status, 404);
}
