//! Stored logs: damage gives an error or a game that can be shown and played on. A panic would end the server.

use flagfall_formats::pgn;
use flagfall_game::{
    Action, Answer, ByColor, Cause, Change, Color, Command, Company, DeviceId, Event, Fairness, Game, GameId,
    ID_LENGTH, Key, Moment, Outage, Outcome, PlayedMove, Reason, Receipt, Setup, Stakes, Strict, Table, Terms, Timing,
    Variant, Verb,
};
use flagfall_model::{Record, Viewer, example::fools_mate};
use flagfall_proto::{decode_commit, decode_event, decode_log, encode_commit, encode_event, encode_log};
use shakmaty::Position;

use crate::campaign::Campaign;

/// Logs as text, so that a mutation can move a whole event or change one number. See [`event`].
const SCRIPTS: [&str; 3] = [
    "reached 0 0\nreached 1 1\ne2e4 1000 299000\nd7d5 2000 298000\ne4d5 3000 297000\ndraw 3500 0\nd8d5 4000 1\n",
    "leased 0 2\nberserk 1 150000\nreached 2 0\ng1f3 10 5\ncredited 20 9\ntakeback 30 1\nback 40 1\n\
     adjusted 50 60001\n",
    "f2f3 1000 302000\ne7e5 2000 302000\ng2g4 3000 302000\nnoted 3500 0\nended 4000 7\n",
];
const WORDS: &str = "reached|credited|draw|takeback|back|leased|berserk|adjusted|ended|d8h4|P@e4|0000|e1h1|e7e8k";
/// Fields' tags, and numbers at the edges of their types.
const BYTES: &[u8] =
    b"\0|\x01|\x02|\x08|\x12|\x1a|\x3a|\x42\x01\x01|\x50\x02|\x7f|\x80|\xff\xff\x03|\xff\xff\xff\xff\x0f|\
    \xff\xff\xff\xff\xff\xff\xff\xff\xff\x01";

/// A line has a kind of event or a move, a time, and a number from which the event's fields are made.
fn event(line: &str, seq: u32) -> Option<Event> {
    let [kind, at, number] = *Vec::from_iter(line.split_whitespace()) else { return None };
    let left_ms: u32 = number.parse().ok()?;
    let (color, is_odd) = (Color::from_white(left_ms.is_multiple_of(2)), left_ms % 2 == 1);
    let change = match kind {
        "reached" => Change::Reached(color),
        "credited" => {
            let holds = ByColor { white: is_odd, black: true };
            Change::Credited { left_ms, credit_ms: left_ms, cause: Cause::Outage, holds }
        }
        "draw" => Change::DrawOffered(color),
        "takeback" => Change::TakebackOffered(color),
        "back" => Change::TakenBack { plies: left_ms as u8 },
        "leased" => Change::Leased { color, device: DeviceId(7), epoch: left_ms },
        "berserk" => Change::Berserk { color, left_ms },
        "adjusted" => Change::Adjusted { left_ms: ByColor::new_with(|_| left_ms), is_paused: is_odd },
        "ended" => Change::Ended { outcome: Outcome::won(color, Reason::Resign), left_ms },
        "noted" => Change::Noted,
        uci => {
            let uci = uci.parse().ok()?;
            Change::Moved { uci, left_ms, lag_credit_ms: left_ms as u16, is_premove: is_odd, outcome: None }
        }
    };
    let receipt = Some(Receipt { by: color, key: Key(seq.into()), verb: Verb::Move });
    Some(Event { seq, at: Moment(at.parse().ok()?), receipt, change })
}

/// Without the lines that are no event.
fn events(script: &str) -> Vec<Event> {
    let mut events = Vec::new();
    for line in script.lines() {
        events.extend(event(line, events.len() as u32 + 1));
    }
    events
}

/// A log does not say which of these it belongs to.
fn setups() -> [Setup; 4] {
    let usual = fools_mate(0).setup;
    let terms = usual.terms.clone();
    let strict = Some(Strict { no_show_s: 30, stakes: Stakes::Berserkable });
    [
        Terms { variant: Variant::Crazyhouse, free_first_move: true, ..terms.clone() },
        Terms { variant: Variant::Atomic, strict, ..terms.clone() },
        Terms { timing: "3d".parse::<Timing>().unwrap(), ..terms.clone() },
        terms,
    ]
    .map(|terms| Setup { terms, ..usual.clone() })
}

/// What a shard does with a game that it has loaded. Whatever that adds to the log must replay.
fn play_on(game: &Game, now: Moment) {
    let observer = &mut |_: &Table, _: &Event| {};
    let mut loaded = Table::new(game.clone(), Fairness::default(), Company::absent_since(now));
    let outage = Outage { lost_ms: 5_000, cause: Cause::Outage, cut_off: ByColor::new_with(|_| true) };
    loaded.credit(outage, now, observer);
    let ply = game.plies().len() as u32 + 1;
    let legal = game.position().legal_moves().first().map(|it| it.to_uci(game.position().castles().mode()));
    let moved = legal.map(|uci| Action::Move(PlayedMove { ply, uci, seen: None }));
    let others = [Action::Takeback(Answer::Accept), Action::Takeover, Action::Berserk, Action::Claim];
    for action in moved.into_iter().chain(others) {
        let mut table = loaded.clone();
        for color in Color::ALL {
            let (player, device) = (game.setup().seats[color].player, DeviceId(8));
            let command = Command { player, device, key: Key(u64::MAX), epoch: None, round_trip_ms: 50, action };
            let _refusal = table.submit(&command, now, observer);
        }
        table.clock_at(now);
        table.ring(table.next_alarm().unwrap_or(now), observer);
        assert_eq!(table.game().log()[..game.log().len()], *game.log());
    }
}

/// Says whether the events are a game on any terms.
fn check_events(events: &[Event]) -> bool {
    assert_eq!(decode_log(&encode_log(events)).unwrap(), events);
    let replays = |setup| {
        let record = Record { setup, events: events.into(), rating_changes: None };
        let visible = record.seen_by(Viewer::Arbiter, Moment(0)).inspect_err(|broken| {
            assert!(events.iter().any(|event| event.seq == broken.seq), "{broken}");
        });
        visible
            .inspect(|visible| {
                assert!(pgn::write(visible).ends_with("\n\n"));
                play_on(&visible.game, Moment(5_000));
            })
            .is_ok()
    };
    setups().map(replays).contains(&true)
}

/// As a packed log, as one row, and as a commit of one or two games.
fn check_bytes(input: &[u8]) -> bool {
    let ids = [GameId::from_entropy(1), GameId::from_entropy(2)].map(|id| id.to_string()).concat();
    let commits = [&ids[..ID_LENGTH], &ids].map(|ids| decode_commit(ids.as_bytes(), input, |_| true));
    let logs = commits.into_iter().flatten().flatten().map(|(_, events)| events);
    let row = decode_event(1, input).map(|event| vec![event]);
    Vec::from_iter(logs.chain(row).map(|events| check_events(&events))).contains(&true)
}

#[test]
fn damaged_bytes_are_an_error_or_a_game() {
    let [one, other, _] = SCRIPTS.map(events);
    let commit = encode_commit([(GameId::from_entropy(1), &one[..]), (GameId::from_entropy(2), &other[..])]);
    let logs = SCRIPTS.map(|script| encode_log(&events(script)));
    let seeds = logs.into_iter().chain([commit.body, encode_event(&one[2]), encode_event(&other[4])]).collect();
    Campaign { seeds, tokens: BYTES, cases: 1_000, check: check_bytes }.run();
}

#[test]
fn any_events_in_any_order_are_an_error_or_a_game() {
    let check = |input: &[u8]| check_events(&events(&String::from_utf8_lossy(input)));
    Campaign { seeds: SCRIPTS.map(Vec::from).into(), tokens: WORDS.as_bytes(), cases: 150, check }.run();
}

#[test]
fn the_largest_clock_and_epoch_do_not_overflow() {
    assert!(check_events(&events("e2e4 1 2\nd7d5 2 4294967295\ne4d5 3 2")));
    assert!(check_events(&events("leased 0 4294967295")));
}
