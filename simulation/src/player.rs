//! A player who thinks, moves, chats, repeats commands and reconnects, and who times each of their own turns.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use flagfall_api::{Code, ServerMessage, Status};
use flagfall_game::{Action, Answer, Color, Command, GameId, Key, PlayedMove, UciMove};
use flagfall_link::{Ask, Caller, Delivery};
use shakmaty::{CastlingMode, Chess, Position, fen::Fen};
use tokio::{
    sync::mpsc::{UnboundedSender, unbounded_channel},
    time::{Instant, sleep, sleep_until},
};

use crate::{checks, cluster::Cluster, gateway::Socket, world::Promise};

/// Whoever is to play this ply resigns.
const LAST_PLY: usize = 30;

/// For each ply of a player's, how long they had a socket and knew that it was theirs, until they first sent it.
pub type Thinks = BTreeMap<usize, Duration>;

pub struct Player {
    cluster: Arc<Cluster>,
    game: GameId,
    color: Color,
    caller: Caller,
    /// The latest that they have been shown.
    seq: u32,
    plies: usize,
    is_over: bool,
    turn: Option<Turn>,
    thinks: Thinks,
}

struct Turn {
    asks: Vec<Ask>,
    /// When they are next sent.
    due: Option<Instant>,
    is_sent: bool,
}

impl Player {
    pub fn new(cluster: Arc<Cluster>, game: GameId, color: Color, caller: Caller) -> Self {
        Self { cluster, game, color, caller, seq: 0, plies: 0, is_over: false, turn: None, thinks: Thinks::new() }
    }

    /// Returns once they have seen the end.
    pub async fn play(mut self) -> Thinks {
        while !self.is_over {
            sleep(self.cluster.world.roll_ms(20..300)).await;
            self.use_one_socket().await;
        }
        self.thinks
    }

    async fn use_one_socket(&mut self) {
        let (outbox, asks) = unbounded_channel();
        let (deliveries, mut inbox) = unbounded_channel();
        self.cluster.connect(Socket { caller: self.caller, game: self.game, asks, deliveries });
        let mut has_state = false;
        while !self.is_over {
            let began = Instant::now();
            let due = self.turn.as_ref().and_then(|turn| turn.due).filter(|_| has_state);
            let heard = tokio::select! {
                biased;
                delivery = inbox.recv() => Some(delivery),
                () = sleep_until(due.unwrap_or(began)), if due.is_some() => None,
            };
            if has_state && self.turn.as_ref().is_some_and(|turn| !turn.is_sent) {
                *self.thinks.entry(self.plies + 1).or_default() += began.elapsed();
            }
            match heard {
                None => self.send(&outbox),
                Some(Some(delivery)) => has_state |= self.hear(delivery),
                Some(None) => return self.send_again(),
            }
        }
    }

    fn send(&mut self, outbox: &UnboundedSender<Ask>) {
        let world = &self.cluster.world;
        let turn = self.turn.as_mut().expect("it was due");
        world.note(format_args!("{} {} sends ply {}", self.game, self.color, self.plies + 1));
        turn.asks.iter().for_each(|ask| drop(outbox.send(ask.clone())));
        turn.is_sent = true;
        turn.due = world.one_in(4).then(|| Instant::now() + world.roll_ms(0..8));
    }

    fn send_again(&mut self) {
        if let Some(turn) = self.turn.as_mut().filter(|turn| turn.is_sent) {
            turn.due = Some(Instant::now());
        }
    }

    /// Says whether it was the game's state.
    fn hear(&mut self, delivery: Delivery) -> bool {
        let world = self.cluster.world.clone();
        let json = match delivery {
            Delivery::Message(json, _) => json,
            Delivery::Refusal(refusal) => {
                match refusal.2.code {
                    Code::Unavailable => self.send_again(),
                    Code::GameOver => {}
                    _ => world.broke(Promise::GamesGoOn, format_args!("{} was refused: {refusal:?}", self.color)),
                }
                return false;
            }
            other => unreachable!("nothing here causes {other:?}"),
        };
        world.note(format_args!("{} {} hears {}", self.game, self.color, String::from_utf8_lossy(&json)));
        let message = serde_json::from_slice(&json).expect("the server's messages are valid");
        checks::message(&self.cluster, self.game, &message);
        match &message {
            ServerMessage::State { game, .. } if game.seq < self.seq => {
                world.broke(Promise::OneTimeline, format_args!("{} went back to event {}", self.game, game.seq));
            }
            ServerMessage::State { game, .. } => self.see(game.seq, game.move_count, &game.fen, game.status),
            ServerMessage::Move(moved) if moved.move_number > self.plies + 1 => {
                world.broke(Promise::OneTimeline, format_args!("{} skipped to ply {}", self.game, moved.move_number));
            }
            ServerMessage::Move(moved) if moved.move_number > self.plies => {
                self.see(moved.seq, moved.move_number, &moved.fen, moved.status);
            }
            ServerMessage::Ended { .. } => self.is_over = true,
            _ => {}
        }
        matches!(message, ServerMessage::State { .. })
    }

    fn see(&mut self, seq: u32, plies: usize, fen: &str, status: Status) {
        if plies != self.plies {
            self.turn = None;
        }
        (self.seq, self.plies, self.is_over) = (seq, plies, status != Status::Active);
        if self.turn.is_none() && !self.is_over && Color::from_white(plies.is_multiple_of(2)) == self.color {
            let position = fen.parse::<Fen>().expect("it is a FEN").into_position(CastlingMode::Standard);
            let due = Some(Instant::now() + self.cluster.world.roll_ms(0..900));
            self.turn = Some(Turn { asks: self.choose(&position.expect("it is legal")), due, is_sent: false });
        }
    }

    fn choose(&self, position: &Chess) -> Vec<Ask> {
        let world = &self.cluster.world;
        let caller @ Caller { player, device } = self.caller;
        let command = |action| {
            let key = Key(world.roll(0..u64::MAX));
            Ask::Command(Command { player, device, key, epoch: None, round_trip_ms: 0, action })
        };
        let moves = position.legal_moves();
        let ply = self.plies + 1;
        let uci = UciMove::from_standard(moves[world.roll(0..moves.len())]);
        let played = Action::Move(PlayedMove { ply: ply as u32, uci, seen: Some(self.seq) });
        let chat = world.one_in(6).then(|| Ask::Chat { caller, text: "hm".into(), message_id: ply.to_string() });
        let offer = world.one_in(10).then(|| command(Action::Draw(Answer::Offer)));
        chat.into_iter().chain(offer).chain([command(if ply == LAST_PLY { Action::Resign } else { played })]).collect()
    }
}
