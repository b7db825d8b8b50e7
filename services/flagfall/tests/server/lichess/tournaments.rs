//! What the tournament routes say, and what their filters keep.

use serde_json::{Value, json};

use super::{EVENTS, lines, pick};
use crate::harness::{FOOLS_MATE, Site, Tournament, each, eventually};

#[tokio::test]
async fn an_arena_tells_a_bot_what_it_needs_and_may_keep_bots_out() {
    let site = Site::standalone(&[]).await;
    let [ann, bot] = site.players().await;
    bot.post("/api/bot/account/upgrade", Value::Null).await.ok();
    for (takes_bots, status) in [(true, 200), (false, 403)] {
        let fields = json!({"clockTime": 3, "clockIncrement": 0, "minutes": 20, "conditions": {"bots": takes_bots}});
        let arena = ann.post("/api/tournament", fields).await.ok();
        assert_eq!(pick(&arena, "botsAllowed variant perf/key"), json!([takes_bots, "standard", "blitz"]));
        assert!(arena["startsAt"].as_str().unwrap().ends_with('Z'), "{arena}");
        let join = format!("/api/tournament/{}/join", arena["id"].as_str().unwrap());
        assert_eq!(bot.post(&join, Value::Null).await.status, status);
    }
    let of_a_team = "/api/tournament?clockTime=3&clockIncrement=0&minutes=20&conditions.teamMember.teamId=nobody";
    let refusal = ann.post(of_a_team, Value::Null).await;
    assert!(refusal.status == 404 && refusal.text.contains("group"), "{refusal:?}");
}

#[tokio::test]
async fn an_arenas_games_come_latest_first_and_its_results_with_their_sheets() {
    let site = Site::standalone(&[]).await;
    let arena = Tournament::of::<2>(&site, json!({"system": "arena", "duration_s": 600})).await;
    let mut events = arena.players[0].stream(EVENTS).await;
    arena.start().await;
    let mut first = arena.game(1, 1).await;
    assert_eq!(pick(&events.next_of("gameStart").await["game"], "source tournamentId"), json!(["arena", arena.id]));
    first.play(FOOLS_MATE).await;
    let second = events.next_of("gameStart").await["game"]["id"].take();
    let read = async |what| lines(&first.black, &format!("/api/tournament/{}/{what}", arena.id)).await;
    assert_eq!(each(&read("games").await, "/id"), [second.as_str().unwrap(), &first.id]);
    let rows = read("results?sheet=true").await;
    let performance = rows[1]["rating"].as_i64().unwrap() + 500;
    assert_eq!(pick(&rows, "0/username 0/sheet/scores 0/performance"), json!([first.black.name, "2", performance]));
    assert_eq!(read("results?nb=1").await[0].get("sheet"), None);
}

#[tokio::test]
async fn swiss_lists_and_exports_keep_to_their_filters() {
    let site = Site::standalone(&[]).await;
    let running = Tournament::of::<4>(&site, json!({"name": "Evening"})).await;
    let coming = Tournament::of::<2>(&site, json!({})).await;
    running.start().await;
    let game = running.game(1, 2).await;
    let list = async |query: &str| lines(&site.visitor, &format!("/api/team/club/swiss?{query}")).await;
    let started = async || Some(list("status=started").await).filter(|it| it[0]["nbOngoing"] == 2);
    assert_eq!(each(&eventually("its games to be counted", started).await, "/id"), [&running.id]);
    assert_eq!(each(&list("name=evening").await, "/id"), [&running.id]);
    assert_eq!(each(&list(&format!("createdBy={}", coming.arbiter.name)).await, "/id"), [&coming.id]);
    assert_eq!(each(&list("max=1").await, "/id"), [&coming.id]);
    let games = lines(&game.white, &format!("/api/swiss/{}/games?player={}", running.id, game.white.name)).await;
    assert_eq!(each(&games, "/id"), [&game.id]);
}
