//! What players keep doing wrong: leaving games from the queue, and giving games away.

use serde_json::{Value, json};

use crate::harness::{Caller, FOOLS_MATE, Game, Services, Site, each, eventually, unique};

async fn join(player: &Caller) -> Value {
    player.post("/api/chess/queue", json!({"time_control": "7+1"})).await.ok()
}

async fn status(player: &Caller) -> Value {
    player.get("/api/chess/queue/status").await.ok()
}

async fn paired(one: &Caller, other: &Caller) -> Game {
    tokio::join!(join(one), join(other));
    let id = eventually("a match", async || status(one).await["game_id"].as_str().map(String::from)).await;
    Game::new(&id, one, other)
}

#[tokio::test]
async fn one_who_keeps_aborting_waits_longer_each_time_and_their_opponents_do_not() {
    let services = Services::fresh().await;
    let (site, _roles) = services.site(&[]).await;
    let [aborter] = site.players().await;
    let mut sql = services.sql().await;
    let mut holds_s = Vec::new();
    for games in 1..=4 {
        let [other] = site.players().await;
        let game = paired(&aborter, &other).await;
        aborter.post(&game.path("/abort"), json!({"idempotency_key": unique("k")})).await.ok();
        let noted = "SELECT COUNT(*), COALESCE((SELECT ends_at FROM queue_holds) - MAX(at), 0) FROM incidents";
        let look =
            async || sqlx::query_as::<_, (i64, i64)>(noted).fetch_one(&mut sql).await.ok().filter(|it| it.0 == games);
        holds_s.push((eventually("a note of it", look).await.1 + 30_000) / 60_000 * 60);
        if games == 3 {
            assert!(join(&aborter).await["held_until_ms"].is_i64());
            let [third] = site.players().await;
            paired(&third, &other).await;
            assert_eq!(status(&aborter).await["status"], "waiting");
            // The hold ends.
            sqlx::query("DELETE FROM queue_holds").execute(&mut sql).await.unwrap();
        }
    }
    assert_eq!(holds_s, [0, 0, 60, 120]);
}

async fn three_quick_losses_to_one_account_open_a_case(site: Site) {
    let [loser, friend, unlucky, one, other] = site.players().await;
    let pairs = [(&unlucky, &one), (&unlucky, &other), (&unlucky, &one)];
    for (white, black) in pairs.into_iter().chain([(&loser, &friend); 3]) {
        let mut game = site.game_between(white, black, json!({"mode": "rated"})).await;
        game.play(FOOLS_MATE).await;
        game.settled().await;
    }
    let file = async |player: &Caller| site.admin.get(&format!("/admin/members/{}/evidence", player.name)).await.ok();
    let found = eventually("a case", async || Some(file(&loser).await).filter(|it| it["cases"] != json!([]))).await;
    assert_eq!(each(&found["cases"], "/kind"), ["quick_losses"]);
    assert_eq!(found["incidents"].as_array().unwrap().len(), 3);
    assert_eq!(file(&unlucky).await["cases"], json!([]));
    assert!(site.administer(&["cases"]).await.ok().contains(&loser.name));
}

in_both_modes!(three_quick_losses_to_one_account_open_a_case);
