//! Lag credit is what the server measures, and never more than its cap.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{
        TcpListener, TcpStream,
        tcp::{OwnedReadHalf, OwnedWriteHalf},
    },
    time::sleep,
};

use crate::harness::{Site, Socket, eventually};

const BASE_MS: u64 = 300_000;
const CAP_MS: u64 = 500;

/// Gives the address of a proxy that holds everything for this long, each way.
async fn delaying_proxy(server: &str, delay: Duration) -> String {
    async fn relay(mut from: OwnedReadHalf, mut to: OwnedWriteHalf, delay: Duration) -> std::io::Result<()> {
        let mut bytes = Vec::new();
        while from.read_buf(&mut bytes).await? > 0 {
            sleep(delay).await;
            to.write_all(&std::mem::take(&mut bytes)).await?;
        }
        Ok(())
    }
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let server = server.to_owned();
    let address = listener.local_addr().unwrap().to_string();
    tokio::spawn(async move {
        let near = listener.accept().await.unwrap().0;
        let far = TcpStream::connect(server).await.unwrap();
        let (near_in, near_out) = near.into_split();
        let (far_in, far_out) = far.into_split();
        tokio::try_join!(relay(near_in, far_out, delay), relay(far_in, near_out, delay))
    });
    address
}

async fn measured_at_least(socket: &mut Socket, least_ms: u64) {
    eventually("a measured round trip", async || {
        socket.send(json!({"type": "ping"})).await;
        (number(&socket.next_of("pong").await["round_trip_ms"]) >= least_ms).then_some(())
    })
    .await;
}

fn number(value: &Value) -> u64 {
    value.as_u64().unwrap()
}

async fn site() -> Site {
    // On a busy machine a stall would give time back too.
    Site::standalone(&["--outage-credit", "false"]).await
}

#[tokio::test]
async fn a_player_behind_a_slow_link_is_credited_its_round_trip() {
    let site = site().await;
    let mut game = site.game(json!({"time_control": "5+0"})).await;
    let proxy = delaying_proxy(&game.white.address, Duration::from_millis(100)).await;
    let mut socket = game.subscribe(&game.white.through(&proxy)).await;
    measured_at_least(&mut socket, 200).await;
    socket.send(game.next_move("e2e4")).await;
    let credit_ms = number(&socket.next_of("game.move").await["lag_credit_ms"]);
    assert!((200..=CAP_MS).contains(&credit_ms), "{credit_ms}");
    assert_eq!(site.visitor.get(&game.path("/moves")).await.ok()["moves"][0]["lag_credit_ms"], credit_ms);
}

#[tokio::test]
async fn a_player_who_delays_pongs_and_backdates_a_move_gains_only_the_cap() {
    let site = site().await;
    let mut game = site.game(json!({"time_control": "5+0"})).await;
    let mut socket = Socket::open(&game.white.socket_url()).await;
    socket.pong_delay = Duration::from_millis(700);
    measured_at_least(&mut socket, 700).await;
    socket.send(json!({"type": "game.subscribe", "game_id": game.id})).await;
    let told_at = socket.next_of("game.state").await["game"]["server_now_ms"].clone();

    sleep(Duration::from_millis(1_000)).await;
    let mut sent = game.next_move("e2e4");
    sent["client_sent_at_ms"] = told_at;
    socket.send(sent).await;
    let moved = socket.next_of("game.move").await;
    assert_eq!(moved["lag_credit_ms"], CAP_MS);
    // The server's clock is corrected by a few milliseconds as it runs.
    assert!(number(&moved["clock"]["white_ms"]) <= BASE_MS - 1_000 + CAP_MS + 20, "{moved}");
}

#[tokio::test]
async fn delayed_pongs_earn_no_more_than_the_sockets_quickest_answer_to_a_move() {
    let site = site().await;
    let mut game = site.game(json!({"time_control": "5+0"})).await;
    let mut socket = Socket::open(&game.black.socket_url()).await;
    socket.pong_delay = Duration::from_millis(1_500);
    measured_at_least(&mut socket, 1_500).await;
    socket.send(json!({"type": "game.subscribe", "game_id": game.id})).await;
    socket.next_of("game.state").await;
    // An answer that waits behind a delayed pong is slow too, so it may take several.
    let mut credits = Vec::new();
    for file in "abcdefgh".chars() {
        game.play(&format!("{file}2{file}3")).await;
        socket.next_of("game.move").await;
        socket.send(game.next_move(&format!("{file}7{file}6"))).await;
        credits.push(number(&socket.next_of("game.move").await["lag_credit_ms"]));
    }
    assert!(credits.iter().any(|&ms| ms < CAP_MS), "{credits:?}");
}

#[tokio::test]
async fn a_slow_second_device_buys_no_time() {
    let site = site().await;
    let mut game = site.game(json!({"time_control": "5+0"})).await;
    game.play("e2e4 e7e5").await;
    let proxy = delaying_proxy(&game.white.address, Duration::from_millis(250)).await;
    let mut phone = game.subscribe(&game.white.on_device("phone").through(&proxy)).await;
    measured_at_least(&mut phone, CAP_MS).await;
    let mut fast = game.subscribe(&game.white).await;
    fast.send(game.next_move("g1f3")).await;
    let credit_ms = number(&fast.next_of("game.move").await["lag_credit_ms"]);
    assert!(credit_ms < CAP_MS, "{credit_ms}");
}
