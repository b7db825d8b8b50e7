//! `flagfall admin`, as a teacher uses it.

use serde_json::{Value, json};

use crate::harness::{Caller, FOOLS_MATE, Game, Response, Site, each, eventually, unique};

in_both_modes!(
    a_list_is_imported_whole_or_not_at_all,
    a_round_starts_from_a_list_and_its_results_are_exported,
    a_ban_ends_sockets_and_streams_and_keeps_the_player_out,
    a_new_password_signs_every_device_out,
    a_mute_silences_a_socket_that_is_open,
    a_closed_account_leaves_anonymous_games,
    a_report_comes_with_its_game_and_chat,
);

const PASSWORD: &str = "correct horse";

async fn login(site: &Site, name: &str, password: &str) -> Response {
    site.visitor.post("/api/auth/login", json!({"name": name, "password": password})).await
}

/// The cells under the header. None of these tests' cells needs quoting.
fn cells(csv: &str) -> Vec<Vec<&str>> {
    csv.lines().skip(1).map(|line| line.split(',').collect()).collect()
}

/// What the audit log has of a player or a game, oldest first.
async fn audit_of(site: &Site, subject: &str) -> Vec<String> {
    let log = site.administer(&["audit", "--limit", "10000", "--csv"]).await.ok();
    cells(&log)
        .iter()
        .rev()
        .filter(|row| row.get(2) == Some(&subject))
        .map(|row| format!("{} {}", row[1], row[3]))
        .collect()
}

fn chat(game: &Game, text: &str) -> Value {
    json!({"type": "game.chat", "game_id": game.id, "text": text, "message_id": unique("c")})
}

async fn a_list_is_imported_whole_or_not_at_all(site: Site) {
    let ann = unique("=Ann");
    let ben = unique("Ben");
    let [taken] = site.players().await;
    let list = format!("\u{FEFF}Chess club\r\n\r\nNAME;Elo;Password\r\n{ann};1.640;\r\n;;\r\n{ben};;{PASSWORD}\r\n");
    let clashing = format!("{list}{};;\r\n", taken.name.to_uppercase());
    site.administer_list(&["import"], &clashing).await.fails_with(&format!("Row 7: \"{}\" has an account", taken.name));
    assert!(site.administer_list(&["import", "--dry-run"], &list).await.ok().contains(&ben));
    assert_eq!(site.visitor.get(&format!("/api/players/{ben}")).await.code(), "not_found");

    let printed = site.administer_list(&["import", "--csv"], &list).await.ok();
    let rows = cells(&printed);
    assert_eq!([&rows[0][..2], &rows[1][..]], [&[&*format!("'{ann}"), "1640"][..], &[&*ben, "1500", ""][..]]);
    assert_eq!([login(&site, &ann, rows[0][2]).await.code(), login(&site, &ben, PASSWORD).await.code()], ["ok"; 2]);
    let members = site.administer(&["members"]).await.ok();
    assert!(members.lines().any(|line| line.starts_with(&ann) && line.contains(" 1640 ")), "{members}");
    assert!(audit_of(&site, "").await.contains(&"import_members members: 2".into()));
}

#[tokio::test]
async fn more_members_than_a_page_are_imported_and_listed() {
    let site = Site::standalone(&[]).await;
    let names = Vec::from_iter((0..1_001).map(|count| format!("Pupil {count:04}")));
    site.administer_list(&["import"], &format!("name\n{}", names.join("\n"))).await.ok();
    let members = site.administer(&["members", "--csv"]).await.ok();
    assert_eq!(Vec::from_iter(cells(&members).iter().map(|row| row[0])), names);
}

async fn a_round_starts_from_a_list_and_its_results_are_exported(site: Site) {
    let (event, players): (_, [Caller; 7]) = (unique("Cup / "), site.players().await);
    let [a, b, c, d, e, f, g] = players.each_ref().map(|player| &*player.name);
    let list = format!("Board\tWhite\tBlack\n1\t{a}\t{b}\n2\t{c}\t{d}\n3\t{e}\t{f}\n4\t{g}\tbye\n");
    let round = ["round", "--csv", "--time-control", "10 + 5", "--rated", "--event", &event];
    site.administer_list(&round, &format!("{list}5\tNobody\tNo one\n")).await.fails_with("Row 6: There is no player");
    site.administer(&["export", &event]).await.fails_with("No game has this tag");

    let boards = site.administer_list(&round, &list).await.ok();
    let ids = Vec::from_iter(cells(&boards).iter().map(|row| row[3]));
    assert!(site.administer(&["games"]).await.ok().contains(ids[2]));
    Game::new(ids[0], &players[0], &players[1]).play(FOOLS_MATE).await;
    let mut second = Game::new(ids[1], &players[2], &players[3]);
    second.play("e2e4 e7e5").await;
    let mut socket = second.subscribe(&second.black).await;
    let link = format!("http://localhost/game/{}", ids[1]);
    site.administer(&["adjudicate", &link, "1-0", "--reason", "the bell"]).await.ok();
    assert_eq!(socket.next_of("game.ended").await["reason"], "adjudication");
    assert!(second.settled().await["white"]["rating_change"].as_i64() > Some(0));
    site.administer(&["abort", ids[2]]).await.ok();
    site.administer(&["abort", ids[0]]).await.fails_with("The game is over");

    assert_eq!(
        cells(&site.administer(&["export", &event]).await.ok()),
        [
            ["1", "1", a, b, "0", "1", "checkmate", ids[0]],
            ["1", "2", c, d, "1", "0", "adjudication", ids[1]],
            ["1", "3", e, f, "", "", "aborted", ids[2]],
        ]
    );
    let standings = site.administer(&["export", &event, "--as", "standings"]).await.ok();
    assert!(cells(&standings).contains(&vec!["1", b, "1", "1", "0", "0"]), "{standings}");
    assert!(site.administer(&["export", &event, "--as", "pgn"]).await.ok().contains("Qh4#"));
    assert_eq!(audit_of(&site, ids[1]).await, ["end_game white_won: the bell"]);
    let log = audit_of(&site, "").await;
    assert!(log.contains(&"start_round \"boards: 3".into()) && log.contains(&format!("export_pgn event: {event}")));
}

#[tokio::test]
async fn exports_wait_for_the_broadcast_delay() {
    let site = Site::standalone(&[]).await;
    site.game(json!({"tag": "Final", "broadcast_delay_s": 3_600})).await.play(FOOLS_MATE).await;
    assert_eq!(cells(&site.administer(&["export", "Final"]).await.ok())[0][4..7], ["", "", "unfinished"]);
    assert_eq!(cells(&site.administer(&["export", "Final", "--as", "standings"]).await.ok())[0][2], "0");
    assert!(site.administer(&["export", "Final", "--as", "pgn"]).await.ok().ends_with("\n\n*\n\n"));
}

async fn a_ban_ends_sockets_and_streams_and_keeps_the_player_out(site: Site) {
    let player = site.register(PASSWORD).await;
    let [other] = site.players().await;
    let program = player.signed_in(&player.post("/api/me/tokens", json!({"label": "board"})).await.ok());
    let game = site.game_between(&player, &other, json!({})).await;
    let mut socket = player.socket().await;
    let streams = [
        program.stream("/api/stream/event").await,
        program.stream(&format!("/api/board/game/stream/{}", game.id)).await,
    ];
    site.administer(&["ban", &player.name.to_uppercase(), "--reason", "engine"]).await.ok();

    assert_eq!(socket.close_code().await, 1008);
    for stream in streams {
        stream.rest().await;
    }
    for device in [&player, &program] {
        eventually("a refusal", async || (device.get("/api/me").await.status == 401).then_some(())).await;
    }
    assert_eq!(login(&site, &player.name, PASSWORD).await.code(), "forbidden");
    let challenge = json!({"time_control": "5+3", "opponent": player.name});
    assert_eq!(other.post("/api/chess/challenges", challenge).await.code(), "forbidden");
    let list = format!("white,black\n{},{}", other.name, player.name);
    site.administer_list(&["round", "--time-control", "untimed"], &list).await.fails_with("is banned");

    site.administer(&["unban", &player.name]).await.ok();
    assert_eq!(login(&site, &player.name, PASSWORD).await.code(), "ok");
    assert_eq!(audit_of(&site, &player.name).await, ["ban engine", "unban "]);
}

#[tokio::test]
async fn a_banned_player_is_off_the_leaderboard_until_unbanned() {
    let site = Site::standalone(&[]).await;
    let mut game = site.game(json!({"mode": "rated"})).await;
    game.play(FOOLS_MATE).await;
    let is_board = async |names: &[&str]| {
        let board = Some(site.visitor.get("/api/leaderboards/blitz").await).filter(|reply| reply.status == 200)?;
        (each(&board.ok()["players"], "/name") == names).then_some(())
    };
    let both = [&*game.black.name, &*game.white.name];
    eventually("both players", async || is_board(&both).await).await;
    site.administer(&["ban", both[0]]).await.ok();
    eventually("White alone", async || is_board(&both[1..]).await).await;
    site.administer(&["unban", both[0]]).await.ok();
    eventually("both again", async || is_board(&both).await).await;
}

async fn a_new_password_signs_every_device_out(site: Site) {
    let player = site.register(PASSWORD).await;
    let mut socket = player.socket().await;
    let printed = site.administer(&["reset-password", &player.name, "--csv"]).await.ok();
    assert_eq!(socket.close_code().await, 1008);
    assert_eq!(login(&site, &player.name, PASSWORD).await.code(), "unauthorized");
    assert_eq!(login(&site, &player.name, cells(&printed)[0][1]).await.code(), "ok");
    site.administer(&["reset-password", "Nobody"]).await.fails_with("no player called \"Nobody\"");
}

async fn a_mute_silences_a_socket_that_is_open(site: Site) {
    let game = site.game(json!({})).await;
    let mut white = game.subscribe(&game.white).await;
    let mut black = game.subscribe(&game.black).await;
    site.administer(&["mute", &game.white.name]).await.ok();
    white.send(chat(&game, "rude")).await;
    assert_eq!(white.next_of("error").await["code"], "forbidden");
    game.white.post(&format!("/api/board/game/{}/chat", game.id), json!({"room": "player", "text": "rude"})).await.ok();
    site.administer(&["unmute", &game.white.name]).await.ok();
    white.send(chat(&game, "sorry")).await;
    assert_eq!(black.next_of("game.chat").await["text"], "sorry");
}

async fn a_closed_account_leaves_anonymous_games(site: Site) {
    let player = site.register(PASSWORD).await;
    let [other] = site.players().await;
    let mut game = site.game_between(&player, &other, json!({})).await;
    for (side, text) in [(&player, "I live in Mill Lane"), (&other, "hello")] {
        side.post(&format!("/api/board/game/{}/chat", game.id), json!({"text": text})).await.ok();
    }
    game.play(FOOLS_MATE).await;
    site.administer(&["mute", &player.name]).await.ok();
    site.administer(&["close", &player.name]).await.fails_with("--yes");
    site.administer(&["close", &player.name, "--yes"]).await.ok();

    let shown = other.get(&game.path("")).await.ok();
    let anonymous = shown["white"]["name"].as_str().unwrap();
    assert!(anonymous.starts_with("Anonymous-") && shown["move_count"] == 4, "{shown}");
    assert_eq!(
        each(&other.get(&format!("/api/board/game/{}/chat", game.id)).await.ok(), "/text"),
        ["(removed)", "hello"]
    );
    for name in [&*player.name, anonymous] {
        assert_eq!(site.visitor.get(&format!("/api/players/{name}")).await.code(), "not_found");
        assert_eq!(login(&site, name, PASSWORD).await.code(), "unauthorized");
    }
    assert_eq!(audit_of(&site, anonymous).await, ["mute ", "close "]);
    site.visitor.post("/api/auth/register", json!({"name": player.name, "password": PASSWORD})).await.ok();
}

async fn a_report_comes_with_its_game_and_chat(site: Site) {
    let mut game = site.game(json!({})).await;
    let [stranger] = site.players().await;
    game.play("e2e4").await;
    let mut socket = game.subscribe(&game.black).await;
    socket.send(chat(&game, "you\nlose")).await;
    socket.next_of("game.chat").await;
    let report = |text| json!({"reason": "abuse", "text": text});
    assert_eq!(stranger.post(&game.path("/report"), report("nosy")).await.code(), "not_a_player");
    for text in ["first thought", "was unkind"] {
        game.white.post(&game.path("/report"), report(text)).await.ok();
    }

    let printed = site.administer(&["reports"]).await.ok();
    let found = Vec::from_iter(printed.split("\n\n").filter(|report| report.contains(&game.id)));
    let wanted =
        [&*format!("About   {}", game.black.name), "was unkind", "e2e4", &format!("{}: you lose", game.black.name)];
    assert!(found.len() == 1 && wanted.iter().all(|fact| found[0].contains(fact)), "{printed}");
    site.administer(&["resolve", &game.id]).await.ok();
    assert!(!site.administer(&["reports"]).await.ok().contains(&game.id));
    assert!(site.administer(&["reports", "--all"]).await.ok().contains(&game.id));
}
