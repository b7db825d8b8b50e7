//! Ratings, leaderboards, seasons and packed logs.

use flagfall_game::Moment;
use flagfall_model::Season;
use serde_json::{Value, json};

use crate::harness::{Caller, FOOLS_MATE, Services, Site, each, eventually};

in_both_modes! { overlapping_games_each_change_the_current_rating_once }

async fn board(reader: &Caller, query: &str, rows: usize) -> Value {
    eventually("the leaderboard", async || {
        let reply = Some(reader.get(&format!("/api/leaderboards/blitz{query}")).await).filter(|it| it.status == 200)?;
        Some(reply.ok()).filter(|board| board["players"].as_array().unwrap().len() == rows)
    })
    .await
}

/// Black wins. Gives the settled game.
async fn rated_game(site: &Site, white: &Caller, black: &Caller) -> Value {
    let mut game = site.game_between(white, black, json!({"mode": "rated"})).await;
    game.play(FOOLS_MATE).await;
    game.settled().await
}

async fn overlapping_games_each_change_the_current_rating_once(site: Site) {
    let [loser, first, second] = site.players().await;
    let mut games = Vec::new();
    for opponent in [&first, &second] {
        let mut game = site.game_between(&loser, opponent, json!({"mode": "rated"})).await;
        game.play("e2e4 e7e5").await;
        games.push(game);
    }
    let paths = Vec::from_iter(games.iter().map(|game| game.path("/resign")));
    futures::future::join_all(paths.iter().chain(&paths).map(|path| loser.post(path, Value::Null))).await;

    let mut rating = 1_500;
    for game in &games {
        rating += game.settled().await["white"]["rating_change"].as_i64().unwrap();
    }
    let profile = site.visitor.get(&format!("/api/players/{}", loser.name)).await.ok();
    assert_eq!(profile["ratings"]["blitz"], json!({"rating": rating, "games": 2, "provisional": true}));
    let points = site.visitor.get(&format!("/api/players/{}/ratings/blitz", loser.name)).await.ok()["points"].take();
    let mut ratings = Vec::from_iter(points.as_array().unwrap().iter().map(|point| point["rating"].as_i64().unwrap()));
    ratings.sort_unstable();
    assert!(matches!(ratings[..], [last, first] if last == rating && last < first && first < 1_500), "{points}");
}

#[tokio::test]
async fn a_season_ranks_by_the_rating_gained_in_its_month_and_boards_survive_the_loss_of_redis() {
    let services = Services::fresh().await;
    let (gateway, _shard, _matchmaker) =
        tokio::join!(services.role("gateway", &[]), services.role("shard", &[]), services.role("matchmaker", &[]));
    let site = Site::served_by(gateway);
    let [master, novice, third] = site.rated_players([2_800, 1_000, 1_500]).await;

    // A game of an earlier month: it is played now, and then filed under that month.
    let long_ago = rated_game(&site, &novice, &third).await;
    let refile = sqlx::query("UPDATE season_gains SET season = '2020-01'");
    refile.execute(&mut services.sql().await).await.unwrap();
    let upset = rated_game(&site, &master, &novice).await;
    let this_month = Season::at(Moment(upset["created_at_ms"].as_i64().unwrap()));

    services.flush_redis().await;
    let season = board(&master, &format!("?season={this_month}"), 2).await;
    assert_eq!(each(&season["players"], "/name"), [&novice.name, &master.name]);
    assert_eq!(season["players"][0]["gain"], upset["black"]["rating_change"]);
    assert_eq!((&season["me"]["rank"], &season["me"]["gain"]), (&json!(2), &upset["white"]["rating_change"]));
    let earlier = board(&master, "?season=2020-01", 2).await;
    assert_eq!(each(&earlier["players"], "/name"), [&third.name, &novice.name]);
    assert_eq!((&earlier["players"][0]["gain"], &earlier["me"]), (&long_ago["black"]["rating_change"], &Value::Null));
    assert_eq!(board(&novice, "", 3).await["players"][0]["name"], master.name);
    assert_eq!(novice.get("/api/leaderboards/blitz?season=May").await.code(), "bad_request");
}

#[tokio::test]
async fn leaderboards_are_rebuilt_after_a_restart() {
    let mut site = Site::standalone(&[]).await;
    let [white, black] = site.players().await;
    rated_game(&site, &white, &black).await;
    let before = (board(&white, "", 2).await, board(&white, "?season=current", 2).await);
    site.process().restart().await;
    assert_eq!((board(&white, "", 2).await, board(&white, "?season=current", 2).await), before);
    assert_eq!(each(&before.0["players"], "/name"), [&black.name, &white.name]);
}

#[tokio::test]
async fn a_packed_game_reads_as_before_and_still_knows_its_keys() {
    let services = Services::fresh().await;
    sqlx::query("UPDATE format SET level = 1").execute(&mut services.sql().await).await.unwrap();
    let (gateway, mut shard) = tokio::join!(services.role("gateway", &[]), services.role("shard", &[]));
    let site = Site::served_by(gateway);
    let mut game = site.game(json!({})).await;
    game.play("f2f3 e7e5 g2g4").await;
    let mate = game.next_move("d8h4");
    let first_reply = game.black.post(&game.path("/move"), mate.clone()).await.ok();
    let read =
        async || (game.white.get(&game.path("/moves")).await.ok(), game.white.get(&game.path("/pgn")).await.text);
    let before = read().await;

    let _matchmaker = services.role("matchmaker", &["--pack-after-s", "0"]).await;
    let mut sql = services.sql().await;
    eventually("the events to go", async || {
        let rows: i64 = sqlx::query_scalar("SELECT COUNT(*) FROM events").fetch_one(&mut sql).await.unwrap();
        (rows == 0).then_some(())
    })
    .await;
    shard.restart().await;
    assert_eq!(read().await, before);
    let repeat = async || Some(game.black.post(&game.path("/move"), mate.clone()).await).filter(|it| it.status != 503);
    let repeated = eventually("the repeat's answer", repeat).await.ok();
    assert_eq!((&repeated["seq"], &repeated["san"]), (&first_reply["seq"], &json!("Qh4#")));
}
