//! One loaded game: it turns each request into events and into what its sockets and caller are to be told.
//! It does no I/O, and nothing that it says leaves before the gate lets it.

use bytes::Bytes;
use flagfall_api::{ApiError, GameView, MoveEvent, SYNC_EVERY_MS, ServerMessage};
use flagfall_game::{
    Accepted, Action, ByColor, Cause, Change, Color, Command, Event, EventObserver, Fairness, Game, Moment, Outage,
    Presence, Rejection, Seq, Socket, SocketAddress, Table,
};
use flagfall_link::{Answer, Ask, Caller, Greeting, Reply, Request, Via};
use flagfall_store::ChatLine;
use flagfall_telemetry::log_rarely;

use crate::{
    chat::{self, Chat, Said},
    gate::BatchNumber,
    gateways::GatewayId,
    loading::Stored,
    output::Output,
};

/// How long a game with no socket and no clock to watch stays loaded. It outlasts a lease's grace.
const IDLE_MS: u32 = 12_000;

pub(crate) struct Room {
    pub table: Table,
    chat: Chat,
    rating_changes: Option<ByColor<i32>>,
    touched_at: Moment,
    synced_at: Moment,
    /// The last event that is in a sealed batch or in the log.
    pub sealed: Seq,
    /// The batch with its latest write.
    pub batch: BatchNumber,
    /// The earliest time for which it is in the writer's alarms.
    pub alarm: Option<Moment>,
}

/// All that one change to a room produces besides events, and its time.
#[derive(Default)]
pub(crate) struct Effects {
    pub now: Moment,
    pub outputs: Vec<Output>,
    pub chat: Option<ChatLine>,
    pub credited_ms: u32,
}

impl Effects {
    /// Tells the sockets of each event.
    pub fn observer(&mut self) -> impl EventObserver {
        move |table: &Table, event: &Event| {
            let messages = ServerMessage::of_event(table.game(), event, table.clock_at(self.now), self.now);
            self.outputs.extend(messages.into_iter().map(|message| Output::push(table.sockets(), message)));
            match event.change {
                Change::Leased { color, .. } => {
                    let seated = table.sockets().iter().filter(|socket| socket.color == color);
                    self.outputs.extend(seated.map(|socket| Output::push([socket], lease(table, socket))));
                }
                Change::Credited { credit_ms, cause, .. } => {
                    self.credited_ms = self.credited_ms.saturating_add(credit_ms);
                    let cause = <&str>::from(flagfall_api::Cause::from(cause));
                    metrics::counter!("flagfall_clock_credit_ms_total", "cause" => cause).increment(credit_ms.into());
                }
                _ => {}
            }
            if event.outcome().is_some() {
                table.sockets().iter().for_each(|socket| self.over(socket.address));
            }
        }
    }

    fn over(&mut self, SocketAddress { gateway, subscription }: SocketAddress) {
        self.outputs.push(Output::Answer(gateway, Answer::Over { subscription }));
    }
}

/// What a caller is answered. A move is kept as a message, to be stamped at its release.
enum Response {
    Reply(Reply),
    Message(ServerMessage),
    Subscribed,
}

const DONE: Response = Response::Reply(Reply::Done(Bytes::new()));

fn game_id(game: &Game) -> String {
    game.setup().id.to_string()
}

fn lease(table: &Table, socket: &Socket) -> ServerMessage {
    let epoch = table.game().lease(socket.color).epoch;
    ServerMessage::Lease { game_id: game_id(table.game()), writer: table.holds_lease(socket), epoch }
}

impl Room {
    pub fn new(stored: Stored, fairness: Fairness, owned_since: Moment, now: Moment) -> Self {
        let Stored { game, chat, rating_changes } = stored;
        let sealed = game.seq();
        let last_seen = owned_since.max(game.last_changed_at());
        let table = Table::new(game, fairness, last_seen);
        Self { table, chat, rating_changes, touched_at: now, synced_at: now, sealed, batch: 0, alarm: None }
    }

    pub fn serve(&mut self, gateway: GatewayId, request: Request, effects: &mut Effects) {
        let Request { id, game, via, ask, .. } = request;
        let address = SocketAddress { gateway, subscription: id };
        let before = ByColor::new_with(|color| self.table.presence(color));
        self.touched_at = effects.now;
        self.table.ring(effects.now, &mut effects.observer());
        let response = match ask {
            Ask::Subscribe(caller, greeting) => self.subscribe(address, caller, greeting, effects),
            Ask::Unsubscribe { evicted } => return self.part(address, evicted.then_some(0), effects),
            Ask::Command(command) => Ok(self.command(&command, via, effects)),
            Ask::Read(caller) => self.read(caller, effects),
            Ask::Chat { caller, text, message_id } => self.say(caller, text, message_id, via, effects),
            Ask::Rematch(caller) => self.rematch(caller, effects),
            Ask::DeclineRematch(caller) => self.decline_rematch(caller, effects),
            Ask::Load => Ok(DONE),
            Ask::Adjudicate(outcome, key) => {
                let ended = self.table.adjudicate(outcome, key, effects.now, &mut effects.observer());
                ended.map(|()| as_body(&self.view(effects.now))).map_err(Into::into)
            }
        };
        effects.outputs.push(match response.unwrap_or_else(|error| Response::Reply(error.into())) {
            Response::Reply(reply) => Output::Answer(gateway, Answer::Reply { id, reply }),
            Response::Message(message) => Output::Reply(gateway, id, message),
            Response::Subscribed => Output::Answer(gateway, Answer::Subscribed { subscription: id, game }),
        });
        Color::ALL.into_iter().for_each(|color| self.tell_presence(color, before[color], effects));
    }

    /// A socket has gone. If the service took it away, `lost_ms` is how long it had already been cut off.
    pub fn part(&mut self, address: SocketAddress, lost_ms: Option<u32>, effects: &mut Effects) {
        let Some(socket) = self.table.depart(address, effects.now) else { return };
        self.touched_at = effects.now;
        if let Some(lost_ms) = lost_ms.filter(|_| socket.listening && self.table.holds_lease(&socket)) {
            let lost_ms = if socket.color == self.table.game().turn() { lost_ms } else { 0 };
            let cut_off = ByColor::new_with(|color| color == socket.color);
            self.credit(Outage { lost_ms, cause: Cause::Gateway, cut_off }, effects);
        }
        self.tell_presence(socket.color, Presence::Present, effects);
    }

    pub fn credit(&mut self, outage: Outage, effects: &mut Effects) {
        self.table.credit(outage, effects.now, &mut effects.observer());
    }

    /// The gateway through which the side to move would send their move.
    pub fn movers_gateway(&self) -> Option<GatewayId> {
        let turn = self.table.game().turn();
        let socket = self.table.sockets().iter().rfind(|socket| socket.color == turn && self.table.holds_lease(socket));
        socket.map(|socket| socket.address.gateway)
    }

    pub fn wake(&mut self, effects: &mut Effects) {
        self.table.ring(effects.now, &mut effects.observer());
        if self.is_sync_due(effects.now) {
            self.table.log_delay(effects.now, &mut effects.observer());
        }
        // If that logged a credit, it has sent the clock already.
        if self.is_sync_due(effects.now)
            && let Some(clock) = self.table.clock_at(effects.now)
        {
            self.synced_at = effects.now;
            let sync = ServerMessage::clock_sync(self.table.game(), clock, effects.now);
            effects.outputs.push(Output::push(self.table.sockets(), sync));
        }
    }

    pub fn next_wake(&self) -> Option<Moment> {
        [self.table.next_alarm(), self.next_sync(), self.idle_from()].into_iter().flatten().min()
    }

    /// From when it may be unloaded.
    pub fn idle_from(&self) -> Option<Moment> {
        let game = self.table.game();
        let needs_no_alarm = game.outcome().is_some() || !game.setup().terms.timing.has_deadlines();
        (needs_no_alarm && self.table.sockets().is_empty()).then(|| self.touched_at + IDLE_MS)
    }

    /// Whatever starts or credits a clock also sends it.
    fn next_sync(&self) -> Option<Moment> {
        self.table.billed_since().map(|since| since.max(self.synced_at) + SYNC_EVERY_MS)
    }

    fn is_sync_due(&self, now: Moment) -> bool {
        self.next_sync().is_some_and(|at| at <= now)
    }

    fn view(&self, now: Moment) -> GameView {
        GameView::new(self.table.game(), self.table.clock_at(now), now).with_rating_changes(self.rating_changes)
    }

    fn presence(&self, color: Color, now: Moment) -> ServerMessage {
        let (present, claimable_at) = match self.table.presence(color) {
            Presence::Present => (true, None),
            Presence::Absent { claimable_at } => {
                (false, claimable_at.filter(|_| self.table.game().outcome().is_none()))
            }
        };
        let claim_in_ms = claimable_at.map(|at| at.ms_since(now));
        ServerMessage::Presence { game_id: game_id(self.table.game()), color: color.into(), present, claim_in_ms }
    }

    fn tell_presence(&self, color: Color, before: Presence, effects: &mut Effects) {
        if self.table.presence(color) != before {
            let opponents = self.table.sockets().iter().filter(|socket| socket.color != color);
            effects.outputs.push(Output::push(opponents, self.presence(color, effects.now)));
        }
    }

    fn rematch_offer(&self) -> Option<ServerMessage> {
        let offer = self.table.rematch_offer()?.into();
        Some(ServerMessage::Rematch { game_id: game_id(self.table.game()), offer })
    }

    fn subscribe(
        &mut self,
        address: SocketAddress,
        caller: Caller,
        greeting: Greeting,
        effects: &mut Effects,
    ) -> Result<Response, ApiError> {
        let color = self.table.visit(caller.player, caller.device, effects.now)?;
        let socket = Socket { address, color, device: caller.device, listening: greeting != Greeting::Silent };
        self.table.arrive(socket, effects.now, &mut effects.observer());
        let is_over = self.table.game().outcome().is_some();
        if socket.listening {
            let game = self.view(effects.now);
            let first = match greeting {
                Greeting::Matched => {
                    ServerMessage::Matched { game_id: game.game_id.clone(), color: color.into(), game: Box::new(game) }
                }
                _ => ServerMessage::state(game),
            };
            let chat = self.chat.latest().map(chat::message);
            let rest = [self.presence(!color, effects.now)].into_iter().chain(self.rematch_offer());
            let messages = [first, lease(&self.table, &socket)].into_iter().chain(chat).chain(rest);
            effects.outputs.extend(messages.map(|message| Output::push([&socket], message)));
        }
        if is_over {
            effects.over(address);
        }
        Ok(Response::Subscribed)
    }

    fn read(&mut self, caller: Caller, effects: &mut Effects) -> Result<Response, ApiError> {
        let color = self.table.visit(caller.player, caller.device, effects.now)?;
        self.table.reach(color, effects.now, &mut effects.observer());
        Ok(as_body(&self.view(effects.now)))
    }

    fn command(&mut self, command: &Command, via: Via, effects: &mut Effects) -> Response {
        let submitted = self.table.submit(command, effects.now, &mut effects.observer());
        let (seq, is_new) = match submitted {
            Ok(Accepted::Logged { seq }) => (seq, true),
            Ok(Accepted::Repeated { seq }) => (seq, false),
            Ok(Accepted::Unlogged) => return DONE,
            Err(rejection) => return self.refuse(rejection, via, effects.now),
        };
        let game = self.table.game();
        let Event { change, receipt, at, .. } = game.log()[seq as usize - 1];
        match (change, via) {
            (_, Via::SubscribedSocket) if is_new && change != Change::Noted => DONE,
            (Change::Moved { .. }, _) => {
                // A premove or later moves may have followed it.
                let then = (seq != game.seq()).then(|| game.as_of(seq));
                let clock =
                    then.as_ref().filter(|_| is_new).map_or(self.table.clock_at(effects.now), |then| then.clock_at(at));
                Response::Message(ServerMessage::Move(MoveEvent::new(
                    then.as_ref().unwrap_or(game),
                    clock,
                    effects.now,
                )))
            }
            (_, Via::Http) => {
                let taker = receipt.filter(|_| command.action == Action::Takeover).map(|receipt| receipt.by);
                as_body(&GameView { epoch: taker.map(|color| game.lease(color).epoch), ..self.view(effects.now) })
            }
            (_, Via::Socket | Via::SubscribedSocket) => Response::Message(ServerMessage::state(self.view(effects.now))),
        }
    }

    fn refuse(&self, rejection: Rejection, via: Via, now: Moment) -> Response {
        use Rejection::{IllegalMove, NotYourTurn, TakenBack, WrongMoveNumber};
        log_rarely!(info, game = %self.table.game().setup().id, ?rejection, "refused a command");
        let is_out_of_step = matches!(rejection, WrongMoveNumber { .. } | TakenBack | NotYourTurn | IllegalMove(_));
        let state = (is_out_of_step && via != Via::Http).then(|| ServerMessage::state(self.view(now)).to_json());
        Response::Reply(Reply::Refused { error: rejection.into(), state: state.unwrap_or_default().into() })
    }

    fn say(
        &mut self,
        caller: Caller,
        text: String,
        message_id: String,
        via: Via,
        effects: &mut Effects,
    ) -> Result<Response, ApiError> {
        let color = self.table.visit(caller.player, caller.device, effects.now)?;
        Ok(match self.chat.say(self.table.game().setup().id, color, text, message_id, effects.now)? {
            Said::New(line) => {
                effects.outputs.push(Output::push(self.table.sockets(), chat::message(line)));
                effects.chat = Some(line.clone());
                if via == Via::SubscribedSocket { DONE } else { Response::Message(chat::message(line)) }
            }
            Said::Again(line) => line.map_or(DONE, |line| Response::Message(chat::message(line))),
        })
    }

    fn decline_rematch(&mut self, caller: Caller, effects: &mut Effects) -> Result<Response, ApiError> {
        self.table.visit(caller.player, caller.device, effects.now)?;
        if self.table.drop_rematch() {
            let off = ServerMessage::RematchOff { game_id: game_id(self.table.game()) };
            effects.outputs.push(Output::push(self.table.sockets(), off));
        }
        Ok(DONE)
    }

    fn rematch(&mut self, caller: Caller, effects: &mut Effects) -> Result<Response, ApiError> {
        let color = self.table.visit(caller.player, caller.device, effects.now)?;
        let agreed = self.table.ask_rematch(color, caller.device)?;
        effects.outputs.extend(self.rematch_offer().map(|offer| Output::push(self.table.sockets(), offer)));
        Ok(agreed.map_or(DONE, |devices| Response::Reply(Reply::Rematch(devices))))
    }
}

fn as_body(game: &GameView) -> Response {
    Response::Reply(Reply::Done(serde_json::to_vec(game).expect("a game has only string keys").into()))
}
