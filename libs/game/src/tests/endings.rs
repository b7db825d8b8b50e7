use super::*;

fn end_of(fen: &str, moves: &str) -> Option<(Option<Color>, Reason)> {
    let mut play = Play::seated(setup("5+0", fen));
    play.moves(moves);
    play.end()
}

#[test]
fn mate_stalemate_and_a_dead_position_end_the_game_by_themselves() {
    assert_eq!(end_of("", "f2f3 e7e5 g2g4 d8h4"), Some((Some(Black), Reason::Checkmate)));
    assert_eq!(end_of("7k/8/5K2/6Q1/8/8/8/8 w", "g5g6"), Some((None, Reason::Stalemate)));
    assert_eq!(end_of("7k/8/8/8/8/8/1r6/K5N1 w", "a1b2"), Some((None, Reason::InsufficientMaterial)));
}

#[test]
fn the_third_time_counts_the_starting_position_too() {
    assert_eq!(end_of("", "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1"), None);
    assert_eq!(end_of("", "g1f3 g8f6 f3g1 f6g8 g1f3 g8f6 f3g1 f6g8"), Some((None, Reason::Threefold)));
}

#[test]
fn lost_castling_rights_make_a_position_a_new_one() {
    let shuffle = "h1h2 e8d8 h2h1 d8e8 ".repeat(2);
    assert_eq!(end_of("4k3/8/8/8/8/8/8/4K2R w K", &shuffle), None);
    assert_eq!(end_of("4k3/8/8/8/8/8/8/4K2R w -", &shuffle), Some((None, Reason::Threefold)));
}

#[test]
fn an_en_passant_that_is_illegal_hides_no_repetition() {
    let mut play = Play::seated(setup("", "k3r3/3p4/8/4P3/8/8/8/4K3 b"));
    play.moves("d7d5");
    assert_eq!(fen_of(play.game().position()), "k3r3/8/8/3pP3/8/8/8/4K3 w - - 0 2");
    play.moves(&"e1e2 a8b8 e2e1 b8a8 ".repeat(2));
    assert_eq!(play.end(), Some((None, Reason::Threefold)));
}

#[test]
fn the_hundredth_quiet_ply_draws_unless_it_mates() {
    let fen = |plies| format!("k7/8/1K6/8/8/8/8/7R w - - {plies} 80");
    assert_eq!(end_of(&fen(98), "h1h2"), None);
    assert_eq!(end_of(&fen(99), "h1h2"), Some((None, Reason::FiftyMoves)));
    assert_eq!(end_of(&fen(99), "h1h8"), Some((Some(White), Reason::Checkmate)));
}

#[test]
fn a_flag_loses_whenever_a_mate_is_still_possible() {
    let flag = |fen| {
        let mut play = Play::seated(setup("0.1+0", fen));
        play.wait(10_000);
        play.end()
    };
    assert_eq!(flag("4k1n1/8/8/8/8/8/P7/4K3 w"), Some((Some(Black), Reason::Timeout)));
    assert_eq!(flag("4k1n1/8/8/8/8/8/Q7/4K3 w"), Some((None, Reason::TimeoutVsInsufficientMaterial)));
}

#[test]
fn castling_is_taken_in_both_forms_and_written_in_one() {
    for uci in ["e1g1", "e1h1"] {
        let mut play = Play::seated(setup("", "4k3/8/8/8/8/8/8/4K2R w K"));
        play.moves(uci);
        assert_eq!(play.played(), "e1g1");
    }
}

#[test]
fn a_promotion_must_name_its_piece() {
    let mut play = Play::seated(setup("", "7k/P7/8/8/8/8/8/4K2R b"));
    play.moves("h8g7");
    assert!(matches!(play.try_move("a7a8"), Err(Rejection::IllegalMove(_))));
    play.moves("a7a8n");
}

#[test]
fn either_player_may_abort_until_both_have_moved() {
    let mut play = Play::new("5+0");
    play.moves("e2e4");
    play.act(White, Action::Abort).unwrap();
    assert_eq!(play.end(), Some((None, Reason::Aborted)));
    assert_eq!(Play::opened("5+0").act(White, Action::Abort), Err(Rejection::TooLateToAbort));
}

#[test]
fn only_a_rated_game_in_which_both_have_moved_changes_ratings() {
    let rates = |mode, moves, outcome| {
        let mut play = Play::seated(in_mode(mode, setup("5+0", "")));
        play.moves(moves);
        assert!(!play.game().counts_for_rating());
        play.table.adjudicate(outcome, None, play.now, &mut ignore).unwrap();
        assert_eq!(play.table.adjudicate(outcome, None, play.now, &mut ignore), Err(Rejection::GameOver));
        play.game().counts_for_rating()
    };
    let won = Outcome::won(White, Reason::Adjudication);
    let aborted = Outcome::without_winner(Reason::Aborted);
    assert!(rates(Mode::Rated, "e2e4 e7e5", won));
    assert!(!rates(Mode::Rated, "e2e4", won));
    assert!(!rates(Mode::Rated, "e2e4 e7e5", aborted));
    assert!(!rates(Mode::Casual, "e2e4 e7e5", won));
}

#[test]
fn when_both_resign_at_once_the_first_loses() {
    let mut play = Play::opened("5+0");
    play.act(Black, Action::Resign).unwrap();
    assert_eq!(play.act(White, Action::Resign), Err(Rejection::GameOver));
    assert_eq!(play.end(), Some((Some(White), Reason::Resign)));
}

#[test]
fn a_rematch_needs_an_ended_game_and_both_players() {
    let mut play = Play::opened("5+0");
    assert_eq!(play.table.ask_rematch(White, HOME), Err(Rejection::TooEarlyForRematch));
    play.act(Black, Action::Resign).unwrap();
    assert_eq!((play.table.ask_rematch(Black, PHONE), play.table.rematch_offer()), (Ok(None), Some(Black)));
    assert_eq!(play.table.ask_rematch(White, HOME), Ok(Some(ByColor { white: HOME, black: PHONE })));
    assert_eq!(play.table.rematch_offer(), None);
}

#[test]
fn a_log_with_a_gap_an_illegal_move_or_a_sequel_is_refused() {
    let mut play = Play::opened("");
    play.act(Black, Action::Resign).unwrap();
    let replay = |events: &[Event]| Game::replay(setup("", ""), events).err();
    let log = play.game().log();
    assert_eq!(replay(&log[1..]), Some(BrokenLog { seq: 2 }));
    assert_eq!(replay(&[Event { seq: 1, ..log[1] }]), Some(BrokenLog { seq: 1 }));
    assert_eq!(replay(&[log, &[Event { seq: 4, ..log[2] }]].concat()), Some(BrokenLog { seq: 4 }));
}

#[test]
fn an_adjudication_under_its_key_can_be_sent_again_even_to_a_new_owner() {
    let mut play = Play::opened("5+0");
    let won = Outcome::won(Black, Reason::Adjudication);
    let [key, other] = ["1", "2"].map(|name| Some(Key::of_administrator(name)));
    play.table.adjudicate(won, key, play.now, &mut ignore).unwrap();
    let mut successor = Table::new(play.game().clone(), Fairness::default(), Company::absent_since(play.now));
    let mut again = |outcome, key| successor.adjudicate(outcome, key, play.now, &mut ignore);
    assert_eq!(again(won, key), Ok(()));
    assert_eq!(again(won, other), Err(Rejection::GameOver));
    assert_eq!(again(Outcome::without_winner(Reason::Aborted), key), Err(Rejection::KeyReused));
    assert_eq!(successor.game(), play.game());
    assert_ne!(key, Some(Key::named("1")));
}
