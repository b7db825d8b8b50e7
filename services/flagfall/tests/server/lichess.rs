//! The Lichess Board and Bot API.

mod lobby;
mod play;

use serde_json::Value;
use tokio::process::Command;

use crate::harness::{Caller, Game, Ran, Response, Site, Stream};

in_both_modes!(berserk_plays_a_game_to_mate);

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
