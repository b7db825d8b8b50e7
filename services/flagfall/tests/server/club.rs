//! A club's first start, and its settings.

use std::process::Stdio;

use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, BufReader},
    process::Command,
};

use crate::harness::{Process, Site, flagfall};

#[tokio::test]
async fn the_first_start_says_where_everything_is_and_admin_finds_the_server_unaided() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_flagfall"));
    command.args(["--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"]).current_dir(&folder).kill_on_drop(true);
    flagfall(folder.path(), &["admin", "members"]).await.fails_with("no server has run in");
    let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    for words in ["http://localhost:", "/flagfall-data", "admin-token", "flagfall admin --data-dir", "--listen"] {
        let line = lines.next_line().await.unwrap().unwrap();
        assert!(line.contains(words), "{line}");
    }
    assert!(flagfall(folder.path(), &["admin", "members"]).await.ok().starts_with("Name"));
    flagfall(folder.path(), &["admin", "members", "--admin-token", "wrong"]).await.fails_with("admin token");
    server.kill().await.unwrap();
    flagfall(folder.path(), &["admin", "members"]).await.fails_with("is the server running?");
}

#[tokio::test]
async fn the_help_and_the_completions_know_the_commands() {
    let folder = std::env::temp_dir();
    assert!(flagfall(&folder, &["--help"]).await.ok().contains("flagfall admin import members.csv"));
    for shell in ["bash", "fish", "zsh"] {
        assert!(flagfall(&folder, &["completions", shell]).await.ok().contains("reset-password"));
    }
}

#[tokio::test]
async fn settings_name_the_site_and_close_sign_up_guest_play_and_chat() {
    let mut open = Site::standalone(&[]).await;
    let guest = open.visitor.signed_in(&open.visitor.post("/api/auth/guest", Value::Null).await.ok());
    open.process().kill();
    let data = open.process().folder.path().join("flagfall-data");
    let flags = ["--site-name", " Hill  School", "--sign-up", "off", "--guests", "No", "--chat", "false"];
    let site = Site::served_by(Process::start(&[&flags[..], &["--data-dir", data.to_str().unwrap()]].concat()).await);

    let told = site.visitor.get("/api/site").await.ok();
    assert_eq!(
        json!([told["name"], told["sign_up"], told["guests"], told["chat"]]),
        json!(["Hill School", false, false, false])
    );
    let registration = json!({"name": "Ann", "password": "correct horse"});
    assert_eq!(site.visitor.post("/api/auth/register", registration).await.code(), "forbidden");
    assert_eq!(site.visitor.post("/api/auth/guest", Value::Null).await.code(), "forbidden");
    assert_eq!(guest.through(&site.visitor.address).get("/api/me").await.code(), "unauthorized");
    let mut game = site.game(json!({})).await;
    let mut socket = game.subscribe(&game.white).await;
    socket.send(json!({"type": "game.chat", "game_id": game.id, "text": "hi", "message_id": "1"})).await;
    assert_eq!(socket.next_of("error").await["code"], "forbidden");
    game.play("e2e4").await;
}
