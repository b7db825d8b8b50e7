//! A site of several cells: where games go, how cells fail alone, and how they come and go.

use serde_json::{Value, json};
use sqlx::{AssertSqlSafe, Executor};

use crate::harness::{Caller, FOOLS_MATE, Game, Process, Services, Site, Socket, TwoCells, each, eventually, flagfall};

async fn say(game: &Game, player: &Caller, text: &str) {
    let mut socket = game.subscribe(player).await;
    socket.send(json!({"type": "game.chat", "game_id": game.id, "text": text, "message_id": text})).await;
    socket.next_where("the line", |message| message["text"] == text).await;
}

async fn chat(game: &Game, player: &Caller) -> Vec<String> {
    let lines = player.get(&format!("/api/board/game/{}/chat", game.id)).await.ok();
    each(&lines, "/text").into_iter().map(String::from).collect()
}

async fn profile(site: &Site, player: &Caller) -> Value {
    site.visitor.get(&format!("/api/players/{}", player.name)).await.ok()
}

#[tokio::test]
async fn a_game_is_played_in_its_players_region_and_served_everywhere() {
    let cells = TwoCells::start().await;
    let site = cells.europe.visitor.get("/api/site").await.ok();
    assert_eq!(each(&site["regions"], "/url"), ["https://europe.example", "https://oceania.example"]);
    let page = Caller::http().get(format!("http://{}/", cells.europe.visitor.address)).send().await.unwrap();
    assert!(page.headers()["content-security-policy"].to_str().unwrap().contains(" wss://oceania.example"));

    // One of the two is away from home, and queues there all the same.
    let [near, traveller] = cells.oceania.players().await;
    let traveller = cells.in_europe(&traveller);
    let mut sockets = [near.socket().await, traveller.socket().await];
    let search = json!({"time_control": "5+3", "mode": "rated", "region": "Oceania"});
    for player in [&near, &traveller] {
        player.post("/api/chess/queue", search.clone()).await.ok();
    }
    let matched = sockets[0].next_of("game.matched").await;
    sockets[1].next_of("game.matched").await;
    let id = matched["game_id"].as_str().unwrap();
    assert!(cells.is_in_oceania(id).await);
    let mut game =
        if matched["color"] == "white" { Game::new(id, &near, &traveller) } else { Game::new(id, &traveller, &near) };
    let mut spectator = cells.europe.watch(id).await;
    spectator.next_of("game.state").await;
    say(&game, &traveller, "hello").await;
    game.play(FOOLS_MATE).await;
    for socket in sockets.iter_mut().chain([&mut spectator]) {
        socket.next_where("the mate", |message| message["uci"] == "d8h4").await;
    }

    // Without a pause, in which a matchmaker could have collected the end.
    let history = near.get(&format!("/api/players/{}/games", near.name)).await.ok();
    assert_eq!(each(&history["games"], "/game_id"), [id]);
    assert_eq!(traveller.post("/api/chess/queue", search).await.status, 201);
    assert_eq!(game.settled().await["status"], "black_won");
    assert_eq!(chat(&game, &traveller).await, ["hello"]);
    let logs = cells.first.sql().await.fetch_all("SELECT FROM packed_logs UNION ALL SELECT FROM journal").await;
    assert!(logs.unwrap().is_empty(), "the directory has no log of it");
    eventually("the far cell's leaderboard", async || {
        let board = cells.oceania.visitor.get("/api/leaderboards/blitz").await;
        board.text.contains(&near.name).then_some(())
    })
    .await;
    assert!(!cells.is_in_oceania(&cells.game_in("atlantis").await.id).await, "an unknown region gets the default cell");
}

#[tokio::test]
async fn a_challenge_crosses_cells_and_its_game_goes_where_white_has_a_socket() {
    let cells = TwoCells::start().await;
    let [white, black] = cells.oceania.players().await;
    let black = cells.in_europe(&black);
    let mut sockets = [white.socket().await, black.socket().await];
    eventually("both to be known in their regions", async || {
        let select = "SELECT FROM presence JOIN gateway_regions USING (process_id)";
        (cells.first.sql().await.fetch_all(select).await.unwrap().len() == 2).then_some(())
    })
    .await;
    let offer = json!({"time_control": "5+3", "color": "white", "opponent": black.name});
    let challenge = white.post("/api/chess/challenges", offer).await.ok();
    let id = challenge["challenge_id"].as_str().unwrap();
    sockets[1].next_of("challenge").await;
    black.post(&format!("/api/chess/challenges/{id}/accept"), Value::Null).await.ok();
    assert!(cells.is_in_oceania(id).await);

    let mut game = Game::new(id, &white, &black);
    for (ply, uci) in FOOLS_MATE.split(' ').enumerate() {
        sockets[ply % 2].send(game.next_move(uci)).await;
        for socket in &mut sockets {
            socket.next_where("the move", |message| message["uci"] == uci).await;
        }
    }
    for socket in &mut sockets {
        socket.send(json!({"type": "game.rematch", "game_id": id, "action": "offer"})).await;
    }
    let rematch = sockets[0].next_of("game.matched").await;
    assert!(!cells.is_in_oceania(rematch["game_id"].as_str().unwrap()).await, "White is now in Europe");
}

#[tokio::test]
async fn without_the_directory_a_game_goes_on_its_players_return_and_it_settles_once_afterwards() {
    let mut cells = TwoCells::start().await;
    let mut game = cells.game_in("oceania").await;
    let left = cells.game_in("oceania").await.white;
    left.post("/api/auth/logout", Value::Null).await.ok();
    game.play("f2f3 e7e5").await;

    cells.first.set_reachable(false).await;
    cells.oceania.process().restart().await;
    cells.oceania.process().complains_of("the directory is away").await;
    let mut socket = Socket::open(&game.white.socket_url()).await;
    assert_eq!(socket.next_of("hello").await["games"], json!([game.id]));
    assert_eq!(left.get(&game.path("")).await.code(), "unavailable", "a cell neither admits nor condemns this token");
    game.play("g2g4 d8h4").await;
    assert_eq!(game.white.get(&game.path("")).await.ok()["status"], "black_won");

    cells.first.set_reachable(true).await;
    let change = game.settled().await["black"]["rating_change"].clone();
    // As if the matchmaker had died before it could note that the directory has this end.
    let mut cell = cells.second.sql().await;
    cell.execute("UPDATE games SET stage = 1 WHERE stage > 0").await.unwrap();
    eventually("the end to be collected again", async || {
        cell.fetch_optional("SELECT FROM games WHERE stage = 1").await.unwrap().is_none().then_some(())
    })
    .await;
    let stages = cells.first.sql().await.fetch_all("SELECT FROM games WHERE stage = 1").await;
    assert!(stages.unwrap().is_empty(), "it is not to be settled again");
    assert_eq!(game.settled().await["black"]["rating_change"], change);
    assert_eq!(profile(&cells.europe, &game.black).await["results"]["wins"], 1);
}

#[tokio::test]
async fn without_a_cell_the_other_plays_and_gets_the_new_games() {
    let mut cells = TwoCells::start().await;
    let mut paused = cells.game_in("oceania").await;
    let mut other = cells.game_in("europe").await;
    paused.play("e2e4").await;

    cells.second.set_reachable(false).await;
    assert_eq!(cells.europe.process().complains_of("the cell oceania gets no new games").await, 200);
    other.play("e2e4 e7e5").await;
    assert!(!cells.is_in_oceania(&cells.europe.game(json!({"region": "oceania"})).await.id).await);
    let top = cells.europe.visitor.get("/api/chess/games").await.ok();
    assert!(each(&top["games"], "/game_id").contains(&&*other.id));
    assert_eq!(cells.europe.visitor.get(&paused.path("")).await.code(), "unavailable");

    cells.second.set_reachable(true).await;
    paused.play("e7e5").await;
}

#[tokio::test]
async fn a_cell_that_is_lost_for_good_leaves_its_results_and_frees_its_players() {
    let cells = TwoCells::start().await;
    let [mut finished, running] = [cells.game_in("oceania").await, cells.game_in("oceania").await];
    finished.play(FOOLS_MATE).await;
    finished.settled().await;
    cells.command(&["remove", "--lost", "oceania"]).await.fails_with("its database answers");

    cells.second.set_reachable(false).await;
    cells.command(&["remove", "--lost", "oceania"]).await.ok();
    for (game, status) in [(finished, "black_won"), (running, "aborted")] {
        let white = cells.in_europe(&game.white);
        let read = async || Some(white.get(&game.path("")).await).filter(|reply| reply.status != 503);
        assert_eq!(eventually("the game", read).await.ok()["status"], status);
        assert_eq!(white.get("/api/me/games").await.ok()["games"], json!([]));
    }
}

#[tokio::test]
async fn a_cell_gets_each_new_token_and_no_older_copy_of_an_account_undoes_a_newer() {
    let cells = TwoCells::start().await;
    let player = cells.game_in("oceania").await.white;
    let count = async |of: &str| {
        cells.second.sql().await.fetch_all(AssertSqlSafe(format!("SELECT FROM {of}"))).await.unwrap().len()
    };
    player.post("/api/me/tokens", json!({"label": "a bot"})).await.ok();
    eventually("the new token", async || (count("tokens").await == 3).then_some(())).await;

    // Every copy from now on is as one that was long on its way.
    cells.second.sql().await.execute("UPDATE account_copies SET read_at = read_at * 2").await.unwrap();
    cells.europe.administer(&["ban", &player.name]).await.ok();
    assert_eq!((count("tokens").await, count("marks").await), (3, 0));
}

#[tokio::test]
async fn a_backup_has_every_cells_games_and_a_removed_cells_stay_readable() {
    let mut cells = TwoCells::start().await;
    let [mut finished, mut running] = [cells.game_in("oceania").await, cells.game_in("oceania").await];
    say(&finished, &finished.white, "my address").await;
    say(&finished, &finished.black, "good luck").await;
    finished.play(FOOLS_MATE).await;
    finished.settled().await;
    running.play("f2f3 e7e5").await;
    cells.europe.administer(&["close", &finished.white.name, "--yes"]).await.ok();
    let read = async |site: &Site| {
        let black = finished.black.through(&site.visitor.address);
        let game =
            eventually("the game", async || Some(black.get(&finished.path("")).await).filter(|it| it.status != 503));
        let game = game.await.ok();
        assert!(game["white"]["name"].as_str().unwrap().starts_with("Anonymous-") && game["move_count"] == 4, "{game}");
        assert_eq!(chat(&finished, &black).await, ["(removed)", "good luck"]);
    };
    read(&cells.oceania).await;

    let folder = tempfile::tempdir().unwrap();
    let directory = ["--database-url", &cells.first.database_url];
    flagfall(folder.path(), &[&["backup", "all"], &directory[..]].concat()).await.ok();
    flagfall(folder.path(), &["restore", "all", "--data-dir", "club"]).await.ok();
    let club = Site::standalone(&["--data-dir", folder.path().join("club").to_str().unwrap()]).await;
    read(&club).await;
    let [white, black] = [&running.white, &running.black].map(|player| player.through(&club.visitor.address));
    let mut restored = Game::new(&running.id, &white, &black);
    ["f2f3", "e7e5"].into_iter().for_each(|uci| drop(restored.next_move(uci)));
    restored.play("g2g4 d8h4").await;
    restored.settled().await;

    cells.command(&["remove", "oceania"]).await.fails_with("flagfall cells drain oceania");
    cells.command(&["drain", "Oceania"]).await.ok();
    assert!(!cells.is_in_oceania(&cells.game_in("oceania").await.id).await);
    cells.command(&["remove", "oceania"]).await.fails_with("running games (1)");
    running.play("g2g4 d8h4").await;
    running.settled().await;
    assert!(cells.command(&["remove", "oceania"]).await.ok().contains("Moved 2 games"));
    assert_eq!(each(&cells.list().await, "/name"), ["europe"]);
    assert!(!cells.oceania.process().ended().await.success());
    cells.second.set_reachable(false).await;
    read(&cells.europe).await;
    cells.command(&["remove", "europe"]).await.fails_with("can only be drained");
}

#[tokio::test]
async fn cells_that_do_not_fit_together_are_refused_with_the_reason() {
    let [site, elsewhere, cell, spare] = [(); 4].map(|()| Services::blank());
    let (site, elsewhere, cell, spare) = tokio::join!(site, elsewhere, cell, spare);
    let enter = async |site: &Services, name: &str, own: &Services| {
        site.migrate(&own.redis_url, &["--cell", name, "--cell-database-url", &own.database_url]).await
    };
    enter(&site, "b", &cell).await.fails_with("the first cell has no name yet");
    for each in [&site, &elsewhere] {
        each.migrate(&each.redis_url, &["--cell", "a"]).await.ok();
    }
    enter(&site, "b", &cell).await.ok();
    enter(&site, "b", &cell).await.ok();
    enter(&site, "b", &spare).await.fails_with("another cell is called b");
    enter(&site, "c", &cell).await.fails_with("the database of the cell b");
    enter(&site, "c", &site).await.fails_with("leads to a site's directory");
    enter(&elsewhere, "b", &cell).await.fails_with("of another site");
    site.migrate(&spare.redis_url, &["--cell", "c"]).await.fails_with("c needs --cell-database-url");

    let own = ["--cell-database-url", &cell.database_url];
    for (role, directory, flags, words) in [
        ("gateway", &elsewhere, [&own[..], &["--cell", "b"]].concat(), "--database-url is another site's"),
        ("shard", &elsewhere, [&own[..], &["--cell", "b"]].concat(), "--database-url is another site's"),
        ("shard", &site, [&own[..], &["--cell", "c"]].concat(), "the database of the cell b"),
        ("shard", &site, vec!["--cell", "b"], "b needs --cell-database-url"),
        ("fanout", &cell, vec![], "--database-url leads to the cell b"),
        ("matchmaker", &site, [&own[..], &["--cell", "b"]].concat(), "matchmakers run in the first cell"),
    ] {
        let stores = ["--database-url", &directory.database_url, "--redis-url", &cell.redis_url];
        let mut process =
            Process::spawn(&[&[role], &stores[..], &["--kafka-brokers", &cell.kafka_brokers], &flags].concat());
        assert!(!process.ended().await.success() && process.log().contains(words), "{role}: {}", process.log());
    }
}
