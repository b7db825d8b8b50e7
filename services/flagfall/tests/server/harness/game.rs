//! A game and its two players.

use serde_json::{Value, json};

use super::{Caller, Socket, eventually, unique};

pub const FOOLS_MATE: &str = "f2f3 e7e5 g2g4 d8h4";

pub struct Game {
    pub id: String,
    pub white: Caller,
    pub black: Caller,
    plies: usize,
}

impl Game {
    pub fn new(id: &str, white: &Caller, black: &Caller) -> Self {
        Self { id: id.into(), white: white.clone(), black: black.clone(), plies: 0 }
    }

    /// `rest` is empty or starts with a slash.
    pub fn path(&self, rest: &str) -> String {
        format!("/api/chess/games/{}{rest}", self.id)
    }

    /// The next ply, as a socket message. It is also the body of the route.
    pub fn next_move(&mut self, uci: &str) -> Value {
        self.plies += 1;
        let key = unique("k");
        json!({"type": "game.move", "game_id": self.id, "move_number": self.plies, "uci": uci, "idempotency_key": key})
    }

    /// Plays by HTTP, and sends a move again for as long as the answer is `unavailable`.
    pub async fn play(&mut self, moves: &str) {
        for uci in moves.split_whitespace() {
            let body = self.next_move(uci);
            let mover = if self.plies % 2 == 1 { &self.white } else { &self.black };
            let post = async || Some(mover.post(&self.path("/move"), body.clone()).await).filter(|r| r.status != 503);
            eventually("a move's answer", post).await.ok();
        }
    }

    /// A socket of this player's that has had the game's state.
    pub async fn subscribe(&self, player: &Caller) -> Socket {
        let mut socket = player.socket().await;
        socket.send(json!({"type": "game.subscribe", "game_id": self.id})).await;
        socket.next_of("game.state").await;
        socket
    }

    /// Gives the reason if the line is refused, or else `ok`.
    pub async fn say(&self, player: &Caller, text: &str) -> String {
        let mut socket = self.subscribe(player).await;
        let id = unique("m");
        socket.send(json!({"type": "game.chat", "game_id": self.id, "text": text, "message_id": id})).await;
        let answer = socket.next_where("the line or its refusal", |message| message["message_id"] == id).await;
        answer["reason"].as_str().or(answer["code"].as_str()).unwrap_or("ok").into()
    }

    /// The game as a player reads it, once it has its rating changes.
    pub async fn settled(&self) -> Value {
        let read = async || Some(self.white.get(&self.path("")).await.ok());
        let is_settled = |game: &Value| game["white"]["rating_change"].is_i64();
        eventually("the game's settlement", async || read().await.filter(is_settled)).await
    }
}
