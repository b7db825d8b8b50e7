//! A client that floods, says nothing or never reads is stopped, and plays no part in anyone else's game.

mod every_route;
mod extremes;

use futures::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    net::{TcpSocket, TcpStream},
    time::timeout,
};

use crate::harness::{PATIENCE, Site, Socket, eventually};

#[tokio::test]
async fn one_address_cannot_hold_every_connection() {
    rlimit::increase_nofile_limit(u64::MAX).unwrap();
    let site = Site::standalone(&[]).await;
    let connect = async || {
        let socket = TcpSocket::new_v4().unwrap();
        socket.bind("127.99.0.2:0".parse().unwrap()).unwrap();
        socket.connect(site.visitor.address.parse().unwrap()).await.unwrap()
    };
    let mut silent = Vec::new();
    for _ in 0..2_000 {
        silent.push(connect().await);
    }
    let mut refusal = String::new();
    connect().await.read_to_string(&mut refusal).await.unwrap();
    assert!(refusal.starts_with("HTTP/1.1 429") && refusal.contains("may have 2000"), "{refusal}");
    site.game(json!({})).await.play("e2e4").await;
}

#[tokio::test]
async fn a_player_who_floods_is_refused_but_can_still_move() {
    let site = Site::standalone(&[]).await;
    let mut game = site.game(json!({"time_control": "60+0"})).await;
    game.play("e2e4 e7e5").await;
    let mut socket = game.subscribe(&game.white).await;
    for _ in 0..400 {
        socket.send(json!({"type": "game.draw", "game_id": game.id, "action": "decline"})).await;
    }
    socket.send(game.next_move("g1f3")).await;
    let mut codes = Vec::new();
    loop {
        let heard = socket.next_where("an answer", |it| it["type"] == "error" || it["type"] == "game.move").await;
        match heard["code"].as_str() {
            Some(code) => codes.push(code.to_owned()),
            None => break,
        }
    }
    assert!(codes.iter().any(|code| code == "rate_limited"), "{codes:?}");
    game.play("b8c6 f1b5").await;
}

#[tokio::test]
async fn more_moves_than_anyone_could_play_are_each_answered_and_so_is_the_legal_one_after_them() {
    let site = Site::standalone(&[]).await;
    let mut game = site.game(json!({"time_control": "60+0"})).await;
    let first = game.next_move("e2e4");
    let path = game.path("/move");
    for _ in 0..6 {
        let repeats = join_all((0..100).map(|_| game.white.post(&path, first.clone()))).await;
        assert!(repeats.iter().all(|reply| reply.status == 200));
    }
    game.play("e7e5 g1f3").await;
}

#[tokio::test]
async fn each_of_a_burst_of_subscriptions_is_answered() {
    let site = Site::standalone(&[]).await;
    let mut game = site.game(json!({})).await;
    let mut socket = game.subscribe(&game.white).await;
    for _ in 0..50 {
        socket.send(json!({"type": "game.subscribe", "game_id": game.id})).await;
    }
    for _ in 0..50 {
        socket.next_of("game.state").await;
    }
    game.play("e2e4").await;
    assert_eq!(
        socket.next_where("the move", |it| it["type"] == "game.state" || it["type"] == "game.move").await["uci"],
        "e2e4"
    );
}

#[tokio::test]
async fn a_socket_that_never_reads_is_dropped_and_its_game_goes_on() {
    let mut site = Site::standalone(&[]).await;
    // Synthetic players meet no rate limit, so the buffers fill quickly.
    let made = site.admin.post("/admin/players", json!({"players": [{"synthetic": true}, {"synthetic": true}]})).await;
    let made = made.ok();
    let [white, black] = [0, 1].map(|index| site.visitor.signed_in(&made["players"][index]));
    let mut game = site.game_between(&white, &black, json!({"time_control": "60+0"})).await;
    game.play("e2e4 e7e5").await;
    let mut deaf = game.subscribe(&white).await;
    for id in 0..100 {
        let text = "♞".repeat(500);
        deaf.send(json!({"type": "game.chat", "game_id": game.id, "message_id": id.to_string(), "text": text})).await;
    }
    deaf.next_where("the last line", |message| message["message_id"] == "99").await;
    for _ in 0..200 {
        deaf.send(json!({"type": "game.subscribe", "game_id": game.id})).await;
    }
    let process = site.process();
    eventually("the socket to be dropped", async || (process.metric("flagfall_sockets").await == 0.0).then_some(()))
        .await;
    game.play("g1f3").await;
}

#[tokio::test]
async fn a_body_or_message_that_is_too_large_or_too_deep_is_refused_and_changes_nothing() {
    let site = Site::standalone(&[]).await;
    let mut game = site.game(json!({})).await;
    let deep = (0..200).fold(Value::Null, |inner, _| json!([inner]));
    let resign = async |body| game.white.post(&game.path("/resign"), body).await.code();
    assert_eq!(resign(json!({"padding": "x".repeat(65_536)})).await, "too_large");
    let skipped = format!(r#"{{"time_control": "5+0", "unknown": {}{}}}"#, "[".repeat(30_000), "]".repeat(30_000));
    let invite = game.white.request(Method::POST, "/api/chess/challenges", &Value::Null).body(skipped);
    assert_eq!(invite.send().await.unwrap().status(), 201, "a field that is not read may be of any depth");

    let mut socket = game.subscribe(&game.white).await;
    socket.send(json!({"type": "game.resign", "game_id": game.id, "padding": deep})).await;
    assert_eq!(socket.next_of("error").await["code"], "bad_request");
    socket.send(json!({"type": "game.resign", "game_id": game.id, "padding": "x".repeat(65_536)})).await;
    assert!(matches!(socket.close_code().await, 1009 | 1006));
    let mut stranger = Socket::open(&format!("ws://{}/ws/chess", site.visitor.address)).await;
    stranger.send(json!({"type": "auth", "token": "x".repeat(65_536)})).await;
    assert!(matches!(stranger.close_code().await, 1009 | 1006));
    game.play("e2e4").await;
}

#[tokio::test]
async fn a_request_that_is_too_large_is_refused_by_its_head_alone() {
    let site = Site::standalone(&[]).await;
    let padding = format!("x-padding: {}", "x".repeat(40_000));
    for (header, status) in [("content-length: 10000000000", "413"), (&padding, "431")] {
        let mut stream = TcpStream::connect(&site.visitor.address).await.unwrap();
        let head = format!("POST /api/auth/login HTTP/1.1\r\nhost: test\r\n{header}\r\n\r\n");
        stream.write_all(head.as_bytes()).await.unwrap();
        let line = timeout(PATIENCE, BufReader::new(stream).lines().next_line()).await.unwrap().unwrap().unwrap();
        assert!(line.starts_with(&format!("HTTP/1.1 {status}")), "{line}");
    }
}

#[tokio::test]
async fn a_body_that_is_a_little_too_large_is_refused_at_once_and_its_connection_goes_on() {
    let site = Site::standalone(&[]).await;
    let (reader, mut writer) = TcpStream::connect(&site.visitor.address).await.unwrap().into_split();
    let mut lines = BufReader::new(reader).lines();
    let head = "POST /api/auth/login HTTP/1.1\r\nhost: test\r\ncontent-length: 300000\r\n\r\n".to_owned();
    for (sent, status) in [(head, "413"), (" ".repeat(300_000) + "GET /api/me HTTP/1.1\r\nhost: test\r\n\r\n", "401")] {
        writer.write_all(sent.as_bytes()).await.unwrap();
        let mut line = String::new();
        while !line.contains("HTTP/1.1") {
            line = timeout(PATIENCE, lines.next_line()).await.unwrap().unwrap().expect("the connection is open");
        }
        assert!(line.contains(&format!("HTTP/1.1 {status}")), "{line}");
    }
}

#[tokio::test]
async fn guessing_the_admin_token_is_logged_and_soon_refused() {
    let mut site = Site::standalone(&[]).await;
    let mut guesses = (0..1_000).map(|number| site.admin.signed_in(&json!({"token": format!("guess-{number}")})));
    while guesses.next().expect("a limit").get("/admin/games").await.code() == "unauthorized" {}
    assert!(site.process().metric("flagfall_admin_guesses_total").await >= 30.0);
    let log = site.process().log();
    assert!(log.contains("wrong admin token") && !log.contains("guess-"), "{log}");
}
