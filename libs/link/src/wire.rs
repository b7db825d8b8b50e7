//! A link's messages, to and from protobuf.

use bytes::Bytes;
use flagfall_api::{ApiError, Code};
use flagfall_game::{Action, Adjustment, Answer as Offer, ByColor, Command, DeviceId, Key, PlayedMove, Verb};
use flagfall_proto::{
    Undecodable, pack_uci, unpack_uci,
    v1::{self, answer::Answer as WireAnswer, request::Ask as WireAsk},
};
use flagfall_ring::Partition;
use flagfall_telemetry::TraceParent;

use crate::{Answer, Answers, Ask, Caller, Greeting, Reply, Request, Requests, Via};

impl From<Requests> for v1::Requests {
    fn from(batch: Requests) -> Self {
        let Requests { sent_ms, refusing, unheard_ms, from_cell, least_transit_ms, requests } = batch;
        Self {
            sent_ms,
            refusing,
            unheard_ms,
            from_cell,
            least_transit_ms,
            requests: requests.into_iter().map(write_request).collect(),
        }
    }
}

/// Leaves out what a later release has sent and this one cannot read. Its sender gives up on it in time.
impl From<v1::Requests> for Requests {
    fn from(batch: v1::Requests) -> Self {
        let v1::Requests { sent_ms, refusing, unheard_ms, from_cell, least_transit_ms, requests } = batch;
        let requests = requests.into_iter().filter_map(|request| read_request(request).ok()).collect();
        Self { sent_ms, refusing, unheard_ms, from_cell, least_transit_ms, requests }
    }
}

impl From<Answers> for v1::Answers {
    fn from(batch: Answers) -> Self {
        let answers = batch.answers.into_iter().map(write_answer).collect();
        Self { sent_ms: batch.sent_ms, busy: batch.busy, answers }
    }
}

impl From<v1::Answers> for Answers {
    fn from(batch: v1::Answers) -> Self {
        let answers = batch.answers.into_iter().filter_map(read_answer).collect();
        Self { sent_ms: batch.sent_ms, busy: batch.busy, answers }
    }
}

fn id_bytes(id: &str) -> Bytes {
    Bytes::copy_from_slice(id.as_bytes())
}

fn write_request(request: Request) -> v1::Request {
    let key = if let Ask::Adjudicate(_, key) = request.ask { key.map(|key| key.0) } else { None };
    let (caller, ask) = match request.ask {
        Ask::Subscribe(caller, greeting) => {
            let greeting = match greeting {
                Greeting::Silent => v1::Greeting::Silent,
                Greeting::State => v1::Greeting::State,
                Greeting::Matched => v1::Greeting::Matched,
            };
            (Some(caller), WireAsk::Subscribe(greeting.into()))
        }
        Ask::Unsubscribe { evicted } => (None, WireAsk::Unsubscribe(evicted)),
        Ask::Command(command) => {
            (Some(Caller { player: command.player, device: command.device }), WireAsk::Command(write_command(command)))
        }
        Ask::Read(caller) => (Some(caller), WireAsk::Read(v1::Nothing {})),
        Ask::Chat { caller, text, message_id } => (Some(caller), WireAsk::Chat(v1::Chat { text, message_id })),
        Ask::Prepare { caller, ply, lines } => {
            (Some(caller), WireAsk::Prepare(v1::Prepare { ply, lines: lines.to_string() }))
        }
        Ask::Prepared(caller) => (Some(caller), WireAsk::Prepared(v1::Nothing {})),
        Ask::Rematch(caller) => (Some(caller), WireAsk::Rematch(v1::Nothing {})),
        Ask::DeclineRematch(caller) => (Some(caller), WireAsk::DeclineRematch(v1::Nothing {})),
        Ask::Adjust(Adjustment::AddTime { color, ms, key }) => {
            (None, WireAsk::AddTime(v1::AddTime { color: v1::Color::number(color), ms, key: key.0 }))
        }
        Ask::Adjust(Adjustment::Pause(is_paused)) => (None, WireAsk::Pause(is_paused)),
        Ask::Load => (None, WireAsk::Load(v1::Nothing {})),
        Ask::Tail => (None, WireAsk::Tail(v1::Nothing {})),
        Ask::Adjudicate(outcome, _) => (None, WireAsk::Adjudicate(outcome.into())),
    };
    let via = match request.via {
        Via::Http => v1::Via::Http,
        Via::Socket => v1::Via::Socket,
        Via::SubscribedSocket => v1::Via::SubscribedSocket,
    };
    v1::Request {
        id: request.id,
        game_id: id_bytes(request.game.as_str()),
        waited_ms: request.waited_ms,
        via: via.into(),
        caller: caller
            .map(|caller| v1::Caller { player_id: id_bytes(caller.player.as_str()), device: caller.device.0 }),
        ask: Some(ask),
        key,
        traceparent: request.trace.map(|trace| trace.to_string().into()).unwrap_or_default(),
    }
}

fn read_request(request: v1::Request) -> Result<Request, Undecodable> {
    let via = match request.via() {
        v1::Via::Http | v1::Via::Unspecified => Via::Http,
        v1::Via::Socket => Via::Socket,
        v1::Via::SubscribedSocket => Via::SubscribedSocket,
    };
    let caller = request.caller.and_then(|caller| {
        Some(Caller { player: (*caller.player_id).try_into().ok()?, device: DeviceId(caller.device) })
    });
    let caller = caller.ok_or(Undecodable::Field("caller"));
    let ask = match request.ask.ok_or(Undecodable::Field("kind of request"))? {
        WireAsk::Subscribe(greeting) => match v1::Greeting::try_from(greeting) {
            Ok(v1::Greeting::Silent) => Ask::Subscribe(caller?, Greeting::Silent),
            Ok(v1::Greeting::Matched) => Ask::Subscribe(caller?, Greeting::Matched),
            _ => Ask::Subscribe(caller?, Greeting::State),
        },
        WireAsk::Unsubscribe(evicted) => Ask::Unsubscribe { evicted },
        WireAsk::Command(command) => Ask::Command(read_command(command, caller?)?),
        WireAsk::Read(_) => Ask::Read(caller?),
        WireAsk::Chat(v1::Chat { text, message_id }) => Ask::Chat { caller: caller?, text, message_id },
        WireAsk::Prepare(v1::Prepare { ply, lines }) => {
            Ask::Prepare { caller: caller?, ply, lines: lines.parse().or(Err(Undecodable::Field("lines")))? }
        }
        WireAsk::Prepared(_) => Ask::Prepared(caller?),
        WireAsk::Rematch(_) => Ask::Rematch(caller?),
        WireAsk::DeclineRematch(_) => Ask::DeclineRematch(caller?),
        WireAsk::AddTime(v1::AddTime { color, ms, key }) => {
            Ask::Adjust(Adjustment::AddTime { color: v1::Color::read(color)?, ms, key: Key(key) })
        }
        WireAsk::Pause(is_paused) => Ask::Adjust(Adjustment::Pause(is_paused)),
        WireAsk::Load(_) => Ask::Load,
        WireAsk::Tail(_) => Ask::Tail,
        WireAsk::Adjudicate(outcome) => Ask::Adjudicate(outcome.try_into()?, request.key.map(Key)),
    };
    let game = (*request.game_id).try_into().or(Err(Undecodable::Field("game")))?;
    let trace = Some(request.traceparent).filter(|text| !text.is_empty()).and_then(|text| TraceParent::read(&text));
    Ok(Request { id: request.id, game, waited_ms: request.waited_ms, via, ask, trace })
}

fn write_command(command: Command) -> v1::Command {
    let played = match command.action {
        Action::Move(played) => Some(played),
        Action::Premove(played) => played,
        _ => None,
    };
    v1::Command {
        key: command.key.0,
        epoch: command.epoch,
        round_trip_ms: command.round_trip_ms,
        verb: v1::Verb::number(command.action.verb()),
        played: played.map(|PlayedMove { ply, uci, seen }| v1::PlayedMove { ply, uci: pack_uci(uci), seen }),
        is_premove: matches!(command.action, Action::Premove(_)),
        is_for_draw: command.action == Action::ClaimDraw,
    }
}

fn read_command(command: v1::Command, Caller { player, device }: Caller) -> Result<Command, Undecodable> {
    let read_move = |v1::PlayedMove { ply, uci, seen }| unpack_uci(uci).map(|uci| PlayedMove { ply, uci, seen });
    let played = command.played.map(read_move).transpose()?;
    let action = match v1::Verb::read(command.verb)? {
        Verb::Move if command.is_premove => Action::Premove(played),
        Verb::Move => Action::Move(played.ok_or(Undecodable::Field("move"))?),
        Verb::Resign => Action::Resign,
        Verb::Abort => Action::Abort,
        Verb::Claim if command.is_for_draw => Action::ClaimDraw,
        Verb::Claim => Action::Claim,
        Verb::Berserk => Action::Berserk,
        Verb::Takeover => Action::Takeover,
        Verb::OfferDraw => Action::Draw(Offer::Offer),
        Verb::AcceptDraw => Action::Draw(Offer::Accept),
        Verb::DeclineDraw => Action::Draw(Offer::Decline),
        Verb::OfferTakeback => Action::Takeback(Offer::Offer),
        Verb::AcceptTakeback => Action::Takeback(Offer::Accept),
        Verb::DeclineTakeback => Action::Takeback(Offer::Decline),
    };
    let v1::Command { epoch, round_trip_ms, .. } = command;
    Ok(Command { player, device, key: Key(command.key), epoch, round_trip_ms, action })
}

fn write_answer(answer: Answer) -> v1::Answer {
    let (id, answer) = match answer {
        Answer::Push { subscription, json } => (subscription, WireAnswer::Push(json)),
        Answer::Reply { id, reply: Reply::Done(json) } => (id, WireAnswer::Done(json)),
        Answer::Reply { id, reply: Reply::Refused { error, state } } => {
            let json =
                error.reason.is_some().then(|| serde_json::to_vec(&error).expect("an error has only string keys"));
            let ApiError { code, message, .. } = error;
            let error = json.unwrap_or_default().into();
            (id, WireAnswer::Refused(v1::Refusal { code: <&str>::from(code).into(), message, state, error }))
        }
        Answer::Reply { id, reply: Reply::Rematch(devices) } => {
            (id, WireAnswer::Rematch(v1::Devices { white: devices.white.0, black: devices.black.0 }))
        }
        Answer::Subscribed { subscription, game } => (subscription, WireAnswer::Subscribed(id_bytes(game.as_str()))),
        Answer::Over { subscription } => (subscription, WireAnswer::Over(v1::Nothing {})),
        Answer::Disowned(partition) => (partition.0.into(), WireAnswer::Disowned(v1::Nothing {})),
    };
    v1::Answer { id, answer: Some(answer) }
}

fn read_answer(v1::Answer { id, answer }: v1::Answer) -> Option<Answer> {
    Some(match answer? {
        WireAnswer::Push(json) => Answer::Push { subscription: id, json },
        WireAnswer::Done(json) => Answer::Reply { id, reply: Reply::Done(json) },
        WireAnswer::Refused(v1::Refusal { code, message, state, error }) => {
            let error = serde_json::from_slice(&error)
                .unwrap_or_else(|_| code.parse().unwrap_or(Code::Forbidden).because(message));
            Answer::Reply { id, reply: Reply::Refused { error, state } }
        }
        WireAnswer::Rematch(v1::Devices { white, black }) => {
            Answer::Reply { id, reply: Reply::Rematch(ByColor { white, black }.map(DeviceId)) }
        }
        WireAnswer::Subscribed(game) => Answer::Subscribed { subscription: id, game: (*game).try_into().ok()? },
        WireAnswer::Over(_) => Answer::Over { subscription: id },
        WireAnswer::Disowned(_) => Answer::Disowned(Partition(id.try_into().ok()?)),
    })
}
