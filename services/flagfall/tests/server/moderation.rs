//! A moderator's work, and the screening of names and chat.

use serde_json::{Value, json};

use crate::harness::{FOOLS_MATE, Site, Tournament, each, eventually, unique};

const PASSWORD: &str = "a long password";

in_both_modes!(
    a_ban_and_a_mute_for_a_time_end_by_themselves_and_the_log_names_who_acted,
    a_warning_is_shown_until_it_is_dismissed_and_a_new_name_reaches_a_running_game,
    a_refund_gives_each_opponent_their_points_back_once,
    staff_are_safe_from_each_other_and_an_admin_from_themselves,
);

async fn a_ban_and_a_mute_for_a_time_end_by_themselves_and_the_log_names_who_acted(site: Site) {
    let moderator = site.staff("moderator").await;
    let player = site.register(PASSWORD).await;
    let path = format!("/api/console/members/{}", player.name);
    site.administer(&["mute", &player.name, "--for", "7d"]).await.ok();
    moderator.post(&format!("{path}/ban"), json!({"for_s": 1, "reason": "Rude"})).await.ok();
    let is_back = async || Some(moderator.get(&path).await.ok()).filter(|it| it["member"]["banned"] == false);
    let dossier = eventually("the ban's end", is_back).await;
    site.log_in(&player.name, PASSWORD).await.ok();
    assert!(dossier["member"]["muted"] == true && dossier["muted_until_ms"].is_i64(), "{dossier}");
    let history = &dossier["history"];
    assert_eq!(each(history, "/action"), ["unban", "ban", "mute"]);
    assert_eq!([&history[1]["actor"], &history[2]["actor"]], [&json!(moderator.name), &Value::Null]);
    assert_eq!(each(history, "/detail")[1..], ["for 1 min. Rude", "for 7 d"]);
    assert_eq!(site.staff("organiser").await.get(&path).await.ok()["history"], json!([]));
}

async fn a_warning_is_shown_until_it_is_dismissed_and_a_new_name_reaches_a_running_game(site: Site) {
    let game = site.game(json!({})).await;
    let player = &game.white;
    game.black.post(&game.path("/report"), json!({"reason": "abuse"})).await.ok();
    site.administer(&["warn", &player.name, "Choose a kinder name."]).await.ok();
    assert_eq!(each(&player.get("/api/me").await.ok()["warnings"], "/text"), ["Choose a kinder name."]);
    player.delete("/api/me/warnings").await.ok();
    assert_eq!(player.get("/api/me").await.ok()["warnings"], json!([]));

    let name = unique("Kind");
    site.administer(&["rename", &player.name, &game.black.name]).await.fails_with("is taken");
    site.administer(&["rename", &player.name, "Guest-1234567"]).await.fails_with("is taken");
    site.administer(&["rename", &player.name, &name]).await.ok();
    let is_renamed = async || (game.black.get(&game.path("")).await.ok()["white"]["name"] == name).then_some(());
    eventually("the new name", is_renamed).await;
    let dossier = site.admin.get(&format!("/admin/members/{name}")).await.ok();
    assert_eq!([&dossier["former_names"], &dossier["times_reported"]], [&json!([player.name]), &json!(1)]);
    assert_eq!(site.admin.get(&format!("/admin/members/{}", game.black.name)).await.ok()["times_reported"], 0);
}

async fn a_refund_gives_each_opponent_their_points_back_once(site: Site) {
    let [victim, cheat, better] = site.rated_players([1_700, 1_500, 1_500]).await;
    for [white, black] in [[&victim, &cheat], [&cheat, &better]] {
        let mut game = site.game_between(white, black, json!({"mode": "rated"})).await;
        game.play(FOOLS_MATE).await;
        game.settled().await;
    }
    let path = format!("/admin/members/{}/refund", cheat.name);
    assert_eq!(each(&site.admin.post(&path, Value::Null).await.ok()["refunds"], "/name"), [&victim.name]);
    assert_eq!(site.admin.post(&path, Value::Null).await.ok()["refunds"], json!([]));
    let profile = site.visitor.get(&format!("/api/players/{}", victim.name)).await.ok();
    assert_eq!(profile["ratings"]["blitz"]["rating"], 1_700);
}

async fn staff_are_safe_from_each_other_and_an_admin_from_themselves(site: Site) {
    let moderator = site.staff("moderator").await;
    let admin = site.staff("admin").await;
    let path = |what: &str| format!("/api/console/members/{}/{what}", admin.name);
    assert_eq!(moderator.post(&path("ban"), Value::Null).await.reason(), "protected_account");
    for action in ["ban", "close", "password", "remove-second-factor"] {
        assert_eq!(admin.post(&path(action), Value::Null).await.reason(), "protected_account");
    }
    assert_eq!(admin.put(&path("roles"), json!({"roles": []})).await.reason(), "protected_account");
    site.administer(&["roles", &admin.name, "--none"]).await.ok();
    assert_eq!(admin.get("/api/console/reports").await.reason(), "needs_role");
}

#[tokio::test]
async fn the_word_list_screens_names_and_chat_and_set_phrases_leave_nothing_else() {
    let site = Site::standalone(&[]).await;
    site.administer(&["words", "--add", "toad"]).await.ok();
    let register =
        async |name| site.visitor.post("/api/auth/register", json!({"name": name, "password": PASSWORD})).await;
    assert_eq!([register("BigT0ad").await.reason(), register("Toadstool").await.reason()], ["screened", "ok"]);
    let tournament = Tournament::of::<1>(&site, json!({})).await;
    assert_eq!(
        tournament.arbiter.put(&tournament.path("/settings"), json!({"name": "Toad Cup"})).await.reason(),
        "screened"
    );
    let game = site.game(json!({})).await;
    assert_eq!([game.say(&game.white, "you TOAD").await, game.say(&game.white, "hi").await], ["screened", "ok"]);
    site.administer(&["settings", "phrases_only=on"]).await.ok();
    assert_eq!([game.say(&game.white, "hi").await, game.say(&game.white, "Good luck!").await], ["phrases_only", "ok"]);
}

#[tokio::test]
async fn a_leaderboard_can_leave_out_provisional_ratings() {
    let site = Site::standalone(&[]).await;
    let [one, other] = site.players().await;
    let [newcomer, their_opponent] = site.rated_players([2_500; 2]).await;
    for [white, black] in
        [[&one, &other], [&other, &one]].into_iter().cycle().take(16).chain([[&newcomer, &their_opponent]])
    {
        site.game_between(white, black, json!({"mode": "rated"})).await.play(FOOLS_MATE).await;
    }
    let all = async || Some(one.get("/api/leaderboards/blitz").await).filter(|it| it.text.contains(&newcomer.name));
    assert!(eventually("all four", all).await.ok()["me"]["rank"].as_u64().unwrap() > 2);
    let board = one.get("/api/leaderboards/blitz?established=true").await.ok();
    assert_eq!(each(&board["players"], "/name"), [&one.name, &other.name]);
    assert_eq!([&board["me"]["rank"], &board["players"][1]["rank"]], [1, 2]);
}
