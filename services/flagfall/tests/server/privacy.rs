//! Taking one's data, closing an account, and retention.

use std::num::NonZeroU16;

use flagfall_game::Moment;
use flagfall_model::SiteSettings;
use flagfall_store::{Bridge, Cells};
use serde_json::{Value, json};
use sqlx::{Connection, SqliteConnection};

use crate::harness::{FOOLS_MATE, Services, Site, each, eventually, flagfall, unique};

const PASSWORD: &str = "a long password";

in_both_modes!(an_export_has_all_of_a_players_own_and_nothing_of_anothers);

async fn an_export_has_all_of_a_players_own_and_nothing_of_anothers(site: Site) {
    let member = site.register(PASSWORD).await;
    assert_eq!(member.get("/api/me/export").await.ok()["games"], json!([]));
    let [other] = site.players().await;
    let pairs = vec![json!({"white": other.name, "black": member.name}); 100];
    site.admin.post("/admin/games", json!({"pairs": pairs, "time_control": null})).await.ok();
    let game = site.game_between(&member, &other, json!({})).await;
    assert_eq!([game.say(&member, "mine").await, game.say(&other, "theirs").await], ["ok"; 2]);
    member.put(&game.path("/note"), json!({"text": "a note"})).await.ok();
    member.post(&game.path("/report"), json!({"reason": "abuse", "text": "by me"})).await.ok();
    other.post(&game.path("/report"), json!({"reason": "abuse", "text": "about me"})).await.ok();
    member.put(&format!("/api/me/friends/{}", other.name), Value::Null).await.ok();

    let export = member.get("/api/me/export").await.ok();
    assert_eq!(each(&export["games"], "/game/game_id").len(), 101);
    let texts = [&export["games"][0]["chat"], &export["notes"], &export["reports"]].map(|list| each(list, "/text"));
    assert_eq!(texts, [["mine"], ["a note"], ["by me"]]);
    assert_eq!(each(&export["friends"]["outgoing"], "/name"), [&other.name]);
    let script = member.signed_in(&member.post("/api/me/tokens", json!({"label": "script"})).await.ok());
    assert_eq!(script.get("/api/me/export").await.code(), "forbidden");
    assert_eq!(script.post("/api/me/close", json!({"password": PASSWORD})).await.code(), "forbidden");
}

/// Has a member's two names written wherever anyone can write, and the member close their account.
async fn leave(site: &Site) -> [String; 2] {
    let member = site.register(PASSWORD).await;
    let names = [member.name.clone(), unique("Иван ")];
    let gossip = format!("{} is {}!", names[0].to_uppercase(), names[1].to_uppercase());
    let [other] = site.players().await;
    let mut game = site.game_between(&member, &other, json!({"mode": "rated"})).await;
    assert_eq!(game.say(&other, &gossip).await, "ok");
    game.play(FOOLS_MATE).await;
    for reason in ["abuse", "other"] {
        other.post(&game.path("/report"), json!({"reason": reason, "text": gossip})).await.ok();
    }
    member.post("/api/me/tokens", json!({"label": names[0]})).await.ok();
    crate::harness::Tournament::make(&other, std::slice::from_ref(&member), json!({})).await;
    site.administer(&["rename", &names[0], &names[1], "--reason", &gossip]).await.ok();
    site.administer(&["warn", &names[1], &gossip]).await.ok();
    site.administer(&["warn", &other.name, &gossip]).await.ok();
    assert_eq!(member.post("/api/me/close", Value::Null).await.reason(), "wrong_password");
    member.post("/api/me/close", json!({"password": PASSWORD})).await.ok();
    assert!(site.admin.get("/admin/audit").await.text.contains(" is Anonymous-"));
    names
}

async fn assert_not_in_a_backup(names: [String; 2], place: &[&str]) {
    let folder = tempfile::tempdir().unwrap();
    flagfall(folder.path(), &[&["backup", "later"], place].concat()).await.ok();
    let backup = zstd::decode_all(std::fs::File::open(folder.path().join("later")).unwrap()).unwrap();
    let text = String::from_utf8_lossy(&backup).to_lowercase();
    assert!(text.contains("anonymous-"));
    for name in names {
        assert!(!text.contains(&name[name.len() - 10..]), "{name}");
    }
}

#[tokio::test]
async fn a_closed_accounts_names_are_in_no_later_backup_of_sqlite() {
    let mut site = Site::standalone(&[]).await;
    let data = site.process().folder.path().join("flagfall-data");
    assert_not_in_a_backup(leave(&site).await, &["--data-dir", data.to_str().unwrap()]).await;
}

#[tokio::test]
async fn a_closed_accounts_names_are_in_no_later_backup_of_postgres() {
    let services = Services::fresh().await;
    let (site, _roles) = services.site(&[]).await;
    assert_not_in_a_backup(leave(&site).await, &["--database-url", &services.database_url]).await;
}

#[tokio::test]
async fn a_member_called_admin_rewrites_no_record_by_leaving() {
    let site = Site::standalone(&[]).await;
    let member = site.visitor.post("/api/auth/register", json!({"name": "Admin", "password": PASSWORD})).await.ok();
    site.staff("admin").await;
    site.visitor.signed_in(&member).post("/api/me/close", json!({"password": PASSWORD})).await.ok();
    assert_eq!(each(&site.admin.get("/admin/audit").await.ok()["entries"], "/detail")[1], "admin");
}

#[tokio::test]
async fn retention_deletes_only_what_is_past_its_time_and_no_game() {
    let services = Services::fresh().await;
    let (site, _roles) = services.site(&[]).await;
    let guest = async || site.visitor.signed_in(&site.visitor.post("/api/auth/guest", Value::Null).await.ok());
    let [idle, played, playing] = [guest().await, guest().await, guest().await];
    let [member] = site.players().await;
    let challenge = member.post("/api/chess/challenges", json!({"time_control": "5+0"})).await.ok();
    let reported = site.game_between(&playing, &member, json!({"time_control": null})).await;
    let mut over = site.game_between(&played, &member, json!({})).await;
    over.play(FOOLS_MATE).await;
    for game in [&reported, &over] {
        assert_eq!(game.say(&member, "hello").await, "ok");
        member.post(&game.path("/report"), json!({"reason": "abuse"})).await.ok();
    }
    site.administer(&["resolve", &over.id]).await.ok();

    let week = NonZeroU16::new(7);
    let settings = SiteSettings {
        keep_guests_days: week,
        keep_challenges_days: week,
        keep_chat_days: week,
        keep_logs_days: week,
        ..Default::default()
    };
    let database = services.database();
    let now = database.now().await.unwrap();
    let bridge = Bridge::between(&Cells::first(&database));
    let after = async |settings, days: i64| {
        bridge.enforce_retention(settings, Moment(now.0 + days * 86_400_000)).await.unwrap()
    };
    let for_ever = SiteSettings::default();
    assert_eq!([after(&settings, 6).await, after(&for_ever, 9_999).await], [0, 0]);
    after(&settings, 9).await;

    let status = async |path: String| site.visitor.get(&path).await.status;
    let profile = async |guest: &crate::harness::Caller| status(format!("/api/players/{}", guest.name)).await;
    assert_eq!([profile(&idle).await, profile(&played).await, status(over.path("")).await], [404, 200, 200]);
    eventually("the guest to be signed out", async || (played.get("/api/me").await.status == 401).then_some(())).await;
    playing.get("/api/me").await.ok();
    assert_eq!(status(format!("/api/chess/challenges/{}", challenge["challenge_id"].as_str().unwrap())).await, 404);
    let reports = site.admin.get("/admin/reports?all=true").await.ok()["reports"].take();
    assert_eq!([each(&reports, "/game/game_id"), each(&reports, "/chat/0/text")], [[&*reported.id], ["hello"]]);
    assert_eq!(member.get(&format!("/api/board/game/{}/chat", over.id)).await.ok(), json!([]));
    assert_eq!(site.admin.get("/admin/audit").await.ok()["entries"], json!([]));
}

#[tokio::test]
async fn the_site_enforces_retention_by_itself_and_indexes_an_older_releases_names() {
    let mut site = Site::standalone(&[]).await;
    let [member] = site.players().await;
    site.visitor.post("/api/auth/guest", Value::Null).await.ok();
    member.post("/api/chess/challenges", json!({"time_control": "5+0"})).await.ok();
    site.administer(&[
        "settings",
        "keep_guests_days=1",
        "keep_logs_days=1",
        "keep_challenges_days=1",
        "keep_chat_days=1",
    ])
    .await
    .ok();
    site.process().kill();
    let file = site.process().folder.path().join("flagfall-data/flagfall.db");
    let mut sqlite = SqliteConnection::connect(file.to_str().unwrap()).await.unwrap();
    let age = "UPDATE players SET created_at = 0; UPDATE audit_log SET at = 0; UPDATE challenges SET expires_at = 0;
        DELETE FROM name_keys; DELETE FROM name_looks";
    sqlx::raw_sql(age).execute(&mut sqlite).await.unwrap();
    sqlite.close().await.unwrap();

    site.process().restart().await;
    let process = site.process.as_ref().unwrap();
    eventually("a sweep", async || (process.metric("flagfall_retention_deleted_total").await == 4.0).then_some(()))
        .await;
    assert!(site.administer(&["members", "--search", &member.name[..4]]).await.ok().contains(&member.name));
}
