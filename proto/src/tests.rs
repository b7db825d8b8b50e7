use flagfall_game::{
    ByColor, Cause, Change, Color, DeviceId, Event, Key, Moment, Outcome, Reason, Receipt, UciMove, Verb,
};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use crate::*;

fn color() -> impl Strategy<Value = Color> {
    any::<bool>().prop_map(Color::from_white)
}

fn outcome() -> impl Strategy<Value = Outcome> {
    let reasons = Vec::from_iter((1..).map_while(|number| v1::Reason::read(number).ok()));
    (prop::option::of(color()), select(reasons)).prop_map(|(winner, reason)| Outcome { winner, reason })
}

fn change() -> impl Strategy<Value = Change> {
    let uci = "[a-h][1-8][a-h][1-8][qrbn]?".prop_map(|uci| uci.parse::<UciMove>().unwrap());
    let moved = (uci, any::<(u32, u16)>(), prop::option::weighted(0.1, outcome()));
    let credited = (any::<(u32, u32, bool, bool)>(), select(vec![Cause::Outage, Cause::Stall, Cause::Gateway]));
    prop_oneof![
        9 => (moved, any::<bool>()).prop_map(|((uci, (left_ms, lag_credit_ms), outcome), is_premove)| Change::Moved { uci, left_ms, lag_credit_ms, is_premove, outcome }),
        1 => credited.prop_map(|((left_ms, credit_ms, white, black), cause)| {
            Change::Credited { left_ms, credit_ms, cause, holds: ByColor { white, black } }
        }),
        1 => (color(), select(vec![Change::Reached, Change::DrawOffered, Change::TakebackOffered])).prop_map(|(by, change)| change(by)),
        1 => select(vec![Change::DrawDeclined, Change::TakebackDeclined, Change::Noted]),
        1 => any::<u8>().prop_map(|plies| Change::TakenBack { plies }),
        1 => (color(), any::<(u64, u32)>()).prop_map(|(color, (device, epoch))| Change::Leased { color, device: DeviceId(device), epoch }),
        1 => (outcome(), any::<u32>()).prop_map(|(outcome, left_ms)| Change::Ended { outcome, left_ms }),
    ]
}

fn log() -> impl Strategy<Value = Vec<Event>> {
    let verbs = Vec::from_iter((1..).map_while(|number| v1::Verb::read(number).ok()));
    let receipt = (color(), any::<u64>(), prop_oneof![Just(Verb::Move), select(verbs)]);
    let receipt = prop::option::weighted(0.8, receipt.prop_map(|(by, key, verb)| Receipt { by, key: Key(key), verb }));
    (1..1_000u32, prop::collection::vec((any::<i64>(), receipt, change()), 0..30)).prop_map(|(first, events)| {
        let event = |((at, receipt, change), seq)| Event { seq, at: Moment(at), receipt, change };
        events.into_iter().zip(first..).map(event).collect()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn events_read_back_whole_both_alone_and_packed(events in log()) {
        prop_assert_eq!(&decode_log(&encode_log(&events)).unwrap(), &events);
        for event in events {
            prop_assert_eq!(decode_event(event.seq, &encode_event(&event)).unwrap(), event);
        }
    }
}

/// Every kind of event, as the first format wrote them. The fixture has the packed log, which is also a snapshot and
/// a Kafka record, and then each row. Never write it anew: add another for a new format.
fn stored_events() -> Vec<Event> {
    let white = Color::White;
    let black = Color::Black;
    let moved = |uci: &str, outcome| Change::Moved {
        uci: uci.parse().unwrap(),
        left_ms: 299_000,
        lag_credit_ms: 40,
        is_premove: false,
        outcome,
    };
    let changes = [
        (None, Change::Reached(white)),
        (Some((white, Verb::Move)), moved("e2e4", None)),
        (
            None,
            Change::Credited {
                left_ms: 9,
                credit_ms: 8,
                cause: Cause::Gateway,
                holds: ByColor { white: false, black: true },
            },
        ),
        (Some((black, Verb::Takeover)), Change::Leased { color: black, device: DeviceId(u64::MAX), epoch: 2 }),
        (Some((black, Verb::OfferDraw)), Change::DrawOffered(black)),
        (Some((black, Verb::OfferDraw)), Change::Noted),
        (Some((white, Verb::DeclineDraw)), Change::DrawDeclined),
        (Some((white, Verb::OfferTakeback)), Change::TakebackOffered(white)),
        (Some((black, Verb::DeclineTakeback)), Change::TakebackDeclined),
        (Some((black, Verb::AcceptTakeback)), Change::TakenBack { plies: 1 }),
        (Some((black, Verb::Move)), moved("b2a1n", Some(Outcome::won(black, Reason::Checkmate)))),
        (
            Some((white, Verb::Claim)),
            Change::Ended { outcome: Outcome::without_winner(Reason::DisconnectForfeit), left_ms: 7 },
        ),
    ];
    let event = |((receipt, change), seq): ((Option<_>, _), u32)| Event {
        seq,
        at: Moment(1_800_000_000_000) + seq * 1_000,
        receipt: receipt.map(|(by, verb)| Receipt { by, key: Key(seq.into()), verb }),
        change,
    };
    changes.into_iter().zip(1..).map(event).collect()
}

#[test]
fn what_the_first_format_stored_still_opens() {
    let mut lines = include_str!("../fixtures/events-1.hex").lines().map(|line| hex::decode(line).unwrap());
    assert_eq!(decode_log(&lines.next().unwrap()).unwrap(), stored_events());
    let rows = lines.zip(1..).map(|(bytes, seq)| decode_event(seq, &bytes).unwrap());
    assert_eq!(Vec::from_iter(rows), stored_events());
}

#[test]
fn a_log_with_more_in_one_column_than_in_the_others_is_refused() {
    let whole: v1::Log = stored::open(1, &encode_log(&stored_events())).unwrap();
    for log in [v1::Log { moves: whole.moves.repeat(2), ..whole.clone() }, v1::Log { premoves: vec![0], ..whole }] {
        assert!(matches!(decode_log(&stored::seal(1, &log)), Err(Undecodable::Field(_))));
    }
}

#[test]
fn a_later_format_is_refused_by_its_number() {
    assert!(matches!(decode_log(&[2]), Err(Undecodable::Version(2))));
}

#[test]
fn a_packed_game_of_fifty_moves_takes_under_two_kilobytes() {
    let template = stored_events()[1];
    let ply = |seq: u32| Event { seq, at: template.at + seq * 20_000, ..template };
    assert!(encode_log(&Vec::from_iter((1..=100).map(ply))).len() < 2_000);
}
