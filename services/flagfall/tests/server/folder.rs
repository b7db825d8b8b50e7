//! A data folder that is full, read-only or taken gives a clear message, and loses nothing acknowledged.

use std::{fs, os::unix::fs::PermissionsExt};

use rustix::process::{Resource, Rlimit, geteuid, prlimit};
use serde_json::{Value, json};
use tokio::process::Command;

use crate::harness::{Game, Ran, Site, eventually, flagfall};

const ANY_PORTS: [&str; 4] = ["--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0"];

async fn moves(game: &Game) -> Value {
    let read = async || Some(game.white.get(&game.path("")).await).filter(|reply| reply.status != 503);
    eventually("the game", read).await.ok()["moves"].take()
}

#[tokio::test]
async fn a_second_process_on_the_folder_is_refused_and_the_first_plays_on() {
    let mut site = Site::standalone(&[]).await;
    let mut game = site.game(json!({})).await;
    game.play("e2e4").await;
    flagfall(site.process().folder.path(), &ANY_PORTS).await.fails_with("another flagfall is using");
    game.play("e7e5").await;
    site.process().restart().await;
    assert_eq!(moves(&game).await, json!(["e2e4", "e7e5"]));
}

#[tokio::test]
async fn a_read_only_folder_is_refused_and_left_as_it_was() {
    let mut site = Site::standalone(&[]).await;
    let mut game = site.game(json!({})).await;
    game.play("e2e4").await;
    site.process().kill();
    let data = site.process().folder.path().join("flagfall-data");
    fs::set_permissions(&data, PermissionsExt::from_mode(0o500)).unwrap();
    // Permissions bind root only once it has given up overriding them.
    let launcher = if geteuid().is_root() { &["setpriv", "--bounding-set=-dac_override"][..] } else { &["env"] };
    let mut command = Command::new(launcher[0]);
    command.args(&launcher[1..]).arg(env!("CARGO_BIN_EXE_flagfall")).args(ANY_PORTS).arg("--data-dir").arg(&data);
    Ran::of(&mut command).await.fails_with(&format!("cannot write to {}", data.display()));

    fs::set_permissions(&data, PermissionsExt::from_mode(0o700)).unwrap();
    site.process().restart().await;
    assert_eq!(moves(&game).await, json!(["e2e4"]));
}

#[tokio::test]
async fn on_a_full_disk_nothing_is_acknowledged_and_play_resumes_when_there_is_room() {
    let mut site = Site::standalone(&[]).await;
    let mut game = site.game(json!({})).await;
    game.play("e2e4 e7e5").await;
    // Filling a real disk takes a mount. With this limit too, the database's journal cannot grow.
    let pid = Some(site.process().pid());
    let journal = fs::metadata(site.process().folder.path().join("flagfall-data/flagfall.db-wal")).unwrap().len();
    let unlimited = prlimit(pid, Resource::Fsize, Rlimit { current: Some(journal), maximum: None }).unwrap();

    let third = game.next_move("g1f3");
    assert_eq!(game.white.post(&game.path("/move"), third.clone()).await.code(), "unavailable");
    let refusal = site.visitor.post("/api/auth/register", json!({"name": "Ann", "password": "correct horse"})).await;
    assert!(refusal.status == 503 && refusal.text.contains("disk is full"), "{refusal:?}");
    assert!(site.admin.get("/readyz").await.text.contains("disk is full"));
    assert!(site.process().log().contains("disk is full"));

    prlimit(pid, Resource::Fsize, unlimited).unwrap();
    assert_eq!(moves(&game).await, json!(["e2e4", "e7e5"]));
    let played = game.white.post(&game.path("/move"), third).await.ok();
    assert_eq!(played["move_number"], 3);
    site.process().restart().await;
    assert_eq!(moves(&game).await, json!(["e2e4", "e7e5", "g1f3"]));
}
