//! The broadcast delay holds on every route, including those that are added later.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use flagfall_cache::MemoryCache;
use flagfall_http::{Readers, Route, Shows};
use flagfall_link::LocalDialer;
use flagfall_store::{Cell, Clock, Database};
use reqwest::Method;
use serde_json::{Value, json};

use crate::harness::{Caller, FOOLS_MATE, Game, Site, Socket, Tournament, declared, eventually};

const TAG: &str = "Final";
/// Fields that change with the time of day, the audience or this test's own signals, whatever is played.
const RESTLESS: [&str; 5] = ["server_now_ms", "secondsToFinish", "viewers", "players_online", "challenges"];

#[tokio::test]
async fn every_route_of_the_routers_has_declared_what_it_shows() {
    let folder = tempfile::tempdir().unwrap();
    let database = Database::sqlite(&folder.path().join("db")).await.unwrap();
    database.migrate().await.unwrap();
    let clock = Clock::start(&Cell::on(&database)).await.unwrap();
    let readers = Arc::new(Readers::start());
    let cache = Arc::new(MemoryCache::default());
    let dialer = Arc::new(LocalDialer(tokio::sync::mpsc::channel(1).0));
    let cells = flagfall_store::Cells::first(&database);
    let (_, near) = flagfall_link::Router::new(flagfall_link::Routing {
        roster: Arc::new(Cell::on(&database)),
        dialer,
        cargo: flagfall_link::Cargo::Moves,
        batch_wait: Duration::ZERO,
        condition: flagfall_telemetry::Readiness::default().condition("shards"),
    });
    let gateway = flagfall_gateway::Config {
        admin_token: None,
        public_url: None,
        region: "local".parse().unwrap(),
        region_header: None,
        schedule: Default::default(),
        max_sockets_per_address: 1,
        max_sockets: 1,
        stop: Default::default(),
    };
    let settings = flagfall_store::LiveSettings::new(cells.directory(), Default::default());
    let adapters = flagfall_gateway::Adapters {
        cells: cells.clone(),
        cache: cache.clone(),
        clock: clock.clone(),
        routers: flagfall_link::Routers { own: cells.own(), near, far: Default::default() },
        readers: readers.clone(),
        settings: settings.clone(),
        mailer: None,
        provider: None,
        backups: None,
    };
    let gateway = flagfall_gateway::Gateway::new(gateway, adapters);
    let fanout = flagfall_fanout::Config { max_sockets_per_address: 1, max_sockets: 1 };
    let routers = [
        flagfall_gateway::public_router(gateway.clone()),
        flagfall_gateway::admin_router(gateway),
        flagfall_fanout::router(flagfall_fanout::Fanout::new(fanout, &cells, cache, clock, readers, settings)),
    ];

    // axum lists its paths nowhere else. Those with a wildcard only answer `not_found`, and a trailing slash is an alias.
    let listing = format!("{routers:?}");
    let is_path = |text: &&str| text.starts_with('/') && *text != "/" && !text.contains("{*");
    let served = BTreeSet::from_iter(listing.split('"').filter(is_path).map(|path| path.trim_end_matches('/')));
    assert_eq!(served, BTreeSet::from_iter(declared().iter().map(|route| &*route.path)));
}

fn calm(mut value: Value) -> Value {
    match &mut value {
        Value::Object(fields) => {
            fields.retain(|name, _| !RESTLESS.contains(&name.as_str()));
            fields.values_mut().for_each(|field| *field = calm(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = calm(item.take())),
        _ => {}
    }
    value
}

/// What a route tells this caller of the game, or of White.
async fn read(site: &Site, caller: &Caller, route: &Route, game: &Game, tournaments: &[Tournament; 2]) -> Value {
    let tournament = &tournaments[usize::from(route.path.starts_with("/api/tournament/"))].id;
    let parameters = [
        ("{tournament}", &**tournament),
        ("{round}", "1"),
        ("{team}", "club"),
        ("{group}", "club"),
        ("{game}", &*game.id),
        ("{name}", &game.white.name),
        ("{tag}", TAG),
        ("{speed}", "blitz"),
        ("{puzzle}", "none"),
    ];
    let path = parameters.iter().fold(route.path.clone(), |path, (name, value)| path.replace(name, value));
    if let Some(what) = path.strip_prefix("/ws/watch/") {
        let mut socket = site.watch(what).await;
        // TV says nothing while no game is live.
        socket.send(json!({"type": "ping"})).await;
        return calm(socket.next_where("any message", |message| message["type"] != "game.viewers").await);
    }
    if path == "/ws/lobby" {
        let mut socket = Socket::open(&format!("ws://{}{path}", caller.address)).await;
        socket.send(json!({"type": "lobby.subscribe"})).await;
        return calm(socket.next_of("lobby").await);
    }
    if path == "/api/stream/event" {
        // It never ends. What it says after its status is of the caller's own games, and they have none.
        return caller.request(Method::GET, &path, &Value::Null).send().await.unwrap().status().as_u16().into();
    }
    let query =
        if path == "/api/users/status" { format!("?ids={}&withGameIds=true", game.white.name) } else { "".into() };
    let reply = caller.get(&(path + &query)).await;
    calm(serde_json::from_str(&reply.text).unwrap_or(reply.text.into()))
}

/// Plays a rated game to mate, and gives the routes whose answer to a visitor or a stranger changes by that.
async fn routes_that_change(broadcast_delay_s: u16) -> Vec<Route> {
    let site = Site::standalone(&[]).await;
    let [stranger, opponent, bot, black] = site.players().await;
    bot.post("/api/bot/account/upgrade", Value::Null).await.ok();
    site.admin.post("/admin/groups/club", json!({"add": [black.name]})).await.ok();
    let _online = bot.stream("/api/stream/event").await;
    let is_online = async || site.visitor.get("/api/bots").await.text.contains(&bot.name);
    eventually("the bot to be listed", async || is_online().await.then_some(())).await;
    let terms = json!({"mode": "rated", "tag": TAG, "broadcast_delay_s": broadcast_delay_s});
    let mut game = site.game_between(&bot, &black, terms).await;
    let delay = json!({"broadcast_delay_s": broadcast_delay_s});
    let arena = json!({"broadcast_delay_s": broadcast_delay_s, "system": "arena", "duration_s": 600});
    let tournaments = [Tournament::of::<2>(&site, delay).await, Tournament::of::<2>(&site, arena).await];
    let mut boards = Vec::new();
    for tournament in &tournaments {
        tournament.start().await;
        boards.push(tournament.game(1, 1).await);
    }
    // So that the arena pairs no second game.
    tournaments[1].players[0].post(&tournaments[1].path("/withdraw"), Value::Null).await.ok();
    let routes = readable_routes();
    let read_all = async |game: &Game| {
        let mut answers = Vec::new();
        for route in &routes {
            answers.push([
                read(&site, &site.visitor, route, game, &tournaments).await,
                read(&site, &stranger, route, game, &tournaments).await,
            ]);
        }
        answers
    };
    let is_ranked = async |speed: &str, players: usize| {
        let board =
            Some(site.visitor.get(&format!("/api/leaderboards/{speed}")).await).filter(|it| it.status == 200)?;
        (board.ok()["players"].as_array()?.len() == players).then_some(())
    };
    eventually("the empty leaderboard", async || is_ranked("blitz", 0).await).await;
    // The lobby is up to date once it shows a new challenge.
    let refresh_lobby = async || {
        let made = stranger.post("/api/chess/challenges", json!({"time_control": null, "public": true})).await.ok();
        let id = made["challenge_id"].as_str().unwrap();
        eventually("the lobby", async || site.visitor.get("/api/lobby").await.text.contains(id).then_some(())).await;
        stranger.post(&format!("/api/chess/challenges/{id}/cancel"), Value::Null).await.ok();
    };
    refresh_lobby().await;
    let before = read_all(&game).await;
    for game in boards.iter_mut().chain([&mut game]) {
        game.play(FOOLS_MATE).await;
    }
    // An arbiter's read takes in every result.
    tournaments[0].finished().await;
    tournaments[1].arbiter.get(&tournaments[1].path("")).await.ok();

    // A later game without a delay shows when all that could follow from the first has followed.
    let [other] = site.players().await;
    let mut observer = site.game_between(&other, &opponent, json!({"mode": "rated", "time_control": "1+0"})).await;
    observer.play("f2f3").await;
    let is_listed = async || site.visitor.get("/api/chess/games").await.text.contains(&observer.id);
    eventually("the later game to be listed", async || is_listed().await.then_some(())).await;
    let id = observer.id.clone();
    observer.play("e7e5 g2g4 d8h4").await;
    eventually("the later game's rating", async || is_ranked("bullet", 2).await).await;
    let is_gone = async || !site.visitor.get("/api/chess/games").await.text.contains(&id);
    eventually("the later game to leave the list", async || is_gone().await.then_some(())).await;
    if broadcast_delay_s == 0 {
        let is_off_air = async || read(&site, &stranger, &tv(), &game, &tournaments).await["type"] == "pong";
        eventually("TV to move on", async || is_off_air().await.then_some(())).await;
    }
    refresh_lobby().await;

    let after = read_all(&game).await;
    routes.into_iter().zip(before.iter().zip(&after)).filter(|(_, (a, b))| a != b).map(|(route, _)| route).collect()
}

/// With the queries that make a route show something else.
fn readable_routes() -> Vec<Route> {
    let queried = [
        ("/api/chess/games?tag={tag}", Shows::PublicGames),
        ("/api/games/user/{name}?ongoing=true", Shows::PublicGames),
        ("/api/leaderboards/{speed}?season=current", Shows::PublicResults),
    ];
    let queried = queried.map(|(path, shows)| Route { method: Method::GET, path: path.into(), shows });
    declared().into_iter().filter(|route| route.method == Method::GET).chain(queried).collect()
}

fn tv() -> Route {
    Route { method: Method::GET, path: "/ws/watch/tv".into(), shows: Shows::PublicGames }
}

#[tokio::test]
async fn under_a_delay_no_route_changes_when_the_game_is_played_and_won() {
    assert_eq!(routes_that_change(3_600).await, []);
}

#[tokio::test]
async fn without_a_delay_the_routes_that_change_are_those_that_declare_it() {
    let is_public = |route: &Route| matches!(route.shows, Shows::PublicGames | Shows::PublicResults);
    let public = Vec::from_iter(readable_routes().into_iter().filter(is_public));
    assert_eq!(routes_that_change(0).await, public);
}

#[tokio::test]
async fn a_viewer_is_shown_each_event_once_its_delay_has_passed() {
    let site = Site::standalone(&[]).await;
    let mut game = site.game(json!({"broadcast_delay_s": 1})).await;
    let mut viewer = site.watch(&game.id).await;
    for uci in FOOLS_MATE.split(' ') {
        let sent_after = site.visitor.get("/api/site").await.ok()["server_now_ms"].as_i64().unwrap();
        game.play(uci).await;
        let shown = viewer.next_of("game.move").await;
        assert_eq!(shown["uci"], uci);
        // The shard's clock and the gateway's may differ by a few milliseconds.
        assert!(shown["server_now_ms"].as_i64().unwrap() >= sent_after + 980, "{shown} is early");
    }
    assert_eq!(viewer.next_of("game.ended").await["status"], "black_won");
}

#[tokio::test]
async fn a_takeback_reaches_both_players_at_once_and_a_viewer_after_the_delay() {
    let site = Site::standalone(&[]).await;
    let mut game = site.game(json!({"broadcast_delay_s": 1})).await;
    let mut viewer = site.watch(&game.id).await;
    game.play("d2d4 d7d5").await;
    viewer.next_where("the reply", |message| message["uci"] == "d7d5").await;
    let mut players = [game.subscribe(&game.white).await, game.subscribe(&game.black).await];
    game.black.post(&game.path("/takeback"), json!({"action": "offer"})).await.ok();
    let sent_after = site.visitor.get("/api/site").await.ok()["server_now_ms"].as_i64().unwrap();
    game.white.post(&game.path("/takeback"), json!({"action": "accept"})).await.ok();

    let is_taken_back = |message: &Value| message["game"]["moves"] == json!(["d2d4"]);
    for player in &mut players {
        player.next_where("the position before", is_taken_back).await;
    }
    let shown = viewer.next_where("the position before", is_taken_back).await;
    assert!(shown["game"]["server_now_ms"].as_i64().unwrap() >= sent_after + 980, "{shown} is early");
}

#[tokio::test]
async fn games_from_the_queue_get_the_operators_delay() {
    let site = Site::standalone(&["--queue-delay-s", "45"]).await;
    let players: [_; 2] = site.players().await;
    let mut socket = players[0].socket().await;
    for player in &players {
        player.post("/api/chess/queue", json!({"time_control": "5+0"})).await.ok();
    }
    assert_eq!(socket.next_of("game.matched").await["game"]["broadcast_delay_s"], 45);
}
