//! A player who thinks, moves, chats, repeats commands and reconnects, and who times each of their own turns.

use std::sync::Arc;

use flagfall_api::{Code, ServerMessage, Status};
use flagfall_game::{Action, Answer, Color, Command, GameId, Key, PlayedMove, UciMove};
use flagfall_link::{Ask, Caller, Delivery};
use shakmaty::{CastlingMode, Chess, Position, fen::Fen};
use tokio::{
    sync::mpsc::{UnboundedSender, unbounded_channel},
    time::{Instant, sleep, sleep_until},
};

use crate::{
    checks::{self, Thinks},
    cluster::Cluster,
    gateway::Socket,
    world::Promise,
};

/// Whoever is to play this ply resigns.
const LAST_PLY: usize = 30;

pub struct Manner {
    /// The cell whose gateways they use, if that is not the game's.
    pub abroad: Option<Arc<Cluster>>,
    /// While they wait they premove, ask for takebacks and claim the game. All of that may be refused, and so may the
    /// moves that cross it.
    pub is_restless: bool,
    pub leaves_at_ply: Option<usize>,
}

pub struct Player {
    cluster: Arc<Cluster>,
    game: GameId,
    color: Color,
    caller: Caller,
    manner: Manner,
    /// The latest that they have been shown.
    seq: u32,
    plies: usize,
    position: Chess,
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
    pub fn new(cluster: Arc<Cluster>, game: GameId, color: Color, caller: Caller, manner: Manner) -> Self {
        let position = Chess::default();
        let thinks = Thinks::new();
        Self { cluster, game, color, caller, manner, seq: 0, plies: 0, position, is_over: false, turn: None, thinks }
    }

    /// Returns once they have seen the end, or have left.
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
        let abroad = self.manner.abroad.as_ref();
        let socket = Socket { caller: self.caller, game: self.game, is_far: abroad.is_some(), asks, deliveries };
        abroad.unwrap_or(&self.cluster).connect(socket);
        let mut has_state = false;
        while !self.is_over {
            let began = Instant::now();
            let due = self.turn.as_ref().and_then(|turn| turn.due).filter(|_| has_state);
            let is_idle = self.manner.is_restless && has_state && self.turn.is_none();
            let heard = tokio::select! {
                biased;
                delivery = inbox.recv() => Some(delivery),
                () = sleep_until(due.unwrap_or(began)), if due.is_some() => None,
                () = sleep(self.cluster.world.roll_ms(0..2_000)), if is_idle => None,
            };
            if has_state && self.turn.as_ref().is_some_and(|turn| !turn.is_sent) {
                *self.thinks.entry(self.plies + 1).or_default() += began.elapsed();
            }
            match heard {
                None if is_idle => drop(outbox.send(self.fidget())),
                None => self.send(&outbox),
                Some(Some(delivery)) => has_state |= self.hear(delivery, &outbox),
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
    fn hear(&mut self, delivery: Delivery, outbox: &UnboundedSender<Ask>) -> bool {
        let world = self.cluster.world.clone();
        let json = match delivery {
            Delivery::Message(json, _) => json,
            Delivery::Refusal(refusal) => {
                match refusal.2.code {
                    Code::Unavailable => self.send_again(),
                    Code::GameOver => {}
                    code if self.manner.is_restless && code.http_status() / 100 == 4 => self.choose_again(),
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
            ServerMessage::State { game, .. } => {
                self.see(game.seq, game.move_count, &game.fen, game.status);
                if game.takeback_offer == Some((!self.color).into()) {
                    outbox.send(self.command(Action::Takeback(Answer::Accept))).ok();
                }
            }
            ServerMessage::Move(moved) if moved.seq <= self.seq => {}
            ServerMessage::Move(moved) if moved.move_number > self.plies + 1 => {
                world.broke(Promise::OneTimeline, format_args!("{} skipped to ply {}", self.game, moved.move_number));
            }
            ServerMessage::Move(moved) => self.see(moved.seq, moved.move_number, &moved.fen, moved.status),
            ServerMessage::Ended { .. } => self.is_over = true,
            _ => {}
        }
        matches!(message, ServerMessage::State { .. })
    }

    fn see(&mut self, seq: u32, plies: usize, fen: &str, status: Status) {
        if plies != self.plies {
            self.turn = None;
        }
        self.seq = seq;
        self.plies = plies;
        self.position =
            fen.parse::<Fen>().expect("it is a FEN").into_position(CastlingMode::Standard).expect("it is legal");
        self.is_over = status != Status::Active;
        if self.turn.is_none() && !self.is_over && self.position.turn() == self.color {
            self.is_over = self.manner.leaves_at_ply.is_some_and(|ply| plies >= ply);
            let due = Some(Instant::now() + self.cluster.world.roll_ms(0..900));
            self.turn = Some(Turn { asks: self.choose(), due, is_sent: false });
        }
    }

    /// Their move may have been refused for a takeback that they had not seen.
    fn choose_again(&mut self) {
        if self.turn.as_ref().is_some_and(|turn| turn.is_sent) {
            let due = Some(Instant::now() + self.cluster.world.roll_ms(5..30));
            self.turn = Some(Turn { asks: self.choose(), due, is_sent: false });
        }
    }

    fn command(&self, action: Action) -> Ask {
        let Caller { player, device } = self.caller;
        let key = Key(self.cluster.world.roll(0..u64::MAX));
        Ask::Command(Command { player, device, key, epoch: None, round_trip_ms: 0, action })
    }

    fn any_move(&self, position: &Chess, ply: usize) -> Option<PlayedMove> {
        let moves = position.legal_moves();
        let chosen = moves.get(self.cluster.world.roll(0..moves.len().max(1)))?;
        Some(PlayedMove { ply: ply as u32, uci: UciMove::from_standard(*chosen), seen: Some(self.seq) })
    }

    fn choose(&self) -> Vec<Ask> {
        let world = &self.cluster.world;
        let ply = self.plies + 1;
        let played = self.any_move(&self.position, ply).filter(|_| ply < LAST_PLY);
        let caller = self.caller;
        let chat = world.one_in(6).then(|| Ask::Chat { caller, text: "hm".into(), message_id: ply.to_string() });
        let offer = world.one_in(10).then(|| self.command(Action::Draw(Answer::Offer)));
        chat.into_iter().chain(offer).chain([self.command(played.map_or(Action::Resign, Action::Move))]).collect()
    }

    /// What they do on their opponent's turn.
    fn fidget(&self) -> Ask {
        self.command(match self.cluster.world.roll(0..5) {
            0 => Action::Takeback(Answer::Offer),
            1 | 2 => Action::Claim,
            _ => {
                let theirs = self.position.clone().swap_turn().ok();
                Action::Premove(theirs.and_then(|position| self.any_move(&position, self.plies + 2)))
            }
        })
    }
}
