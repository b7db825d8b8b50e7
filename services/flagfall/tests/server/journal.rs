//! A game's events on their way through the journal, read at each step by those who have no index into it.

use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Executor};

use crate::harness::{Game, Services, Site, eventually};

async fn rows(services: &Services, table: &str) -> i64 {
    let count = sqlx::query_scalar(AssertSqlSafe(format!("SELECT COUNT(*) FROM {table}")));
    count.fetch_one(&mut services.sql().await).await.unwrap()
}

/// A visitor may be shown a read that is a moment old.
async fn is_shown(site: &Site, game: &Game, plies: usize) {
    let read = async || site.visitor.get(&game.path("")).await.ok()["moves"].as_array().map(Vec::len);
    eventually("the last move", async || read().await.filter(|&shown| shown == plies)).await;
}

#[tokio::test]
async fn a_running_game_is_read_from_its_owner_and_without_one_from_the_journal() {
    let services = Services::fresh().await;
    let (gateway, mut shard) =
        tokio::join!(services.role("gateway", &[]), services.role("shard", &["--checkpoint-every-s", "600"]));
    let site = Site::served_by(gateway);
    let mut game = site.game(json!({"time_control": "30+0"})).await;
    game.play("e2e4 e7e5").await;
    is_shown(&site, &game, 2).await;
    game.play("g1f3").await;
    shard.kill();
    is_shown(&site, &game, 3).await;
    assert_eq!(rows(&services, "events").await, 0);

    services.flush_redis().await;
    shard.restart().await;
    game.play("b8c6").await;
    is_shown(&site, &game, 4).await;
}

#[tokio::test]
async fn a_game_that_spans_the_rise_of_the_level_and_a_crash_ends_as_one_row() {
    let services = Services::fresh().await;
    services.sql().await.execute("UPDATE format SET level = 1").await.unwrap();
    let (gateway, mut shard, fanout, _matchmaker) = tokio::join!(
        services.role("gateway", &[]),
        services.role("shard", &["--checkpoint-every-s", "1"]),
        services.role("fanout", &[]),
        services.role("matchmaker", &["--pack-after-s", "0"])
    );
    let site = Site { watch_address: fanout.address.clone(), ..Site::served_by(gateway) };
    let mut game = site.game(json!({"time_control": "30+0"})).await;
    let mut viewer = site.watch(&game.id).await;
    game.play("f2f3").await;
    assert!(rows(&services, "events").await > 0 && rows(&services, "journal").await == 0);

    services.sql().await.execute("UPDATE format SET level = 2").await.unwrap();
    shard.restart().await;
    game.play("e7e5").await;
    eventually("a checkpoint", async || (rows(&services, "packed_logs").await == 1).then_some(())).await;
    game.play("g2g4").await;
    shard.restart().await;
    game.play("d8h4").await;
    viewer.next_of("game.ended").await;
    for table in ["events", "tails", "journal"] {
        eventually(table, async || (rows(&services, table).await == 0).then_some(())).await;
    }
    let stored: Value = game.white.get(&game.path("")).await.ok();
    assert_eq!(stored["moves"], json!(["f2f3", "e7e5", "g2g4", "d8h4"]));
}
