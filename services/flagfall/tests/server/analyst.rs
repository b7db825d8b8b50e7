//! Analysts: what they make of finished games, in which order, and what happens when they or their engines fail.

use std::{fs, time::Duration};

use flagfall_engine::{Engine, Settings};
use flagfall_fair_play::{LINES, NODES};
use serde_json::{Value, json};
use shakmaty::{CastlingMode, Chess, Position, uci::UciMove};

use crate::harness::{Caller, Game, Process, Services, Site, each, engine_of, eventually};

/// Black's last move allows mate, and White plays it.
const SCHOLARS_MATE: &str = "e2e4 e7e5 f1c4 b8c6 d2d3 a7a6 d1h5 g8f6 h5f7";

async fn mated(site: &Site, terms: Value) -> Game {
    let mut game = site.game(terms).await;
    game.play(SCHOLARS_MATE).await;
    game
}

async fn waiting(site: &Site, games: usize) {
    let is_so = async || (site.admin.get("/admin/cases").await.ok()["waiting_games"] == games).then_some(());
    eventually("the number of games that wait", is_so).await;
}

async fn own_puzzles(player: &Caller) -> Value {
    player.get("/api/puzzles/next?mine=true&count=9").await.ok()["puzzles"].take()
}

async fn evidence(site: &Site, player: &Caller) -> Value {
    site.admin.get(&format!("/admin/members/{}/evidence", player.name)).await.ok()
}

async fn a_game_becomes_evidence_and_a_puzzle_once_it_is_public(site: &Site) {
    let mut delayed = site.game(json!({"broadcast_delay_s": 900})).await;
    delayed.play("e2e4 e7e5 f1c4 b8c6 d2d3 h7h6 d1h5 g8f6 h5f7").await;
    let game = mated(site, json!({"tag": "Cup"})).await;
    game.white.post(&game.path("/focus"), json!({"ply": 9})).await.ok();
    let mined = eventually("a puzzle", async || own_puzzles(&game.black).await.get(0).cloned()).await;
    assert_eq!(mined["moves"], json!(["g8f6", "h5f7"]));
    assert_eq!([&mined["source"]["game_id"], &mined["source"]["plies"]], [&json!(game.id), &json!(7)]);

    let file = evidence(site, &game.white).await;
    assert_eq!(each(&file["games"], "/game_id"), [&game.id]);
    assert_eq!([&file["assessment"]["chance"], &file["assessment"]["flagged"]], [&Value::Null, &json!(false)]);
    assert!(site.administer(&["evidence", "--event", "Cup"]).await.ok().contains("not enough games"));
    assert_eq!(site.admin.get("/admin/events/Cpu/evidence").await.status, 404);

    site.admin.post(&format!("/admin/members/{}/analyse", delayed.white.name), Value::Null).await.ok();
    let file = evidence(site, &delayed.white).await;
    assert_eq!([&file["games"], &file["waiting_games"]], [&json!([]), &json!(0)]);
    assert_eq!(own_puzzles(&delayed.white).await, json!([]));
}

#[tokio::test]
async fn a_standalone_server_analyses_its_games() {
    let site = Site::standalone(&["--analyst", "on"]).await;
    a_game_becomes_evidence_and_a_puzzle_once_it_is_public(&site).await;
}

#[tokio::test]
async fn a_clusters_analysts_share_its_games() {
    let services = Services::fresh().await;
    let ((site, _roles), _one, _other) =
        tokio::join!(services.site(&[]), services.role("analyst", &[]), services.role("analyst", &[]));
    a_game_becomes_evidence_and_a_puzzle_once_it_is_public(&site).await;
}

#[tokio::test]
async fn reported_games_come_first_then_events_and_a_killed_analyst_loses_none() {
    let services = Services::fresh().await;
    let (site, _roles) = services.site(&[]).await;
    let sampled = mated(&site, json!({})).await;
    let of_event = mated(&site, json!({"tag": "Cup"})).await;
    let reported = mated(&site, json!({})).await;
    waiting(&site, 3).await;
    reported.black.post(&reported.path("/report"), json!({"reason": "cheating"})).await.ok();

    let folder = tempfile::tempdir().unwrap();
    // The shell keeps its output open. An engine that closed it would count as crashed, and the analyst would move on.
    let deaf = engine_of(folder.path(), "cat > heard");
    let mut sql = services.sql().await;
    let mut leased = Vec::<String>::new();
    for game in [&reported, &of_event, &sampled] {
        let _killed_at_work = services.role("analyst", &["--engine", &deaf, "--engine-timeout-s", "300"]).await;
        let mut held = async || {
            let select = sqlx::query_scalar::<_, String>("SELECT game_id FROM analysis_jobs WHERE tries > 0");
            select.fetch_all(&mut sql).await.unwrap().into_iter().find(|id| !leased.contains(id))
        };
        let taken = eventually("a lease", &mut held).await;
        assert_eq!(taken, game.id);
        leased.push(taken);
        // So that the lease outlasts the test's next steps, however slow they are.
        sqlx::query("UPDATE analysis_jobs SET due_at = due_at + 600000 WHERE tries > 0")
            .execute(&mut sql)
            .await
            .unwrap();
    }

    // The leases run out.
    sqlx::query("UPDATE analysis_jobs SET due_at = 0").execute(&mut sql).await.unwrap();
    let _analyst = services.role("analyst", &[]).await;
    waiting(&site, 0).await;
    for game in [reported, of_event, sampled] {
        assert_eq!(each(&evidence(&site, &game.white).await["games"], "/game_id"), [&game.id]);
    }
}

#[tokio::test]
async fn an_engine_that_keeps_crashing_is_named_and_its_game_tried_three_times() {
    let folder = tempfile::tempdir().unwrap();
    let engine = engine_of(folder.path(), "echo >> starts; exit 7");
    let mut site = Site::standalone(&["--analyst", "on", "--engine", &engine]).await;
    mated(&site, json!({})).await;
    let server = &*site.process();
    eventually("the last try", async || (server.metric("flagfall_analyses_total").await == 1.0).then_some(())).await;
    assert!(server.log().contains(&format!("try 3 of 3: the engine {engine} crashed")), "{}", server.log());
    waiting(&site, 0).await;
    assert_eq!(fs::read_to_string(folder.path().join("starts")).unwrap(), "\n\n\n");
}

#[tokio::test]
async fn without_an_engine_a_standalone_server_plays_on_and_an_analyst_says_why_it_ends() {
    let mut site = Site::standalone(&["--analyst", "on", "--engine", "no-such-engine"]).await;
    assert!(site.process().log().contains("there is no engine no-such-engine"));
    assert_eq!(site.admin.get("/admin/cases").await.ok()["has_analyst"], false);
    let stores = ["--database-url", "postgres://127.99.0.1/none", "--redis-url", "redis://127.99.0.1"];
    let mut analyst = Process::spawn(&[&["analyst", "--engine", "no-such-engine"], &stores[..]].concat());
    assert!(!analyst.ended().await.success());
    assert!(analyst.log().contains("there is no engine no-such-engine"), "{}", analyst.log());
}

/// Both sides play the analyst's own first choices, so that any version of the engine is caught.
fn engine_game(engine: &mut Engine, first: &str) -> String {
    let mut position = Chess::new();
    let mut moves = Vec::new();
    for ply in 0..44 {
        let played = match ply {
            0 => first.parse::<UciMove>().unwrap().to_move(&position).unwrap(),
            _ => engine.analyse(&position, NODES, LINES).unwrap()[0].0,
        };
        moves.push(played.to_uci(CastlingMode::Standard).to_string());
        position.play_unchecked(played);
    }
    moves.join(" ")
}

#[tokio::test]
async fn a_newcomer_who_plays_like_an_engine_gets_a_case_and_no_ban() {
    let site = Site::standalone(&["--analyst", "on"]).await;
    let settings = Settings { program: "stockfish".into(), patience: Duration::from_secs(60), niceness: 0 };
    let mut engine = Engine::start(&settings).unwrap();
    let [cheat, other] = site.players().await;
    for (played, first) in (1..).zip(["e2e4", "d2d4", "c2c4", "g1f3", "b2b3", "g2g3"]) {
        let mut game = site.game_between(&cheat, &other, json!({"time_control": "60+0"})).await;
        game.play(&engine_game(&mut engine, first)).await;
        other.post(&game.path("/resign"), json!({"idempotency_key": "r"})).await.ok();
        let is_analysed = async || (evidence(&site, &cheat).await["assessment"]["games"] == played).then_some(());
        eventually("the game's analysis", is_analysed).await;
    }
    let file = evidence(&site, &cheat).await;
    assert_eq!(each(&file["cases"], "/kind"), ["engine"], "{}", file["assessment"]);
    assert!(file["assessment"]["chance"].as_f64().unwrap() < 0.01);
    cheat.get("/api/me").await.ok();

    site.administer(&["close-cases", &cheat.name]).await.ok();
    assert_eq!(evidence(&site, &cheat).await["cases"], json!([]));
}
