use flagfall_game::{self as game, ByColor, Change, Event, GameId, Moment, Outcome, PlayerId, Seat, Setup};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::*;

#[test]
fn the_stored_openapi_document_is_current() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi.json");
    let current = openapi::document().to_pretty_json().unwrap() + "\n";
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        std::fs::write(path, &current).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == current, "run `make openapi`");
}

fn folded(name: &str) -> String {
    name.parse::<Name>().unwrap().folded()
}

#[test]
fn names_differ_by_neither_case_nor_spaces_nor_composition() {
    for (one, other) in [
        ("Rook7", " ROOK7 "),
        ("Rook7", "rook\u{a0}7"),
        ("Rook7", "Ro\u{200b}ok7"),
        ("Ｒｏｏｋ７", "rook7"),
        ("Éa", "e\u{301}A"),
        ("Jo–Ann O’Hara", "jo-ann o'hara"),
        ("Straße", "STRASSE"),
        ("ΟΔΟΣ", "οδος"),
    ] {
        assert_eq!(folded(one), folded(other), "{one} and {other}");
    }
    assert_ne!(folded("Rook7"), folded("Rook8"));
}

#[test]
fn a_name_is_two_to_thirty_visible_characters() {
    for name in ["x", " x ", "x\u{200b}", "..", "a\0b", "a\u{202e}b", &"x".repeat(31)] {
        assert!(name.parse::<Name>().is_err(), "{name:?}");
    }
    assert_eq!("  丁  立人 ".parse::<Name>().unwrap().as_str(), "丁 立人");
}

#[test]
fn a_new_name_cannot_pass_for_another_by_characters_that_show_as_nothing() {
    let hides = |name: &str| name.parse::<Name>().unwrap().hides_characters();
    for name in ["Rook7\u{2063}", "Rook\u{34f}7", "Rook7\u{3164}", "Rook7\u{e0020}", "\u{200b} \u{200b} \u{200b}"] {
        assert!(hides(name), "{name:?}");
    }
    for name in ["Ro\u{200b}ok7", "丁 立人", "Éa", "👩\u{200d}🚀", "علی\u{200c}رضا"] {
        assert!(!hides(name), "{name:?}");
    }
}

#[test]
fn chat_arrives_whole_or_names_its_limit() {
    assert_eq!(" gg 🙂".parse::<ChatText>().unwrap().as_str(), " gg 🙂");
    assert!("é".repeat(500).parse::<ChatText>().is_ok());
    assert!("é".repeat(501).parse::<ChatText>().unwrap_err().contains("500"));
}

#[test]
fn a_bad_request_names_its_field() {
    for (body, words) in [
        (r#"{"time_control": "5+181"}"#, "time_control: the increment"),
        (r#"{"time_control": {"base_ms": "long"}}"#, "time_control.base_ms"),
        (r#"{"time_control": null, "fen": "k7/2Q5/1K6/8/8/8/8/8 b - - 0 1"}"#, "stalemate"),
        (r#"{}"#, "time_control"),
    ] {
        let error = from_json::<ChallengeRequest>(body.as_bytes()).unwrap_err();
        assert!(error.code == Code::BadRequest && error.message.contains(words), "{error}");
    }
}

#[test]
fn a_bad_message_names_its_field_game_and_key() {
    let sent = r#"{"type": "game.move", "game_id": "g", "idempotency_key": "k", "uci": "e2e4", "move_number": "one"}"#;
    let error = ClientMessage::read(sent).unwrap_err();
    assert!(error.message.contains("move_number"), "{error:?}");
    assert_eq!((error.game_id.as_deref(), error.idempotency_key.as_deref()), (Some("g"), Some("k")));
}

/// Fool's mate in a rated game, a move each second from 1 s on.
pub(crate) fn fools_mate(broadcast_delay_s: u16) -> Record {
    let seat = |entropy, name: &str| Seat {
        player: PlayerId::from_entropy(entropy),
        name: name.into(),
        is_bot: false,
        rating: 1_500,
        device: None,
    };
    let setup = Setup {
        id: GameId::from_entropy(0),
        seats: ByColor { white: seat(1, r#"Club "A" \ B"#), black: seat(2, "丁立人") },
        terms: game::Terms {
            timing: game::Timing::Clock("5+3".parse().unwrap()),
            mode: game::Mode::Rated,
            broadcast_delay_s,
            ..Default::default()
        },
        origin: game::Origin::Round,
        tag: None,
        created_at: Moment(0),
    };
    let events = ["f2f3", "e7e5", "g2g4", "d8h4"].into_iter().zip(1..).map(|(uci, seq)| {
        let outcome = (seq == 4).then(|| Outcome::won(game::Color::Black, game::Reason::Checkmate));
        let change = Change::Moved { uci: uci.parse().unwrap(), left_ms: 302_000, lag_credit_ms: 0, outcome };
        Event { seq, at: Moment(1_000 * i64::from(seq)), receipt: None, change }
    });
    Record { setup, events: events.collect(), rating_changes: Some(ByColor { white: -9, black: 9 }) }
}

#[test]
fn the_public_sees_each_event_when_its_delay_has_passed_and_players_see_all() {
    let record = fools_mate(60);
    let seen = |viewer, now| record.seen_by(viewer, Moment(now)).unwrap().view(Moment(now));
    for viewer in [Viewer::Public, Viewer::Player(PlayerId::from_entropy(3))] {
        assert_eq!([60_999, 61_000, 63_999].map(|now| seen(viewer, now).move_count), [0, 1, 3]);
        let before = seen(viewer, 63_999);
        assert_eq!((before.status, before.black.rating_change), (Status::Active, None));
        let after = seen(viewer, 64_000);
        assert_eq!((after.status, after.black.rating_change), (Status::BlackWon, Some(9)));
    }
    assert_eq!(seen(Viewer::Player(PlayerId::from_entropy(1)), 4_000).status, Status::BlackWon);
}

#[test]
fn pgn_escapes_its_tags_and_carries_the_clocks() {
    let pgn = pgn::write(&fools_mate(0).seen_by(Viewer::Public, Moment(0)).unwrap());
    assert!(pgn.contains(r#"[White "Club \"A\" \\ B"]"#) && pgn.contains("[Black \"丁立人\"]\n"), "{pgn}");
    assert!(pgn.contains("]\n\n1. f3 { [%clk 0:05:02] } 1... e5"), "{pgn}");
    assert!(pgn.ends_with("2... Qh4# { [%clk 0:05:02] } 0-1\n\n"), "{pgn}");
}

#[test]
fn standings_count_finished_games_and_share_ranks() {
    let games = [("a", "b", Status::WhiteWon), ("c", "d", Status::Draw), ("a", "c", Status::Active)];
    let summary = EventSummary::new("open".into(), &games.map(|(w, b, status)| (w.into(), b.into(), status)));
    let rows = Vec::from_iter(summary.standings.iter().map(|row| (row.rank, row.name.as_str(), row.points)));
    assert_eq!(rows, [(1, "a", 1.0), (2, "c", 0.5), (2, "d", 0.5), (4, "b", 0.0)]);
    assert_eq!(summary.live_count, 1);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_message_is_read_or_is_a_bad_request_of_bounded_size(
        kind in "(game\\.(move|premove|draw|chat|resign|subscribe)|auth|ping|.{0,5})",
        fields in prop::collection::vec((
            "(game_id|uci|move_number|idempotency_key|action|text|message_id|epoch|seq|token)",
            r#"(null|true|-?[0-9]{1,22}|"[a-h][1-8][a-h][1-8][qk]?"|"offer"|"\PC{0,600}"|\[\]|\{\})"#,
        ), 0..6),
    ) {
        let fields: String = fields.iter().map(|(name, value)| format!(r#", "{name}": {value}"#)).collect();
        if let Err(error) = ClientMessage::read(&format!(r#"{{"type": "{kind}"{fields}}}"#)) {
            prop_assert_eq!(error.code, Code::BadRequest);
            prop_assert!(error.message.chars().count() < 400);
        }
    }

    #[test]
    fn a_name_reads_back_as_itself(text in "\\PC{0,40}") {
        if let Ok(name) = text.parse::<Name>() {
            prop_assert_eq!(name.as_str().parse(), Ok(name.clone()));
        }
    }

    #[test]
    fn any_time_control_that_is_read_is_within_the_limits(text in "[-0-9. e]{0,8}\\+[-0-9. e]{0,6}") {
        if let Ok(control) = text.parse::<game::TimeControl>() {
            prop_assert!((1_000..=10_800_000).contains(&control.base_ms()) && control.increment_ms() <= 180_000);
        }
    }
}
