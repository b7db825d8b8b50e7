//! The three promises hold for clients that know nothing of keys, leases or failovers.

use rustix::process::Signal;
use serde_json::{Value, json};

use super::{EVENTS, act, follow, pick};
use crate::harness::{Services, Site, eventually};

in_both_modes!(
    a_move_that_is_sent_again_plays_nothing,
    yes_both_offers_and_accepts,
    opening_a_games_stream_lets_one_write_take_the_seat,
);

async fn a_move_that_is_sent_again_plays_nothing(site: Site) {
    let game = site.game(json!({})).await;
    let white = &game.white;
    let black = &game.black;
    let (first, second) = tokio::join!(act(white, &game, "move/f2f3"), act(white, &game, "move/f2f3"));
    assert_eq!([first.ok(), second.ok()], [json!({"ok": true}), json!({"ok": true})]);
    assert_eq!(act(white, &game, "move/g2g4").await.status, 400);
    for (player, uci) in [(black, "e7e5"), (white, "f2f3"), (white, "g2g4"), (black, "d8h4"), (black, "d8h4")] {
        act(player, &game, &format!("move/{uci}")).await.ok();
    }
    assert_eq!(white.get(&game.path("")).await.ok()["moves"], json!(["f2f3", "e7e5", "g2g4", "d8h4"]));
    assert_eq!(follow(white, &game).await.rest().await, [Value::Null; 0]);
    let [stranger] = site.players().await;
    assert_eq!(stranger.get(&format!("/api/bot/game/stream/{}", game.id)).await.status, 403);
}

async fn yes_both_offers_and_accepts(site: Site) {
    let game = site.game(json!({})).await;
    let white = &game.white;
    let black = &game.black;
    let mut stream = follow(&game.black, &game).await;
    act(white, &game, "move/e2e4").await.ok();
    act(white, &game, "takeback/yes").await.ok();
    stream.next_where("the takeback offer", |line| line["wtakeback"] == true).await;
    act(black, &game, "takeback/yes").await.ok();
    assert_eq!(stream.next_of("gameState").await["moves"], "");

    act(white, &game, "move/e2e4?offeringDraw=True").await.ok();
    assert_eq!(stream.next_where("the draw offer", |line| line["wdraw"] == true).await["moves"], "e2e4");
    act(black, &game, "draw/no").await.ok();
    assert_eq!(stream.next_of("gameState").await["wdraw"], false);
    assert_eq!(act(white, &game, "claim-victory/").await.status, 400);
    act(black, &game, "draw/yes").await.ok();
    act(white, &game, "draw/yes").await.ok();
    assert_eq!(stream.rest().await.last().unwrap()["status"], "draw");
}

async fn opening_a_games_stream_lets_one_write_take_the_seat(site: Site) {
    let game = site.game(json!({})).await;
    let board = game.white.on_device("board");
    let mut page = game.subscribe(&game.white).await;
    assert_eq!(page.next_of("game.lease").await["writer"], true);
    assert_eq!(act(&board, &game, "move/e2e4").await.status, 400);

    let _stream = follow(&board, &game).await;
    act(&board, &game, "move/e2e4").await.ok();
    assert_eq!(page.next_of("game.lease").await["writer"], false);
    game.white.post(&game.path("/takeover"), Value::Null).await.ok();
    assert_eq!(act(&board, &game, "resign").await.status, 400);
}

#[tokio::test]
async fn streams_outlive_a_shard_and_a_stopping_gateway_sends_the_bot_back_to_its_game() {
    let services = Services::fresh().await;
    let (mut shard, one, other) =
        tokio::join!(services.role("shard", &[]), services.role("gateway", &[]), services.role("gateway", &[]));
    let mut site = Site::served_by(one);
    let mut game = site.game(json!({})).await;
    game.play("e2e4").await;
    let bot_elsewhere = game.black.through(&other.address);
    let mut events = bot_elsewhere.stream(EVENTS).await;
    let mut stream = follow(&game.black, &game).await;
    events.next_of("gameStart").await;

    shard.restart().await;
    let play = async || Some(act(&game.black, &game, "move/e7e5").await).filter(|reply| reply.status != 503);
    eventually("the move's answer", play).await.ok();
    stream.next_where("the move", |line| line["moves"] == "e2e4 e7e5").await;

    site.process().signal(Signal::TERM);
    assert!(stream.until_cut().await.iter().all(|line| line["status"] == "started" || line["type"] == "opponentGone"));
    assert_eq!(events.until_cut().await, [Value::Null; 0], "the new owner's greeting is no second gameStart");
    bot_elsewhere.stream(EVENTS).await.next_of("gameStart").await;
}

#[tokio::test]
async fn a_crash_that_takes_only_the_games_stream_sends_the_bot_back_to_its_game() {
    let services = Services::fresh().await;
    let (_shard, _matchmaker, one, other) = tokio::join!(
        services.role("shard", &[]),
        services.role("matchmaker", &[]),
        services.role("gateway", &[]),
        services.role("gateway", &[])
    );
    let mut site = Site::served_by(one);
    let mut game = site.game(json!({})).await;
    game.play("e2e4 e7e5").await;
    let mut events = game.black.through(&other.address).stream(EVENTS).await;
    events.next_of("gameStart").await;
    let _stream = follow(&game.black, &game).await;
    let is_noted = async || sqlx::query("SELECT 1 FROM game_streams").fetch_optional(&mut services.sql().await).await;
    eventually("the stream to be noted", async || is_noted().await.unwrap()).await;

    site.process().kill();
    assert_eq!(pick(&events.next_of("gameStart").await["game"], "id lastMove"), json!([game.id, "e7e5"]));
}

#[tokio::test]
async fn an_opponents_absence_is_counted_down_and_then_a_win_or_a_draw_is_claimed() {
    let site = Site::standalone(&[]).await;
    let claim = async |what: &str| {
        let mut game = site.game(json!({"time_control": "2+0"})).await;
        let mut stream = follow(&game.black, &game).await;
        let mut socket = game.subscribe(&game.white).await;
        game.play("e2e4 e7e5").await;
        stream.next_where("both moves", |line| line["moves"] == "e2e4 e7e5").await;
        socket.close().await;
        assert_eq!(act(&game.black, &game, what).await.status, 400);
        stream.next_where("the countdown's end", |line| line["claimWinInSeconds"] == 0).await;
        act(&game.black, &game, what).await.ok();
        pick(stream.rest().await.last().unwrap(), "status winner")
    };
    let ends = tokio::join!(claim("claim-victory"), claim("claim-draw"));
    assert_eq!(ends, (json!(["timeout", "black"]), json!(["timeout", null])));
}
