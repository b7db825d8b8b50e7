//! Roles, the first start, and what an admin keeps.

use std::collections::BTreeSet;

use flagfall_http::Shows;
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Caller, Services, Site, declared, each, eventually, flagfall, unique};

const PASSWORD: &str = "a bishop on h1 is bad";

/// The roles besides `admin` that may use each route.
const ALLOWED: &str = "
    GET    /members                              organiser moderator
    POST   /members                              organiser
    POST   /list-preview                         organiser
    GET    /members/{name}                       organiser moderator
    POST   /members/{name}                       organiser
    POST   /members/{name}/password              organiser
    POST   /members/{name}/rename                organiser moderator
    POST   /cards                                organiser
    GET    /groups                               organiser moderator
    POST   /groups/{group}                       organiser
    DELETE /groups/{group}                       organiser
    GET    /games                                organiser moderator
    POST   /games                                organiser
    POST   /rounds                               organiser
    POST   /games/{game}/end                     organiser moderator
    POST   /games/{game}/correct                 organiser
    GET    /events/{tag}/results                 organiser
    GET    /events/{tag}/standings               organiser
    GET    /events/{tag}/pgn                     organiser
    GET    /reports                              moderator
    POST   /reports/{game}/resolve               moderator
    POST   /members/{name}/warn                  moderator
    POST   /members/{name}/ban                   moderator
    POST   /members/{name}/unban                 moderator
    POST   /members/{name}/mute                  moderator
    POST   /members/{name}/unmute                moderator
    POST   /members/{name}/refund                moderator
    GET    /cases                                moderator
    GET    /members/{name}/evidence              moderator
    POST   /members/{name}/analyse               moderator
    POST   /members/{name}/close-cases           moderator
    GET    /events/{tag}/evidence                organiser moderator
    GET    /events/{tag}/evidence/{name}         organiser moderator
    POST   /puzzles
    GET    /words                                moderator
    PUT    /words                                moderator
    POST   /members/{name}/close
    POST   /members/{name}/remove-second-factor
    PUT    /members/{name}/roles
    GET    /audit
    GET    /settings
    PUT    /settings
    GET    /health
    GET    /backups
    POST   /backups
    GET    /backups/{backup}";

/// The path names nothing that exists, and the body is well formed.
async fn knock(caller: &Caller, method: &Method, path: &str) -> String {
    let body = json!({
        "new_name": "New", "text": "Stop", "roles": [], "words": [], "result": "draw", "time_control": "5+0",
        "pairs": [{"white": "One", "black": "Other"}],
    });
    let body = if method == Method::GET || path.ends_with("/settings") { Value::Null } else { body };
    let path = path.replace("{game}", "aaaaaaaaaaaa").replace("{name}", &unique("n")).replace(['{', '}'], "");
    caller.call(method.clone(), &format!("{path}?time_control=5%2B0"), body).await.reason()
}

#[tokio::test]
async fn every_staff_route_refuses_each_lesser_role() {
    let site = Site::standalone(&[]).await;
    let staff = [("organiser", site.staff("organiser").await), ("moderator", site.staff("moderator").await)];
    let admin = site.staff("admin").await;
    let [member] = site.players().await;
    let guest = site.visitor.signed_in(&site.visitor.post("/api/auth/guest", Value::Null).await.ok());
    let script = admin.signed_in(&admin.post("/api/me/tokens", json!({"label": "script"})).await.ok());
    assert_eq!(script.get("/api/me").await.ok()["roles"], json!([]));

    let rows = Vec::from_iter(ALLOWED.trim().lines().map(|row| Vec::from_iter(row.split_whitespace())));
    let mut walked = BTreeSet::new();
    for route in declared().into_iter().filter(|route| route.shows == Shows::AdminOnly) {
        let answer = async |caller| knock(caller, &route.method, &route.path).await;
        let Some(path) = route.path.strip_prefix("/api/console") else {
            // A member's token counts as a guess at the admin's.
            for caller in [&site.visitor, &admin].map(|it| it.elsewhere().through(&site.admin.address)) {
                assert_eq!(knock(&caller, &route.method, &route.path).await, "unauthorized", "{route:?}");
            }
            continue;
        };
        let row = rows.iter().find(|row| row[..2] == [route.method.as_str(), path]);
        let row = row.unwrap_or_else(|| panic!("the table lacks {route:?}"));
        walked.insert(row);
        assert_eq!(answer(&site.visitor).await, "unauthorized", "{route:?}");
        for outsider in [&guest, &member, &script] {
            assert_eq!(answer(outsider).await, "needs_role", "{route:?}");
        }
        for (role, caller) in &staff {
            assert_eq!(answer(caller).await != "needs_role", row.contains(role), "{role} at {route:?}");
        }
        assert!(!["needs_role", "forbidden", "unavailable"].contains(&&*answer(&admin).await), "{route:?}");
    }
    assert_eq!(walked.len(), rows.len(), "the table has a row for something that is gone");
}

async fn set_up(site: &Site, link: &str, name: &str, kind: &str) -> crate::harness::Response {
    let token = link.split_once("/setup#").unwrap().1.split_whitespace().next().unwrap();
    let body = json!({"token": token, "name": name, "password": PASSWORD, "kind": kind, "site_name": "Hill School"});
    site.visitor.post("/api/setup", body).await
}

#[tokio::test]
async fn the_first_start_prints_a_link_that_makes_one_admin_and_sets_a_schools_defaults() {
    let mut site = Site::standalone(&[]).await;
    let first = site.process().log();
    let second = site.administer(&["setup-link"]).await.ok();
    assert_eq!(set_up(&site, "/setup#ff_wrong", "Teacher", "school").await.reason(), "dead_link");
    let teacher = site.visitor.signed_in(&set_up(&site, &first, "Teacher", "school").await.ok());
    for link in [&first, &second] {
        assert_eq!(set_up(&site, link, "Intruder", "club").await.reason(), "dead_link");
    }
    assert_eq!(teacher.get("/api/me").await.ok()["roles"], json!(["admin"]));

    site.process().restart().await;
    assert_eq!(site.process().log().matches("/setup#").count(), 1);
    let shown = site.visitor.get("/api/site").await.ok();
    let facts = ["name", "visibility", "sign_up", "guests", "tournaments_by_organisers"].map(|name| &shown[name]);
    assert_eq!(json!(facts), json!(["Hill School", "members", false, false, true]));
    assert_eq!(shown["phrases"][1], "Good luck!");
    let log = teacher.get("/api/console/audit").await.ok();
    assert_eq!([each(&log["entries"], "/action"), each(&log["entries"], "/actor")], [["set_up"], ["Teacher"]]);
}

#[tokio::test]
async fn a_cluster_is_set_up_by_a_link_from_the_admin_token_and_backs_itself_up() {
    let services = Services::fresh().await;
    let folder = tempfile::tempdir().unwrap();
    let (site, _roles) = services.site(&["--backup-dir", folder.path().to_str().unwrap()]).await;
    let member = site.register(PASSWORD).await;
    let other = site.register("another long password").await;
    let link = site.administer(&["setup-link"]).await.ok();
    assert_eq!(set_up(&site, &link, &other.name, "public").await.code(), "name_taken");
    set_up(&site, &link, &member.name, "public").await.ok();
    assert_eq!(member.get("/api/me").await.ok()["needs_second_factor"], true);
    assert_eq!(member.get("/api/console/health").await.reason(), "needs_second_factor");

    let listed = async || site.admin.get("/admin/backups").await.ok()["backups"][0]["name"].as_str().map(String::from);
    let name = eventually("the first scheduled backup", listed).await;
    assert!(site.administer(&["health"]).await.ok().contains(" UTC"));
    let download = site.admin.request(Method::GET, &format!("/admin/backups/{name}"), &Value::Null);
    std::fs::write(folder.path().join("saved"), download.send().await.unwrap().bytes().await.unwrap()).unwrap();
    assert!(flagfall(folder.path(), &["restore", "saved"]).await.ok().contains("players: 2"));
    assert_eq!(site.admin.get("/admin/backups/saved").await.code(), "not_found");
}

#[tokio::test]
async fn a_new_backup_pushes_the_oldest_out_and_no_other_file() {
    let mut site = Site::standalone(&[]).await;
    let folder = site.process().folder.path().join("flagfall-data/backups");
    std::fs::create_dir(&folder).unwrap();
    let old = ["flagfall-2020-01-01-000000.backup", "flagfall-2021-01-01-000000.backup", "mine.backup"];
    old.iter().for_each(|name| std::fs::write(folder.join(name), "").unwrap());
    let abandoned = folder.join(".flagfall-scratch");
    std::fs::create_dir(&abandoned).unwrap();
    std::fs::File::open(&abandoned).unwrap().set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    site.administer(&["settings", "backups-kept=2"]).await.ok();
    site.administer(&["backups", "--now"]).await.ok();
    let done = async || Some(site.admin.get("/admin/backups").await.ok()).filter(|list| list["running"] == false);
    assert_eq!(each(&eventually("the backup", done).await["backups"], "/name")[1..], [old[1]]);
    assert_eq!(old.map(|name| folder.join(name).exists()), [false, true, true]);
    assert!(!abandoned.exists());
}

#[tokio::test]
async fn a_setting_changes_only_by_a_valid_value_and_not_against_a_flag() {
    let site = Site::standalone(&["--chat", "off"]).await;
    site.administer(&["settings", "guests=off", "chat=on"]).await.fails_with("a flag that sets it");
    site.administer(&["settings", "guests=off", "gusts=on"]).await.fails_with("gusts: there is no such setting");
    site.administer(&["settings", "keep_chat_days=0"]).await.fails_with("keep_chat_days");
    assert_eq!(site.visitor.get("/api/site").await.ok()["guests"], true);

    let guest = site.visitor.signed_in(&site.visitor.post("/api/auth/guest", Value::Null).await.ok());
    guest.get("/api/me").await.ok();
    site.administer(&["settings", "guests=off", "name=2027", "privacy=We keep <b>games</b>."]).await.ok();
    assert_eq!(guest.get("/api/me").await.code(), "unauthorized");
    let shown = site.visitor.get("/api/site").await.ok();
    assert_eq!([&shown["name"], &shown["pages"]], [&json!("2027"), &json!(["privacy"])]);
    assert_eq!(site.visitor.get("/api/site/privacy").await.ok()["text"], "We keep <b>games</b>.");
}
