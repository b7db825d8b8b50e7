//! A signed-in socket: its messages go to the router, and the router's deliveries come back.

use std::time::Duration;

use flagfall_api::{ApiError, ClientMessage, Code, ForGame, ServerMessage, SocketError, Write};
use flagfall_game::{Action, GameId};
use flagfall_http::{CloseCode, Heard, Socket, SocketPermit};
use flagfall_link::{Ask, Caller, Client, Deliveries, Delivery, Echo, Greeting};
use tokio::time::{Instant, sleep, sleep_until};

use super::{command, round_trip::RoundTrip};
use crate::{App, auth::unauthorized};

/// How long a socket goes unread after each message beyond its player's rate. A flood then fills its own sender's
/// buffers, and a move that follows a refusal is late by this much at most.
const THROTTLE: Duration = Duration::from_millis(20);

pub(super) struct Conversation {
    app: App,
    socket: Socket,
    _permit: SocketPermit,
    client: Client,
    deliveries: Deliveries,
    caller: Caller,
    is_synthetic: bool,
    round_trip: RoundTrip,
}

/// Why a conversation ends. Without a code the socket is already lost.
struct End(Option<CloseCode>);

const LOST: End = End(None);

fn error_for(game_id: String, echo: Echo, error: ApiError) -> SocketError {
    let (idempotency_key, message_id) = match echo {
        Echo::Nothing => (None, None),
        Echo::Key(key) => (Some(key.to_string()), None),
        Echo::MessageId(id) => (None, Some(id.to_string())),
    };
    SocketError { game_id: Some(game_id).filter(|id| id.len() <= 256), idempotency_key, message_id, ..error.into() }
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
        Self { app, socket, _permit: permit, client, deliveries, caller, is_synthetic, round_trip: RoundTrip::new() }
    }

    pub async fn run(mut self) {
        let Err(End(code)) = self.talk().await;
        Box::pin(async move {
            self.app.hub.leave(self.caller.player, &self.client, self.app.clock.now());
            self.client.close(code == Some(CloseCode::Restarting)).await;
            if let Some(code) = code {
                self.socket.close(code, (code == CloseCode::Unauthorized).then(unauthorized)).await;
            }
        })
        .await;
    }

    async fn talk(&mut self) -> Result<std::convert::Infallible, End> {
        self.flush().await?;
        // Set again only when it rings, so that a busy socket does not touch the timer wheel.
        let mut timer = std::pin::pin!(sleep_until(self.round_trip.deadline()));
        loop {
            tokio::select! {
                // Deliveries first, so that a client which only writes fills its own buffers and not ours.
                biased;
                delivery = self.deliveries.recv_async() => {
                    let mut next = Some(delivery.or(Err(End(Some(CloseCode::TryLater))))?);
                    let now = Instant::now();
                    if self.app.shards.is_stormy() {
                        self.socket.queue_ping(self.round_trip.escort(now)).await.ok_or(LOST)?;
                    }
                    while let Some(delivery) = next {
                        self.deliver(delivery, now).await?;
                        next = self.deliveries.try_recv().ok();
                    }
                    self.flush().await?;
                }
                heard = self.socket.hear() => match heard {
                    Heard::Text(text) => Box::pin(self.obey(&text)).await?,
                    Heard::Pong(answer) => {
                        self.round_trip.pong(&answer, self.app.sockets.open(), Instant::now());
                        self.flush().await?;
                    }
                    Heard::Other => Box::pin(self.throttle()).await,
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
            self.socket.queue_ping(payload).await.ok_or(LOST)?;
        }
        self.socket.flush().await.ok_or(LOST)
    }

    /// What is rare is boxed, so that every socket does not keep room for it.
    async fn deliver(&mut self, delivery: Delivery, now: Instant) -> Result<(), End> {
        match delivery {
            Delivery::Message(json, since) => {
                self.round_trip.note_late(now - since);
                self.socket.queue(json).await.ok_or(LOST)
            }
            Delivery::Refusal(refusal) => {
                let (game, echo, error) = *refusal;
                Box::pin(self.refuse(error_for(game.into(), echo, error))).await
            }
            Delivery::Rematch(game, devices) => {
                let Err(error) = Box::pin(self.app.start_rematch(game, devices)).await else { return Ok(()) };
                Box::pin(self.refuse(error_for(game.into(), Echo::Nothing, error))).await
            }
            Delivery::Revoked => Err(End(Some(CloseCode::Unauthorized))),
            Delivery::Evicted => Err(End(Some(CloseCode::Restarting))),
        }
    }

    /// Refusals count towards the player's rate, which is how a flood of illegal moves is slowed and a legal one not.
    async fn refuse(&mut self, error: SocketError) -> Result<(), End> {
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
        fn write<T>(sent: ForGame<T>, meaning: impl FnOnce(T) -> Write) -> (String, Intent) {
            (sent.game_id, Intent::Write(meaning(sent.request)))
        }
        let (game_id, intent) = match ClientMessage::read(text) {
            Ok(ClientMessage::Move(sent)) => write(sent, Write::from),
            Ok(ClientMessage::Premove(sent)) => write(sent, Write::from),
            Ok(ClientMessage::Resign(sent)) => write(sent, |request| request.meaning(Action::Resign)),
            Ok(ClientMessage::Abort(sent)) => write(sent, |request| request.meaning(Action::Abort)),
            Ok(ClientMessage::Claim(sent)) => write(sent, |request| request.meaning(Action::Claim)),
            Ok(ClientMessage::Takeover(sent)) => write(sent, |request| request.meaning(Action::Takeover)),
            Ok(ClientMessage::Draw(sent)) => write(sent, |request| request.meaning(Action::Draw)),
            Ok(ClientMessage::Takeback(sent)) => write(sent, |request| request.meaning(Action::Takeback)),
            Ok(ClientMessage::Chat(sent)) => (sent.game_id, Intent::Chat(sent.request)),
            Ok(ClientMessage::Subscribe { game_id }) => (game_id, Intent::Subscribe),
            Ok(ClientMessage::Rematch { game_id }) => (game_id, Intent::Rematch),
            Ok(ClientMessage::Ping) => {
                let pong = ServerMessage::Pong {
                    server_now_ms: self.app.clock.now().0,
                    round_trip_ms: self.round_trip.median_ms(),
                };
                self.socket.send(&pong).await.ok_or(LOST)?;
                self.throttle().await;
                return Ok(());
            }
            Ok(ClientMessage::Auth { .. }) => {
                return self.refuse(Code::BadRequest.because("This socket is already signed in.").into()).await;
            }
            Err(error) => return self.refuse(error).await,
        };
        let echo = match &intent {
            Intent::Write(write) => write.idempotency_key.clone().map_or(Echo::Nothing, Echo::Key),
            Intent::Chat(chat) => Echo::MessageId(chat.message_id.clone()),
            Intent::Subscribe | Intent::Rematch => Echo::Nothing,
        };
        let game = match self.admit(&game_id, &intent) {
            Ok(game) => game,
            Err(error) => return self.refuse(error_for(game_id, echo, error)).await,
        };
        if let Intent::Chat(_) = intent
            && let Err(error) = self.app.check_voice(self.caller.player).await
        {
            return self.refuse(error_for(game_id, echo, error)).await;
        }
        let caller = self.caller;
        let ask = match intent {
            Intent::Write(write @ Write { action: Action::Move(_), .. }) => {
                command(caller, &write, self.round_trip.take_lag_ms(Instant::now()))
            }
            Intent::Write(write) => command(caller, &write, self.round_trip.median_ms()),
            Intent::Chat(chat) => {
                Ask::Chat { caller, text: chat.text.to_string(), message_id: chat.message_id.to_string() }
            }
            Intent::Rematch => Ask::Rematch(caller),
            Intent::Subscribe => {
                self.client.subscribe(game, Greeting::State).await;
                return Ok(());
            }
        };
        self.client.ask(game, ask, echo).await;
        Ok(())
    }

    fn admit(&self, game_id: &str, intent: &Intent) -> Result<GameId, ApiError> {
        match intent {
            Intent::Write(Write { action: Action::Move(_), .. }) => {}
            Intent::Chat(_) if !self.is_synthetic => self.app.limits.approach(self.caller.player)?,
            _ => self.check_rate()?,
        }
        game_id.parse().map_err(|_| ApiError::no_such_game())
    }
}

/// What a message wants of the game that it names.
enum Intent {
    Write(Write),
    Chat(flagfall_api::ChatRequest),
    Subscribe,
    Rematch,
}
