//! Spectators' sockets and feeds.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use flagfall_bus::{Published, Subscriber, Wanted};
use flagfall_cache::MemoryCache;
use flagfall_fanout::Fanout;
use flagfall_game::{Change, Event, GameId, Moment};
use flagfall_http::Readers;
use flagfall_store::{Cell, Clock};
use futures::{
    FutureExt, StreamExt,
    future::join_all,
    stream::{self, BoxStream},
};
use serde_json::json;
use tokio::time::sleep;

use crate::harness::{FOOLS_MATE, Services, Site, Socket, each, eventually, unique};

in_both_modes! {
    viewers_who_join_at_any_ply_get_every_later_move_once_and_in_order,
    a_takeback_reaches_viewers,
    one_socket_and_one_file_follow_all_the_boards_of_an_event,
}

const OPENING: &str = "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5a4 g8f6 e1g1 f8e7";

/// The state's moves, and then each pushed one, until there are so many.
async fn moves_seen(viewer: &mut Socket, plies: usize) -> String {
    let state = viewer.next_of("game.state").await;
    let mut moves = Vec::from_iter(each(&state["game"]["moves"], "").into_iter().map(String::from));
    while moves.len() < plies {
        moves.push(viewer.next_of("game.move").await["uci"].as_str().unwrap().into());
    }
    moves.join(" ")
}

async fn viewers_who_join_at_any_ply_get_every_later_move_once_and_in_order(site: Site) {
    let mut game = site.game(json!({})).await;
    let id = game.id.clone();
    let mut viewers = Vec::new();
    for uci in OPENING.split(' ') {
        viewers.push(tokio::join!(site.watch(&id), game.play(uci)).0);
    }
    for viewer in &mut viewers {
        assert_eq!(moves_seen(viewer, 10).await, OPENING);
    }
    // An earlier count may have come among the moves.
    let _last = site.watch(&id).await;
    viewers[0].next_where("the count", |message| message["type"] == "game.viewers" && message["viewers"] == 11).await;
}

async fn a_takeback_reaches_viewers(site: Site) {
    let mut game = site.game(json!({})).await;
    let mut viewer = site.watch(&game.id).await;
    game.play("d2d4 d7d5 c2c4").await;
    moves_seen(&mut viewer, 3).await;
    game.black.post(&game.path("/takeback"), json!({"action": "offer"})).await.ok();
    game.white.post(&game.path("/takeback"), json!({"action": "accept"})).await.ok();
    viewer.next_where("the position before", |message| message["game"]["moves"] == json!(["d2d4"])).await;
}

async fn one_socket_and_one_file_follow_all_the_boards_of_an_event(site: Site) {
    let tag = unique("Open");
    let mut first = site.game(json!({"tag": tag})).await;
    let mut viewer = site.watch(&format!("event/{tag}")).await;
    assert_eq!(viewer.next_of("game.state").await["game_id"], first.id);
    first.play(FOOLS_MATE).await;
    assert_eq!(viewer.next_of("game.ended").await["status"], "black_won");

    let mut second = site.game_between(&first.black, &first.white, json!({"tag": tag})).await;
    assert_eq!(viewer.next_of("game.state").await["game_id"], second.id, "a later round appears by itself");
    second.play("e2e4").await;
    assert_eq!(viewer.next_of("game.move").await["game_id"], second.id);

    let pgn = site.visitor.get(&format!("/api/chess/events/{tag}/pgn")).await.text;
    let results = Vec::from_iter(pgn.lines().filter(|line| line.starts_with("[Result ")));
    assert_eq!(results, [r#"[Result "0-1"]"#, r#"[Result "*"]"#]);
    assert!(pgn.contains("Qh4# { [%clk ") && pgn.contains("1. e4 { [%clk "), "{pgn}");
    let event = site.visitor.get(&format!("/api/chess/events/{tag}")).await.ok();
    assert_eq!(each(&event["standings"], "/name"), [&first.black.name, &first.white.name]);
}

#[tokio::test]
async fn tv_and_the_top_list_follow_the_highest_rated_live_game() {
    let site = Site::standalone(&[]).await;
    let [a, b, c, d] = site.rated_players([1_200, 1_200, 2_400, 2_400]).await;
    let mut weak = site.game_between(&a, &b, json!({})).await;
    let mut strong = site.game_between(&c, &d, json!({})).await;
    tokio::join!(weak.play("e2e4"), strong.play("f2f3"));
    let top = site.visitor.get("/api/chess/games").await.ok();
    assert_eq!(each(&top["games"], "/game_id"), [&strong.id, &weak.id]);

    let mut tv = site.watch("tv").await;
    assert_eq!(tv.next_of("game.state").await["game_id"], strong.id);
    strong.play("e7e5 g2g4 d8h4").await;
    assert_eq!(tv.next_of("game.ended").await["reason"], "checkmate");
    assert_eq!(tv.next_of("game.state").await["game_id"], weak.id);
}

#[tokio::test]
async fn without_a_broker_a_crowd_costs_one_load_and_is_served_from_the_log() {
    let services = Services::fresh().await;
    let (gateway, _shard, mut fanout) =
        tokio::join!(services.role("gateway", &[]), services.role("shard", &[]), services.role("fanout", &[]));
    let site = Site { watch_address: fanout.address.clone(), ..Site::served_by(gateway) };
    let mut game = site.game(json!({})).await;
    let mut crowd = join_all((0..50).map(|_| site.watch(&game.id))).await;
    game.play("f2f3 e7e5").await;
    for viewer in &mut crowd {
        assert_eq!(moves_seen(viewer, 2).await, "f2f3 e7e5");
    }
    assert_eq!(fanout.metric("flagfall_fanout_loads_total").await, 1.0);

    fanout.restart().await;
    let mut viewer = site.watch(&game.id).await;
    game.play("g2g4 d8h4").await;
    assert_eq!(moves_seen(&mut viewer, 4).await, FOOLS_MATE);
}

/// Brings old news without end, and counts how often it is followed.
struct BusBehind(AtomicUsize);

impl Subscriber for BusBehind {
    fn follow(&self, _: Wanted) -> BoxStream<'static, Vec<Published>> {
        self.0.fetch_add(1, Relaxed);
        let events = vec![Event { seq: 1, at: Moment(0), receipt: None, change: Change::Noted }];
        let batch = vec![Published { game: GameId::from_entropy(1), events, trace: None }];
        stream::repeat(batch).then(|batch| sleep(Duration::from_millis(20)).map(|()| batch)).boxed()
    }
}

#[tokio::test]
async fn a_fanout_that_stays_behind_on_the_bus_follows_it_anew() {
    let database = Services::fresh().await.database();
    let clock = Clock::start(&Cell::on(&database)).await.unwrap();
    let bus = Arc::new(BusBehind(0.into()));
    let config = flagfall_fanout::Config { max_sockets_per_address: 1, max_sockets: 1 };
    let cells = flagfall_store::Cells::first(&database);
    let settings = flagfall_store::LiveSettings::new(cells.directory(), Default::default());
    let fanout =
        Fanout::new(config, &cells, Arc::new(MemoryCache::default()), clock, Arc::new(Readers::start()), settings);
    tokio::spawn(fanout.keep_cell(cells.own(), bus.clone()));
    eventually("a second subscription", async || (bus.0.load(Relaxed) > 1).then_some(())).await;
}

#[tokio::test]
async fn a_viewer_changes_nothing_and_an_address_has_only_so_many() {
    let site = Site::standalone(&["--max-sockets-per-address", "2"]).await;
    let mut game = site.game(json!({})).await;
    let refusal = async |what: &str| match tokio_tungstenite::connect_async(format!(
        "ws://{}/ws/watch/{what}",
        site.watch_address
    ))
    .await
    {
        Err(tokio_tungstenite::tungstenite::Error::Http(reply)) => Some(reply.status().as_u16()),
        _ => None,
    };
    assert_eq!(refusal("NoSuchGame00").await, Some(404));
    let mut viewer = site.watch(&game.id).await;
    let second = site.watch(&game.id).await;
    assert_eq!(refusal(&game.id).await, Some(429));
    drop(second);
    eventually("room for another", async || refusal(&game.id).await.is_none().then_some(())).await;

    let resign = json!({"type": "game.resign", "game_id": game.id});
    for message in [json!({"type": "auth", "token": game.white.token}), resign, json!({"type": "ping"})] {
        viewer.send(message).await;
    }
    viewer.next_of("pong").await;
    game.play("e2e4").await;
    assert_eq!(viewer.next_of("game.move").await["status"], "active");
}
