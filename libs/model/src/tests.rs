use proptest::{prelude::*, test_runner::RngSeed};

use crate::*;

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
fn a_name_is_two_to_sixty_visible_characters() {
    for name in ["x", " x ", "x\u{200b}", "..", "a\0b", "a\u{202e}b", &"x".repeat(61)] {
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
    assert!("é".repeat(501).parse::<ChatText>().unwrap_err().to_string().contains("500"));
}

#[test]
fn standings_count_finished_games_and_share_ranks() {
    let games = [("a", "b", Status::WhiteWon), ("c", "d", Status::Draw), ("a", "c", Status::Active)];
    let summary = EventSummary::new("open".into(), &games.map(|(w, b, status)| (w.into(), b.into(), status)), &[]);
    let rows = Vec::from_iter(summary.standings.iter().map(|row| (row.rank, row.name.as_str(), row.points)));
    assert_eq!(rows, [(1, "a", 1.0), (2, "c", 0.5), (2, "d", 0.5), (4, "b", 0.0)]);
    assert_eq!(summary.live_count, 1);
}

/// A release has stored these words, so renaming a variant must not change them.
#[test]
fn stored_words_keep_their_spelling() {
    fn reads<T: std::str::FromStr + Into<&'static str>>(words: &str) -> bool {
        words.split(' ').all(|word| word.parse::<T>().is_ok_and(|read| read.into() == word))
    }
    assert!(reads::<Kind>("member guest synthetic"));
    assert!(reads::<Admission>("admitted banned closed"));
    assert!(reads::<ChallengesFrom>("anyone friends"));
    assert!(reads::<Color>("white black") && reads::<ColorChoice>("white black random"));
    assert!(reads::<Mode>("casual rated") && reads::<Origin>("queue challenge round rematch"));
    assert!(reads::<Status>("active white_won black_won draw aborted"));
    assert!(reads::<ChallengeStatus>("open accepted declined cancelled expired"));
    assert!(reads::<EntryStatus>("waiting matched cancelled expired"));
    assert!(reads::<Complaint>("cheating abuse stalling other"));
    assert!(reads::<DeclineReason>(
        "generic later toofast tooslow timecontrol rated casual standard variant nobot onlybot"
    ));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_name_reads_back_as_itself(text in "\\PC{0,40}") {
        if let Ok(name) = text.parse::<Name>() {
            prop_assert_eq!(name.as_str().parse(), Ok(name.clone()));
        }
    }
}
