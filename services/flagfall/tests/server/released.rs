//! What a release has stored and published must keep working. `tests/released` has a folder for each such release.

mod openapi;
mod protobuf;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::{Value, json};

use crate::harness::{Caller, Process, Services, Site, eventually, flagfall};

fn releases() -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released");
    let releases = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    assert!(!releases.is_empty());
    releases
}

fn unpack(release: &Path, name: &str) -> Vec<u8> {
    zstd::decode_all(fs::File::open(release.join(format!("{name}.zst"))).unwrap()).unwrap()
}

/// Whether `now` says all that `then` did. A later release may add fields.
fn says_all(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            then.iter().all(|(name, then)| now.get(name).is_some_and(|now| says_all(now, then)))
        }
        (Value::Array(now), Value::Array(then)) => {
            now.len() == then.len() && now.iter().zip(then).all(|(now, then)| says_all(now, then))
        }
        _ => now == then,
    }
}

/// `answers.json` has what the release answered to a member, and a game that it left running.
async fn answers_as_it_did(site: &Site, release: &Path) {
    let stored: Value = serde_json::from_slice(&fs::read(release.join("answers.json")).unwrap()).unwrap();
    let member: Caller =
        site.visitor.signed_in(&site.visitor.post("/api/auth/login", stored["login"].clone()).await.ok());
    for (path, then) in stored["answers"].as_object().unwrap() {
        let read = async || Some(member.get(path).await).filter(|reply| reply.status != 503);
        let text = eventually(path, read).await.text;
        let now = serde_json::from_str(&text).unwrap_or(Value::String(text));
        assert!(says_all(&now, then), "{path} was {then} and is {now}");
    }
    let running = &stored["running"];
    let token = site.visitor.signed_in(running);
    // The recording named no device, so its lease is the token's own.
    let played = token.on_device("").post(running["path"].as_str().unwrap(), running["move"].clone()).await.ok();
    assert_eq!(played["fen"], running["fen"]);
    let mut socket = token.socket().await;
    socket.send(json!({"type": "game.subscribe", "game_id": played["game_id"]})).await;
    assert_eq!(socket.next_of("game.chat").await["text"], running["chat"]);
}

#[tokio::test]
async fn a_released_data_folder_opens_whole() {
    for release in releases() {
        let folder = tempfile::tempdir().unwrap();
        let database = unpack(&release, "flagfall.db");
        fs::write(folder.path().join("flagfall.db"), database).unwrap();
        let server = Process::start(&["--data-dir", folder.path().to_str().unwrap()]).await;
        answers_as_it_did(&Site::served_by(server), &release).await;
    }
}

#[tokio::test]
async fn a_released_postgres_database_opens_whole() {
    for release in releases() {
        let services = Services::blank().await;
        let dump = unpack(&release, "postgres.sql");
        let script = sqlx::AssertSqlSafe(String::from_utf8(dump).unwrap());
        sqlx::raw_sql(script).execute(&mut services.sql().await).await.unwrap();
        services.database().migrate().await.unwrap();
        let (gateway, _shard, _matchmaker) =
            tokio::join!(services.role("gateway", &[]), services.role("shard", &[]), services.role("matchmaker", &[]));
        answers_as_it_did(&Site::served_by(gateway), &release).await;
    }
}

#[tokio::test]
async fn a_released_backup_restores() {
    for release in releases() {
        let folder = tempfile::tempdir().unwrap();
        let backup = release.join("backup");
        flagfall(folder.path(), &["restore", backup.to_str().unwrap(), "--data-dir", "data"]).await.ok();
        let server = Process::start(&["--data-dir", folder.path().join("data").to_str().unwrap()]).await;
        answers_as_it_did(&Site::served_by(server), &release).await;
    }
}
