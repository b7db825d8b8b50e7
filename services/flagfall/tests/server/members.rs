//! An organiser's work: importing, finding and grouping members, and their cards.

use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Caller, FOOLS_MATE, Site, Tournament, each, eventually, unique};

in_both_modes!(
    importing_again_updates_and_keeps_passwords,
    a_card_gives_a_new_password_but_never_to_staff,
    a_group_has_a_leaderboard_and_a_tournament_that_any_organiser_directs,
);

async fn import(caller: &Caller, query: &str, list: String) -> Value {
    let request = caller.request(Method::POST, &format!("/api/console/members?{query}"), &Value::Null);
    request.body(list).send().await.unwrap().json().await.unwrap()
}

async fn importing_again_updates_and_keeps_passwords(site: Site) {
    let organiser = site.staff("organiser").await;
    let [family, class] = ["Fam", "5"].map(unique);
    let long = format!("Éloïse Marguerite Joséphine de la {family}");
    let first = import(&organiser, "update=true", format!("Name;Rating;Class\n{long};900;{class}\n")).await;
    let password = first["members"][0]["password"].as_str().unwrap();

    let again = format!("Wer,Zahl\n{},1100\nBo {family},\n", long.to_uppercase());
    let second = import(&organiser, &format!("update=true&columns=name,rating&group={class}b"), again).await;
    assert_eq!(
        second["members"][0],
        json!({"name": long, "rating": 1100, "existing": true, "groups": [format!("{class}b")]})
    );
    let pupil = site
        .visitor
        .signed_in(&site.log_in(&format!("eloise marguerite josephine de la {family}"), password).await.ok());
    assert_eq!(pupil.get("/api/me").await.ok()["groups"], json!([class, format!("{class}b")]));

    let found = organiser.get(&format!("/api/console/members?search={}", family[..9].to_uppercase())).await.ok();
    let mut names = each(&found["members"], "/name");
    names.sort_unstable();
    assert_eq!(names, [&format!("Bo {family}"), &long]);
    let of_class = organiser.get(&format!("/api/console/members?group={class}")).await.ok();
    assert_eq!(of_class["members"][0]["ratings"]["blitz"]["rating"], 1100);
    let chosen = json!({"name": format!("{long}x"), "password": "a long password"});
    assert_eq!(site.visitor.post("/api/auth/register", chosen).await.reason(), "text_length");
}

async fn a_card_gives_a_new_password_but_never_to_staff(site: Site) {
    let organiser = site.staff("organiser").await;
    let admin = site.staff("admin").await;
    let [pupil] = site.players().await;
    let class = unique("c");
    site.administer(&["group", &class, "--add", &pupil.name, &admin.name]).await.ok();
    let both = json!({"names": [pupil.name, admin.name]});
    assert_eq!(organiser.post("/api/console/cards", both).await.reason(), "protected_account");
    let reset = format!("/api/console/members/{}/password", admin.name);
    assert_eq!(organiser.post(&reset, Value::Null).await.reason(), "protected_account");
    pupil.get("/api/me").await.ok();

    let cards = organiser.post("/api/console/cards", json!({"group": class})).await.ok();
    assert_eq!(each(&cards["cards"], "/name"), [&pupil.name]);
    site.log_in(&pupil.name, cards["cards"][0]["password"].as_str().unwrap()).await.ok();
    admin.get("/api/me").await.ok();
}

async fn a_group_has_a_leaderboard_and_a_tournament_that_any_organiser_directs(site: Site) {
    let [loser, winner, idle, outsider] = site.rated_players([1_500, 1_500, 2_500, 1_500]).await;
    let class = unique("c");
    site.administer(&["group", &class, "--add", &loser.name, &winner.name, &idle.name]).await.ok();
    let mut game = site.game_between(&loser, &winner, json!({"mode": "rated"})).await;
    game.play(FOOLS_MATE).await;
    game.settled().await;
    let group = site.visitor.get(&format!("/api/groups/{}?speed=blitz", class.to_uppercase())).await.ok();
    assert_eq!(each(&group["members"], "/name"), [&winner.name, &loser.name, &idle.name]);

    let tournament = Tournament::make(&idle, &[loser, winner], json!({"group": class})).await;
    assert_eq!(outsider.post(&tournament.path("/join"), Value::Null).await.reason(), "not_in_group");
    let organiser = site.staff("organiser").await;
    let directs = async || (organiser.get(&tournament.path("")).await.ok()["is_arbiter"] == true).then_some(());
    eventually("the organiser to be an arbiter", directs).await;
    let rename = async || {
        Some(organiser.put(&tournament.path("/settings"), json!({"name": "Ours"})).await).filter(|it| it.status < 300)
    };
    eventually("every gateway to know that", rename).await;
    assert!(site.admin.get("/admin/audit?limit=10000").await.text.contains(&format!("{}: settings", tournament.id)));
    assert_eq!(organiser.get(&tournament.path("?public=true")).await.ok()["is_arbiter"], false);
    assert_eq!(
        site.staff("moderator").await.post(&tournament.path("/start"), Value::Null).await.reason(),
        "not_arbiter"
    );
}

#[tokio::test]
async fn a_site_can_keep_tournaments_to_organisers() {
    let site = Site::standalone(&[]).await;
    site.administer(&["settings", "tournaments_by_organisers=on"]).await.ok();
    let [member] = site.players().await;
    let wanted = json!({"name": "Open", "system": "swiss", "rounds": 1, "time_control": "5+3"});
    assert_eq!(member.post("/api/tournaments", wanted.clone()).await.reason(), "needs_role");
    site.staff("organiser").await.post("/api/tournaments", wanted).await.ok();
}
