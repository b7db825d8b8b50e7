//! Exports: what they hold, and which games.

use serde_json::{Value, json};

use super::{lines, pick};
use crate::harness::{FOOLS_MATE, Site, each, eventually};

in_both_modes!(an_export_holds_the_parts_that_are_asked_for, a_players_games_are_filtered_and_ordered);

async fn an_export_holds_the_parts_that_are_asked_for(site: Site) {
    let mut game = site.game(json!({})).await;
    game.play(FOOLS_MATE).await;
    let path = |query| format!("/game/export/{}?{query}", game.id);
    let pgn = async |query| game.white.get(&path(query)).await.text;
    assert!(pgn("evals=true&opening=true").await.contains("Qh4# { [%clk 0:05:0"));
    assert_eq!(pgn("tags=false&clocks=false").await, "1. f3 e5 2. g4 Qh4# 0-1\n\n");
    assert!(pgn("moves=false").await.ends_with("]\n\n0-1\n\n"));

    let usual = lines(&game.white, &path("")).await[0].take();
    assert_eq!(pick(&usual, "moves pgn clock/totalTime"), json!(["f3 e5 g4 Qh4#", null, 420]));
    let moves = game.white.get(&game.path("/moves")).await.ok()["moves"].take();
    let centis = |ply: usize, side: &str| moves[ply][side].as_u64().unwrap() / 10;
    let clocks = [centis(0, "white_ms"), centis(1, "black_ms"), centis(2, "white_ms"), centis(3, "black_ms")];
    assert_eq!(usual["clocks"], json!(clocks));
    let bare = lines(&game.white, &path("clocks=false&tags=false&pgnInJson=true&lastFen=true")).await[0].take();
    assert_eq!(pick(&bare, "clocks pgn lastFen"), json!([null, "1. f3 e5 2. g4 Qh4# 0-1\n\n", moves[3]["fen"]]));
    assert_eq!(lines(&game.white, &path("moves=false")).await[0].get("moves"), None);
}

async fn a_players_games_are_filtered_and_ordered(site: Site) {
    let [ann, ben, cat] = site.players().await;
    let mut rated = site.game_between(&ann, &ben, json!({"mode": "rated"})).await;
    rated.play(FOOLS_MATE).await;
    let mut rapid = site.game_between(&cat, &ann, json!({"time_control": "10+0"})).await;
    rapid.play(FOOLS_MATE).await;
    let running = site.game_between(&ann, &cat, json!({"variant": "atomic"})).await;
    let path = format!("/api/games/user/{}", ann.name);
    let both = async || Some(lines(&site.visitor, &path).await).filter(|games| games[1].is_object());
    let began = eventually("both ends", both).await[0]["createdAt"].as_i64().unwrap();
    let [rated, rapid, running] = [&*rated.id, &*rapid.id, &*running.id];
    for (query, expected) in [
        ("", vec![rapid, rated]),
        ("sort=dateAsc&ongoing=true", vec![rated, rapid, running]),
        ("finished=false", vec![running]),
        ("max=1", vec![rapid]),
        ("rated=true", vec![rated]),
        ("rated=false", vec![rapid]),
        ("color=black", vec![rapid]),
        ("perfType=blitz,atomic&ongoing=true", vec![running, rated]),
        ("analysed=true", vec![]),
        (&*format!("vs={}", ben.name), vec![rated]),
        (&*format!("since={began}"), vec![rapid]),
        (&*format!("until={}", began - 1), vec![rated]),
    ] {
        assert_eq!(each(&lines(&site.visitor, &format!("{path}?{query}")).await, "/id"), expected, "{query}");
    }
    let pgn = site.visitor.get(&path).await.text;
    assert!(pgn.matches("2. g4 Qh4# 0-1").count() == 2 && !pgn.contains("%clk"), "{pgn}");
}

#[tokio::test]
async fn a_players_games_go_on_beyond_one_page_in_either_order() {
    let site = Site::standalone(&[]).await;
    let [ann, ben] = site.players().await;
    let mut ids = Vec::new();
    for _ in 0..105 {
        ids.push(site.game_between(&ann, &ben, json!({"time_control": Value::Null})).await.id);
    }
    let export = async |query| lines(&ann, &format!("/api/games/user/{}?ongoing=true&{query}", ann.name)).await;
    let (oldest_first, latest_first) = (export("sort=dateAsc").await, export("max=103").await);
    let mut found = each(&oldest_first, "/id");
    assert_eq!(each(&latest_first, "/id"), Vec::from_iter(found.iter().copied().rev().take(103)));
    found.sort_unstable();
    ids.sort_unstable();
    assert_eq!(found, ids);
}
