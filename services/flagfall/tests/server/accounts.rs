//! Passwords, sessions and personal tokens.

use serde_json::{Value, json};

use crate::harness::{Caller, Response, Site, each, eventually, unique};

in_both_modes! {
    a_guest_who_registers_keeps_their_seat,
    a_new_password_revokes_personal_tokens_if_asked_to,
    a_new_password_signs_every_other_device_out,
    a_personal_token_cannot_set_a_first_password,
    a_personal_token_plays_until_it_is_revoked,
    logging_out_ends_that_session_alone,
    a_name_is_the_same_in_any_case_and_spacing,
}

async fn log_in(site: &Site, name: &str, password: &str) -> Response {
    site.visitor.post("/api/auth/login", json!({"name": name, "password": password})).await
}

/// In a cluster another gateway may answer first.
async fn is_signed_out(caller: &Caller) {
    eventually("a refusal", async || (caller.get("/api/me").await.code() == "unauthorized").then_some(())).await;
}

async fn a_new_password_signs_every_other_device_out(site: Site) {
    let laptop = site.register("first password").await;
    let phone = laptop.signed_in(&log_in(&site, &laptop.name, "first password").await.ok());
    let script = laptop.signed_in(&laptop.post("/api/me/tokens", json!({"label": "script"})).await.ok());
    let mut socket = phone.socket().await;

    let change = |current: &str| json!({"current_password": current, "new_password": "second password"});
    assert_eq!(laptop.post("/api/auth/password", change("a wrong guess")).await.code(), "forbidden");
    laptop.post("/api/auth/password", change("first password")).await.ok();

    assert_eq!(socket.close_code().await, 1008);
    is_signed_out(&phone).await;
    assert_eq!([laptop.get("/api/me").await.code(), script.get("/api/me").await.code()], ["ok", "ok"]);
    assert_eq!(log_in(&site, &laptop.name, "first password").await.code(), "unauthorized");
    assert_eq!(log_in(&site, &laptop.name, "second password").await.code(), "ok");
}

async fn a_personal_token_cannot_set_a_first_password(site: Site) {
    let [owner] = site.players().await;
    let first = json!({"new_password": "first password"});
    for wanted in [json!({"label": "any"}), json!({"label": "narrow", "scopes": ["follow:read"]})] {
        let script = owner.signed_in(&owner.post("/api/me/tokens", wanted).await.ok());
        assert_eq!(script.post("/api/auth/password", first.clone()).await.code(), "forbidden");
    }
    owner.post("/api/auth/password", first).await.ok();
    assert_eq!(log_in(&site, &owner.name, "first password").await.code(), "ok");
}

async fn a_personal_token_plays_until_it_is_revoked(site: Site) {
    let owner = site.register("a password").await;
    let [opponent] = site.players().await;
    let made = owner.post("/api/me/tokens", json!({"label": "my board"})).await.ok();
    let board = owner.signed_in(&made);
    let listed = owner.get("/api/me/tokens").await;
    assert!(!listed.text.contains(&board.token), "a token is shown only once");
    assert_eq!(each(&listed.ok()["tokens"], "/label"), ["my board"]);

    site.game_between(&board, &opponent, json!({})).await.play("e2e4").await;
    assert_eq!(board.post("/api/me/tokens", json!({"label": "another"})).await.code(), "forbidden");

    let mut socket = board.socket().await;
    let path = format!("/api/me/tokens/{}", made["id"].as_str().unwrap());
    assert_eq!(opponent.delete(&path).await.code(), "not_found");
    owner.delete(&path).await.ok();
    assert_eq!(socket.close_code().await, 1008);
    is_signed_out(&board).await;
    assert_eq!(owner.get("/api/me/tokens").await.ok()["tokens"], json!([]));
}

async fn logging_out_ends_that_session_alone(site: Site) {
    let laptop = site.register("a password").await;
    let phone = laptop.signed_in(&log_in(&site, &laptop.name, "a password").await.ok());
    phone.post("/api/auth/logout", Value::Null).await.ok();
    is_signed_out(&phone).await;
    assert_eq!(laptop.get("/api/me").await.ok()["player"]["name"], laptop.name);
}

async fn a_name_is_the_same_in_any_case_and_spacing(site: Site) {
    let name = unique("Ладья Rook");
    let register =
        |name: String| site.visitor.post("/api/auth/register", json!({"name": name, "password": "12345678"}));
    register(name.clone()).await.ok();
    assert_eq!(register(name.to_lowercase().replace(' ', "")).await.code(), "name_taken");
    let signed_in = log_in(&site, &format!("{} ", name.to_uppercase()), "12345678").await.ok();
    assert_eq!(signed_in["player"]["name"], name);
}

#[tokio::test]
async fn guessing_a_password_is_soon_refused_and_no_secret_is_stored_or_logged() {
    let mut site = Site::standalone(&["--log", "debug"]).await;
    let member = site.register("the real password").await;
    let mut answers = Vec::new();
    while answers.last().is_none_or(|code| code == "unauthorized") && answers.len() < 30 {
        answers.push(log_in(&site, &member.name, "a guess at it").await.code());
    }
    assert_eq!(answers.last().unwrap(), "rate_limited");
    assert!(answers.len() > 10, "a few typing errors are allowed: {answers:?}");

    let process = site.process();
    let files = std::fs::read_dir(process.folder.path().join("flagfall-data")).unwrap();
    let stored = Vec::from_iter(files.flat_map(|file| std::fs::read(file.unwrap().path()).unwrap_or_default()));
    let written = process.log() + &String::from_utf8_lossy(&stored);
    assert!(written.contains(&member.name) && written.contains("$argon2id$"));
    assert!(!written.contains("the real password") && !written.contains(&member.token));
}

async fn a_guest_who_registers_keeps_their_seat(site: Site) {
    let guest = site.visitor.signed_in(&site.visitor.post("/api/auth/guest", json!({})).await.ok());
    let [other] = site.players().await;
    let mut game = site.game_between(&guest, &other, json!({})).await;
    game.play("e2e4 e7e5").await;
    let mut watcher = site.watch(&game.id).await;
    let name = crate::harness::unique("m");
    let body = json!({"name": name, "password": "correct horse", "keep_guest": true});
    game.white = guest.signed_in(&guest.post("/api/auth/register", body.clone()).await.ok());
    game.play("g1f3").await;
    watcher.next_where("the new name", |message| message["game"]["white"]["name"] == name).await;
    assert!(game.white.post("/api/auth/register", body).await.status >= 400, "a member is no guest");
}

async fn a_new_password_revokes_personal_tokens_if_asked_to(site: Site) {
    let player = site.register("correct horse").await;
    let bot = player.signed_in(&player.post("/api/me/tokens", json!({"label": "bot"})).await.ok());
    let change =
        |revoke| json!({"current_password": "correct horse", "new_password": "correct horse", "revoke_tokens": revoke});
    player.post("/api/auth/password", change(false)).await.ok();
    bot.get("/api/me").await.ok();
    player.post("/api/auth/password", change(true)).await.ok();
    crate::harness::eventually("the revocation", async || (bot.get("/api/me").await.status == 401).then_some(())).await;
}
