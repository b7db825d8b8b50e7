//! A signed-in socket: its messages go to the router, and the router's deliveries come back.

use std::time::Duration;

use flagfall_api::{ApiError, ChatRequest, Code, ServerMessage, SocketError, Write};
use flagfall_game::{Action, GameId};
use flagfall_http::{CloseCode, Heard, Socket, SocketPermit};
use flagfall_link::{Caller, Client, Deliveries, Delivery, Echo};
use tokio::{
    task::JoinHandle,
    time::{Instant, sleep, sleep_until, timeout},
};

use super::{
    intent::{Intent, SocketRequest},
    round_trip::RoundTrip,
};
use crate::app::{self, App, attendance, fair_play, limits::THROTTLE, play, rematch, sessions::unauthorized};

/// How long an errand may take, with its wait for those before it.
const ERRAND_PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Conversation {
    app: App,
    socket: Socket,
    _permit: SocketPermit,
    client: Client,
    deliveries: Deliveries,
    caller: Caller,
    is_synthetic: bool,
    round_trip: RoundTrip,
    last_errand: Option<JoinHandle<()>>,
}

/// Why a conversation ends. Without a code the socket is already lost.
struct End(Option<CloseCode>);

const LOST: End = End(None);

fn error_for(game_id: String, echo: Echo, error: ApiError) -> Box<SocketError> {
    let (idempotency_key, message_id) = match echo {
        Echo::Nothing => (None, None),
        Echo::Key(key) => (Some(key.to_string()), None),
        Echo::MessageId(id) => (None, Some(id.to_string())),
    };
    Box::new(SocketError {
        game_id: Some(game_id).filter(|id| id.len() <= 256),
        idempotency_key,
        message_id,
        ..error.into()
    })
}

impl Conversation {
    pub fn new(
        app: App,
        socket: Socket,
        permit: SocketPermit,
        client: Client,
        deliveries: Deliveries,
        caller: Caller,
        is_synthetic: bool,
    ) -> Self {
        let round_trip = RoundTrip::new();
        Self { app, socket, _permit: permit, client, deliveries, caller, is_synthetic, round_trip, last_errand: None }
    }

    pub fn spawn(mut self) {
        tokio::spawn(async move {
            let Err(End(code)) = self.talk().await;
            Box::pin(self.end(code)).await;
        });
    }

    async fn end(self, code: Option<CloseCode>) {
        attendance::disconnect(&self.app, &self.client, self.caller.player, code == Some(CloseCode::Restarting)).await;
        if let Some(code) = code {
            self.socket.close(code, (code == CloseCode::Unauthorized).then(unauthorized)).await;
        }
    }

    async fn talk(&mut self) -> Result<std::convert::Infallible, End> {
        self.flush().await?;
        // Set again only when it rings, so that a busy socket does not touch the timer wheel.
        let mut timer = std::pin::pin!(sleep_until(self.round_trip.deadline()));
        loop {
            let free = Instant::now();
            tokio::select! {
                // Deliveries first, so that a client which only writes fills its own buffers and not ours.
                biased;
                delivery = self.deliveries.recv_async() => {
                    let mut next = Some(delivery.or(Err(End(Some(CloseCode::TryLater))))?);
                    let now = Instant::now();
                    if attendance::is_stormy(&self.app) {
                        self.socket.queue_ping(&self.round_trip.escort(now));
                    }
                    while let Some(delivery) = next {
                        self.deliver(delivery, free, now).await?;
                        next = self.deliveries.try_recv().ok();
                    }
                    self.flush().await?;
                }
                heard = self.socket.hear() => match heard {
                    Heard::Text(text) => Box::pin(self.obey(&text)).await?,
                    Heard::Pong(answer) if self.round_trip.pong(&answer, self.app.sockets.open(), Instant::now()) => {
                        self.flush().await?;
                    }
                    Heard::Pong(_) | Heard::Other => Box::pin(self.throttle()).await,
                    Heard::TooLarge => return Err(End(Some(CloseCode::TooLarge))),
                    Heard::Closed => return Err(LOST),
                },
                () = &mut timer => {
                    let now = Instant::now();
                    if self.round_trip.is_dead(now) {
                        return Err(LOST);
                    }
                    if now >= self.round_trip.deadline() {
                        self.flush().await?;
                    }
                    timer.as_mut().reset(self.round_trip.deadline());
                }
            }
        }
    }

    /// Writes what is queued, with a ping if one is due.
    async fn flush(&mut self) -> Result<(), End> {
        if let Some(payload) = self.round_trip.ping(Instant::now()) {
            self.socket.queue_ping(&payload);
        }
        self.socket.flush().await.ok_or(LOST)
    }

    /// What is rare is boxed, so that every socket does not keep room for it.
    async fn deliver(&mut self, delivery: Delivery, free: Instant, now: Instant) -> Result<(), End> {
        match delivery {
            Delivery::Message(json, since) => {
                self.round_trip.note_late(since, free, now);
                self.round_trip.note_message(&json, now);
                self.socket.queue(json).await.ok_or(LOST)
            }
            Delivery::Refusal(refusal) => {
                let (game, echo, error) = *refusal;
                Box::pin(self.refuse(error_for(game.into(), echo, error))).await
            }
            Delivery::Revoked => Err(End(Some(CloseCode::Unauthorized))),
            Delivery::Evicted => Err(End(Some(CloseCode::Restarting))),
        }
    }

    /// Refusals count towards the player's rate, and beyond it the socket is read more slowly.
    async fn refuse(&mut self, error: Box<SocketError>) -> Result<(), End> {
        let is_ours = error.code == Code::Unavailable;
        self.socket.send(&ServerMessage::Error(error)).await.ok_or(LOST)?;
        if !is_ours {
            self.throttle().await;
        }
        Ok(())
    }

    async fn throttle(&mut self) {
        if self.check_rate().is_err() {
            sleep(THROTTLE).await;
        }
    }

    fn check_rate(&self) -> Result<(), ApiError> {
        if self.is_synthetic { Ok(()) } else { self.app.limits.request(self.caller.player) }
    }

    async fn obey(&mut self, text: &str) -> Result<(), End> {
        let (game_id, intent) = match SocketRequest::read(text) {
            Ok(SocketRequest::OfGame(game_id, intent)) => (game_id, intent),
            Ok(SocketRequest::Ping) => return self.answer_ping().await,
            Err(error) => return self.refuse(error).await,
        };
        let caller = self.caller;
        let echo = intent.echo();
        let game = match self.admit(&game_id, &intent) {
            Ok(game) => game,
            Err(error) => return self.refuse(error_for(game_id, echo, error)).await,
        };
        match intent {
            Intent::Write(write) => self.write(game, &write, echo).await,
            Intent::Chat(chat) => self.say(game, chat, echo),
            Intent::Rematch(action) => {
                let app = self.app.clone();
                let client = self.client.clone();
                self.run_errand(game, echo, async move { rematch::act(&app, &client, caller, game, action).await });
            }
            Intent::Subscribe if attendance::must_look_for(&self.app, game).await => {
                let app = self.app.clone();
                let client = self.client.clone();
                self.run_errand(game, echo, async move {
                    attendance::subscribe(&app, &client, game).await;
                    Ok(())
                });
            }
            Intent::Subscribe => attendance::subscribe(&self.app, &self.client, game).await,
        }
        Ok(())
    }

    async fn answer_ping(&mut self) -> Result<(), End> {
        let server_now_ms = self.app.clock.now().0;
        let round_trip_ms = self.round_trip.median_ms();
        self.socket.send(&ServerMessage::Pong { server_now_ms, round_trip_ms }).await.ok_or(LOST)?;
        self.throttle().await;
        Ok(())
    }

    fn admit(&self, game_id: &str, intent: &Intent) -> Result<GameId, ApiError> {
        match intent {
            Intent::Write(write) if may_be_move(write) => {}
            Intent::Chat(_) if !self.is_synthetic => self.app.limits.contact(self.caller.player)?,
            _ => self.check_rate()?,
        }
        game_id.parse().map_err(|_| ApiError::no_such_game())
    }

    async fn write(&mut self, game: GameId, write: &Write, echo: Echo) {
        if may_be_move(write) && !self.is_synthetic {
            self.app.limits.pace_move(self.caller.player).await;
        }
        let now = Instant::now();
        // A premove that arrives in its player's turn is a move.
        if let Action::Move(played) | Action::Premove(Some(played)) = write.action
            && self.round_trip.note_move(game, played.ply, now)
            && !self.is_synthetic
        {
            fair_play::note_faked_lag(&self.app, self.caller.player, game);
        }
        let lag = match write.action {
            Action::Move(_) => self.round_trip.take_lag(now),
            _ => play::Lag { players_ms: self.round_trip.credited_ms(now), services_ms: 0 },
        };
        play::write_on_socket(&self.app, &self.client, self.caller, game, write, lag, echo).await;
    }

    fn say(&mut self, game: GameId, ChatRequest { text, message_id }: ChatRequest, echo: Echo) {
        let app = self.app.clone();
        let client = self.client.clone();
        let caller = self.caller;
        self.run_errand(game, echo, async move {
            play::say_on_socket(&app, &client, caller, game, &text, message_id).await
        });
    }

    /// What waits for the database is done apart, one thing after another, so that it never holds up a move.
    fn run_errand(&mut self, game: GameId, echo: Echo, errand: impl Future<Output = app::Result<()>> + Send + 'static) {
        let before = self.last_errand.take();
        let client = self.client.clone();
        let in_turn = async move {
            if let Some(before) = before {
                before.await.ok();
            }
            errand.await
        };
        self.last_errand = Some(tokio::spawn(async move {
            if let Err(app::Error(error)) =
                timeout(ERRAND_PATIENCE, in_turn).await.unwrap_or(Err(ApiError::unavailable().into()))
            {
                client.offer(Delivery::Refusal(Box::new((game, echo, error))));
            }
        }));
    }
}

/// A premove whose ply has come is played as a move.
fn may_be_move(write: &Write) -> bool {
    matches!(write.action, Action::Move(_) | Action::Premove(Some(_)))
}
