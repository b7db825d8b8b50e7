//! The Lichess Board and Bot API.

mod challenges;
mod events;
mod export;
mod lobby;
mod play;
mod requests;
mod scopes;
mod tournaments;

use serde_json::{Value, json};
use tokio::process::Command;

use crate::harness::{Caller, Game, Ran, Response, Site, Stream};

in_both_modes!(berserk_plays_a_game_to_mate);

const EVENTS: &str = "/api/stream/event";

/// These fields of an object, in a list.
fn pick(object: &Value, fields: &str) -> Value {
    json!(Vec::from_iter(fields.split(' ').map(|field| object.pointer(&format!("/{field}")))))
}

/// The reply's lines, for a request that asks for JSON.
async fn lines(caller: &Caller, path: &str) -> Value {
    let request = caller.request(reqwest::Method::GET, path, &Value::Null).header("accept", "application/x-ndjson");
    let text = request.send().await.unwrap().error_for_status().unwrap().text().await.unwrap();
    text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()).collect()
}

#[track_caller]
fn assert_refused_by_name(reply: Response, field: &str) {
    assert!(reply.status == 400 && reply.text.contains(field), "{field}: {reply:?}");
}

async fn act(player: &Caller, game: &Game, action: &str) -> Response {
    player.post(&format!("/api/board/game/{}/{action}", game.id), Value::Null).await
}

/// Its `gameFull`, which must be the very first line, has been read.
async fn follow(player: &Caller, game: &Game) -> Stream {
    let mut stream = player.stream(&format!("/api/board/game/stream/{}", game.id)).await;
    assert_eq!(stream.next().await.unwrap()["type"], "gameFull");
    stream
}

async fn berserk_plays_a_game_to_mate(site: Site) {
    let [person, bot] = site.players().await;
    let mut python = Command::new("python3");
    python.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/berserk_game.py"));
    python.args([&format!("http://{}", site.visitor.address), &person.token, &bot.token]).env("NO_PROXY", "*");
    let id = Ran::of(&mut python).await.ok();
    let game = person.get(&format!("/api/chess/games/{}", id.trim())).await.ok();
    assert_eq!([&game["status"], &game["reason"], &game["mode"]], ["white_won", "checkmate", "rated"]);
    assert_eq!(game["black"]["bot"], true);
}
