//! Events as bytes: one byte for the format's version, then a protobuf message.

use flagfall_game::{Change, Color, Event, Key, Moment, Receipt, Seq, Verb};
use prost::Message;

use crate::{Undecodable, event::narrow, pack_uci, unpack_uci, v1};

const VERSION: u8 = 1;

pub fn encode_event(event: &Event) -> Vec<u8> {
    seal(VERSION, &v1::Event::from(event))
}

pub fn decode_event(seq: Seq, bytes: &[u8]) -> Result<Event, Undecodable> {
    open::<v1::Event>(VERSION, bytes)?.read(seq)
}

/// Packs consecutive events of one game, with nothing lost.
pub fn encode_log(events: &[Event]) -> Vec<u8> {
    let mut log = v1::Log {
        first_seq: events.first().map_or(1, |event| event.seq),
        steps_ms: Vec::with_capacity(events.len()),
        moves: Vec::with_capacity(events.len()),
        left_ms: Vec::with_capacity(events.len()),
        lag_credits_ms: Vec::with_capacity(events.len()),
        keys: Vec::with_capacity(events.len()),
        others: Vec::new(),
        premoves: Vec::new(),
    };
    let mut previous_ms = 0;
    for (event, index) in events.iter().zip(0..) {
        log.steps_ms.push(event.at.0.wrapping_sub(previous_ms));
        previous_ms = event.at.0;
        if let Change::Moved { uci, left_ms, lag_credit_ms, is_premove, outcome: None } = event.change
            && let Some(Receipt { by, key, verb: Verb::Move }) = event.receipt
        {
            log.moves.push(pack_uci(uci) * 2 + u32::from(by.is_white()));
            log.left_ms.push(left_ms);
            log.lag_credits_ms.push(lag_credit_ms.into());
            log.keys.push(key.0);
            log.premoves.extend(is_premove.then_some(index));
        } else {
            log.others.push(v1::OtherEvent { index, event: Some(v1::Event { at_ms: 0, ..event.into() }) });
        }
    }
    seal(VERSION, &log)
}

pub fn decode_log(bytes: &[u8]) -> Result<Vec<Event>, Undecodable> {
    let log: v1::Log = open(VERSION, bytes)?;
    if [log.left_ms.len(), log.lag_credits_ms.len(), log.keys.len()] != [log.moves.len(); 3] {
        return Err(Undecodable::Field("move"));
    }
    let mut others = log.others.into_iter().peekable();
    let mut premoves = log.premoves.into_iter().peekable();
    let mut moves = log.moves.into_iter().zip(log.left_ms).zip(log.lag_credits_ms).zip(log.keys);
    let mut at = Moment(0);
    let mut events = Vec::with_capacity(log.steps_ms.len());
    for (step_ms, index) in log.steps_ms.into_iter().zip(0..) {
        at = Moment(at.0.wrapping_add(step_ms));
        let seq = log.first_seq.checked_add(index).ok_or(Undecodable::Field("seq"))?;
        events.push(match others.next_if(|other| other.index == index) {
            Some(other) => Event { at, ..other.event.ok_or(Undecodable::Field("event"))?.read(seq)? },
            None => {
                let (((packed, left_ms), lag_ms), key) = moves.next().ok_or(Undecodable::Field("move"))?;
                let uci = unpack_uci(packed / 2)?;
                let lag_credit_ms = narrow(lag_ms, "lag credit")?;
                let receipt = Receipt { by: Color::from_white(packed % 2 == 1), key: Key(key), verb: Verb::Move };
                let is_premove = premoves.next_if_eq(&index).is_some();
                let change = Change::Moved { uci, left_ms, lag_credit_ms, is_premove, outcome: None };
                Event { seq, at, receipt: Some(receipt), change }
            }
        });
    }
    if others.next().is_some() || moves.next().is_some() || premoves.next().is_some() {
        return Err(Undecodable::Field("time of an event"));
    }
    Ok(events)
}

pub(crate) fn seal(version: u8, message: &impl Message) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(1 + message.encoded_len());
    bytes.push(version);
    message.encode_raw(&mut bytes);
    bytes
}

pub(crate) fn open<M: Message + Default>(version: u8, bytes: &[u8]) -> Result<M, Undecodable> {
    match bytes.split_first() {
        Some((&found, message)) if found == version => Ok(M::decode(message)?),
        Some((&other, _)) => Err(Undecodable::Version(other)),
        None => Err(Undecodable::Field("format version")),
    }
}
