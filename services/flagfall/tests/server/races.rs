//! Requests that cross each other, are sent again, or are slow to commit.

use futures::future::join_all;
use serde_json::{Value, json};
use sqlx::Executor;

use crate::harness::{Caller, FOOLS_MATE, Services, Site, each, eventually, unique};

in_both_modes! {
    a_burst_of_requests_cannot_pass_a_limit_on_a_count,
    a_round_that_is_sent_again_under_its_key_starts_once,
    an_adjudication_that_is_sent_again_succeeds_and_is_audited_once,
}

async fn successes(count: usize, caller: &Caller, path: &str, body: Value) -> usize {
    let replies = join_all((0..count).map(|_| caller.post(path, body.clone()))).await;
    replies.iter().filter(|reply| reply.status < 300).count()
}

async fn audit_entries(site: &Site, words: &str) -> usize {
    site.administer(&["audit", "--limit", "10000", "--csv"])
        .await
        .ok()
        .lines()
        .filter(|line| line.contains(words))
        .count()
}

async fn a_burst_of_requests_cannot_pass_a_limit_on_a_count(site: Site) {
    let player = site.register("correct horse").await;
    for (path, body, most) in [
        ("/api/me/tokens", json!({"label": "bot"}), 20),
        ("/api/chess/challenges", json!({"time_control": "5+0"}), 100),
    ] {
        for _ in 0..most - 2 {
            player.post(path, body.clone()).await.ok();
        }
        assert_eq!(successes(12, &player, path, body).await, 2, "{path}");
    }
}

async fn a_round_that_is_sent_again_under_its_key_starts_once(site: Site) {
    let [white, black, other] = site.players().await;
    let tag = unique("Cup");
    let round = |black: &Caller| json!({"pairs": [{"white": white.name, "black": black.name}], "time_control": "5+0", "tag": tag, "idempotency_key": tag});
    let replies = join_all((0..4).map(|_| site.admin.post("/admin/games", round(&black)))).await;
    let mut ids = Vec::from_iter(replies.into_iter().map(|reply| reply.ok()["games"][0]["game_id"].clone()));
    ids.dedup();
    assert_eq!(ids, each(&white.get("/api/me/games").await.ok()["games"], "/game_id"));
    assert_eq!((ids.len(), audit_entries(&site, &tag).await), (1, 1));
    assert_eq!(site.admin.post("/admin/games", round(&other)).await.code(), "key_reused");
}

async fn an_adjudication_that_is_sent_again_succeeds_and_is_audited_once(site: Site) {
    let mut game = site.game(json!({})).await;
    game.play("e2e4 e7e5").await;
    let path = format!("/admin/games/{}/end", game.id);
    let decision = json!({"result": "draw", "idempotency_key": "1"});
    assert_eq!(successes(3, &site.admin, &path, decision.clone()).await, 3);
    site.admin.post(&path, decision).await.ok();
    assert_eq!(site.admin.post(&path, json!({"result": "draw", "idempotency_key": "2"})).await.code(), "game_over");
    assert_eq!(audit_entries(&site, &game.id).await, 1);
}

#[tokio::test]
async fn an_action_whose_audit_entry_cannot_be_written_does_not_happen() {
    let services = Services::fresh().await;
    let site = Site::served_by(services.role("gateway", &[]).await);
    let [white, black] = site.players().await;
    services.sql().await.execute("ALTER TABLE audit_log ADD CHECK (false) NOT VALID").await.unwrap();
    let name = unique("p");
    for (path, body) in [
        (format!("/admin/members/{}/ban", white.name), Value::Null),
        ("/admin/games".into(), json!({"pairs": [{"white": white.name, "black": black.name}], "time_control": "5+0"})),
        ("/admin/players".into(), json!({"players": [{"name": name}]})),
    ] {
        assert_eq!(site.admin.post(&path, body).await.code(), "unavailable", "{path}");
    }
    assert_eq!(white.get("/api/me/games").await.ok()["games"], json!([]));
    assert_eq!(site.visitor.get(&format!("/api/players/{name}")).await.code(), "not_found");
}

#[tokio::test]
async fn polls_stay_behind_a_transaction_for_as_long_as_it_is_open() {
    let services = Services::fresh().await;
    let database = services.database();
    let mut slow = services.sql().await;
    slow.execute("SET application_name = 'flagfall level 2'").await.unwrap();
    slow.execute("BEGIN").await.unwrap();
    let held_at = database.horizon().await.unwrap();
    let began = database.now().await.unwrap();
    eventually("time to pass", async || (database.now().await.unwrap() > began + 100).then_some(())).await;
    assert_eq!(database.horizon().await.unwrap(), held_at);
    slow.execute("COMMIT").await.unwrap();
    assert!(database.horizon().await.unwrap() > held_at + 100);
}

/// A report locks its player, and then refers to its game.
#[tokio::test]
async fn a_settlement_that_waits_for_a_player_does_not_keep_them_from_reporting_the_game() {
    let services = Services::fresh().await;
    let (site, _roles) = services.site(&[]).await;
    let mut game = site.game(json!({})).await;
    let (mut reporter, mut observer) = (services.sql().await, services.sql().await);
    reporter.execute("BEGIN; SELECT FROM players FOR NO KEY UPDATE").await.unwrap();
    game.play(FOOLS_MATE).await;
    let waiting = "SELECT 1 FROM pg_stat_activity
        WHERE datname = current_database() AND wait_event_type = 'Lock' AND query LIKE '%FROM players%'";
    eventually("the settlement to wait", async || observer.fetch_optional(waiting).await.unwrap()).await;
    assert_eq!(reporter.fetch_all("SELECT FROM games FOR KEY SHARE NOWAIT").await.unwrap().len(), 1);
}

/// Otherwise two reports of one suspect could each hold the job that the other needs next.
#[tokio::test]
async fn a_report_that_waits_for_one_of_a_suspects_jobs_holds_no_later_one() {
    let services = Services::fresh().await;
    let (site, _roles) = services.site(&[]).await;
    let [suspect, victim] = site.players().await;
    let mut games = Vec::new();
    for _ in 0..2 {
        let mut game = site.game_between(&victim, &suspect, json!({})).await;
        game.play(FOOLS_MATE).await;
        games.push(game);
    }
    games.sort_by(|a, b| a.id.cmp(&b.id));
    let (mut rival, mut observer) = (services.sql().await, services.sql().await);
    let second_job = "SELECT FROM analysis_jobs OFFSET 1";
    eventually("both jobs", async || observer.fetch_optional(second_job).await.unwrap()).await;
    rival.execute("BEGIN; SELECT FROM analysis_jobs ORDER BY game_id LIMIT 1 FOR UPDATE").await.unwrap();
    let go_on = async {
        let waiting = "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
        eventually("the report to wait", async || observer.fetch_optional(waiting).await.unwrap()).await;
        rival.execute("SELECT FROM analysis_jobs FOR UPDATE NOWAIT; COMMIT").await.unwrap();
    };
    let later = games[1].path("/report");
    tokio::join!(victim.post(&later, json!({"reason": "cheating"})), go_on).0.ok();
}
