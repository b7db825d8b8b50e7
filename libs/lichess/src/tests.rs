use flagfall_api::{Color, GameView, ServerMessage};
use flagfall_game::{self as game, Change, Event, Game, Moment, PlayerId};
use flagfall_model::{Viewer, example::fools_mate};
use serde_json::{Value, json, to_value};

use crate::*;

fn view(game: &Game) -> GameView {
    GameView::new(game, game.clock_at(Moment(0)), Moment(0))
}

fn mirror_of(game: &Game) -> Mirror {
    Mirror::new(view(game), PlayerId::from_entropy(1))
}

fn has_null(value: &Value) -> bool {
    match value {
        Value::Object(fields) => fields.values().any(has_null),
        other => other.is_null(),
    }
}

#[test]
fn a_mirror_tells_each_change_once_and_as_the_game_has_it() {
    let record = fools_mate(0);
    let mut changes = Vec::from_iter(record.events.iter().map(|event| event.change));
    // This offer outlives White's move and lapses with Black's.
    changes.insert(0, Change::DrawOffered(game::Color::White));
    changes.insert(3, Change::TakebackOffered(game::Color::Black));
    let mut game = Game::new(record.setup);
    let mut mirror = mirror_of(&game);
    for (change, seq) in changes.into_iter().zip(1..) {
        let event = Event { seq, at: Moment(0), receipt: None, change };
        game.apply(event).unwrap();
        let mut lines = Vec::new();
        for message in ServerMessage::of_event(&game, &event, game.clock_at(Moment(0)), Moment(0)) {
            if !mirror.is_over() {
                lines.extend(mirror.hear(message));
            }
        }
        assert_eq!(to_value(lines).unwrap(), json!([GameLine::state(&view(&game))]), "{change:?}");
    }
    let state = &to_value(mirror.full()).unwrap()["state"];
    assert_eq!([&state["type"], &state["status"], &state["winner"]], ["gameState", "mate", "black"]);
}

#[test]
fn chat_from_before_the_stream_or_repeated_by_a_new_owner_is_not_told() {
    let mut mirror = mirror_of(&Game::new(fools_mate(0).setup));
    let game_id = String::new;
    let chat = |id: &str| ServerMessage::Chat {
        game_id: game_id(),
        from: Color::Black,
        text: id.into(),
        message_id: id.into(),
        at_ms: 0,
    };
    let present =
        || ServerMessage::Presence { game_id: game_id(), color: Color::Black, present: true, claim_in_ms: None };
    let messages = [chat("old"), present(), chat("new"), chat("old"), chat("new"), chat("missed"), present()];
    let told = Vec::from_iter(messages.into_iter().filter_map(|message| mirror.hear(message)));
    assert_eq!(Vec::from_iter(told.iter().map(|line| to_value(line).unwrap()["text"].take())), ["new", "missed"]);
}

#[test]
fn an_untimed_game_from_a_position_has_numbers_for_clocks_and_no_null() {
    let mut record = fools_mate(0);
    record.events.clear();
    record.setup.terms.timing = game::Timing::Untimed;
    record.setup.terms.start =
        flagfall_game::StartPosition::read(Default::default(), "4k3/8/8/8/8/8/8/4K2R w K -").unwrap();
    let visible = record.seen_by(Viewer::Public, Moment(0)).unwrap();
    let mirror = mirror_of(&visible.game);
    let full = json!(mirror.full());
    assert_eq!([&full["variant"]["name"], &full["speed"]], ["From Position", "correspondence"]);
    assert!(full["state"]["wtime"].is_u64() && full["state"]["binc"] == 0);
    for shown in [full, json!(mirror.brief(Source::Friend)), json!(Export::new(&visible))] {
        assert!(!has_null(&shown), "{shown}");
    }
}
