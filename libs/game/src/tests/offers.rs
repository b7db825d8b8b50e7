use super::*;
use crate::{
    Action::{Draw, Takeback},
    Answer::{Accept, Decline, Offer},
};

#[test]
fn a_draw_offer_stands_until_the_other_side_answers_or_moves() {
    let mut play = Play::opened("5+0");
    play.act(White, Draw(Offer)).unwrap();
    play.moves("g1f3");
    assert_eq!([play.act(White, Draw(Decline)), play.act(White, Draw(Accept))], [Err(Rejection::NoOffer); 2]);
    assert_eq!((play.game().draw_offer(), play.game().draw_offer_just_lapsed()), (Some(White), false));
    play.moves("b8c6");
    assert_eq!((play.game().draw_offer(), play.game().draw_offer_just_lapsed()), (None, true));
    assert_eq!(play.act(Black, Draw(Accept)), Err(Rejection::NoOffer));
}

#[test]
fn an_acceptance_or_a_second_offer_makes_a_draw() {
    for answer in [Accept, Offer] {
        let mut play = Play::opened("5+0");
        play.act(White, Draw(Offer)).unwrap();
        play.act(Black, Draw(answer)).unwrap();
        assert_eq!((play.end(), play.game().draw_offer()), (Some((None, Reason::Agreement)), None));
    }
}

#[test]
fn a_side_has_one_draw_offer_a_turn() {
    let mut play = Play::opened("5+0");
    play.act(White, Draw(Offer)).unwrap();
    play.act(Black, Draw(Decline)).unwrap();
    play.act(White, Draw(Offer)).unwrap();
    assert_eq!(play.game().draw_offer(), None);
    play.moves("g1f3");
    play.act(White, Draw(Offer)).unwrap();
    assert_eq!(play.game().draw_offer(), Some(White));
}

#[test]
fn a_takeback_undoes_the_askers_last_move_and_any_reply() {
    for (asker, plies, left) in [(White, 2, ""), (Black, 1, "e2e4")] {
        let mut play = Play::opened("5+0");
        play.act(asker, Takeback(Offer)).unwrap();
        assert_eq!((play.game().takeback_offer(), play.game().plies_to_take_back(asker)), (Some(asker), Some(plies)));
        play.act(!asker, Takeback(Accept)).unwrap();
        assert_eq!((play.played().as_str(), play.game().takeback_offer()), (left, None));
        assert_eq!(play.act(asker, Action::Abort), Err(Rejection::TooLateToAbort));
    }
}

#[test]
fn a_takeback_gives_each_side_its_own_earlier_time() {
    let mut play = Play::opened("1+0");
    for (think_ms, uci) in [(10_000, "g1f3"), (51_000, "b8c6"), (7_000, "f1b5")] {
        play.wait(think_ms);
        play.moves(uci);
    }
    play.wait(2_000);
    play.act(White, Takeback(Offer)).unwrap();
    play.act(Black, Takeback(Accept)).unwrap();
    play.wait(1_000);
    assert_eq!((play.clocks(), play.game().running()), ([49_000, 9_000], Some(White)));
}

#[test]
fn a_position_that_was_taken_back_does_not_count_as_a_repetition() {
    let mut play = Play::new("");
    for _ in 0..3 {
        play.moves("g1f3");
        play.act(White, Takeback(Offer)).unwrap();
        play.act(Black, Takeback(Accept)).unwrap();
    }
    assert_eq!(play.end(), None);
}

#[test]
fn a_takeback_needs_a_casual_game_a_move_and_the_other_sides_consent() {
    let mut rated = Play::seated(in_mode(Mode::Rated, setup("5+0", "")));
    assert_eq!(rated.act(White, Takeback(Offer)), Err(Rejection::RatedTakeback));

    let mut play = Play::new("5+0");
    play.moves("e2e4");
    assert_eq!(play.act(Black, Takeback(Offer)), Err(Rejection::NothingToTakeBack));
    play.act(White, Takeback(Offer)).unwrap();
    assert_eq!([play.act(White, Takeback(Accept)), play.act(White, Takeback(Decline))], [Err(Rejection::NoOffer); 2]);
    play.act(Black, Takeback(Decline)).unwrap();
    assert_eq!(play.act(Black, Takeback(Accept)), Err(Rejection::NoOffer));
    play.act(White, Takeback(Offer)).unwrap();
    play.moves("e7e5");
    assert_eq!(play.act(Black, Takeback(Accept)), Err(Rejection::NoOffer), "a move ends the offer");

    play.act(White, Takeback(Offer)).unwrap();
    play.act(Black, Takeback(Offer)).unwrap();
    assert_eq!((play.played().as_str(), play.game().takeback_offer()), ("e2e4 e7e5", Some(Black)));
}

#[test]
fn a_move_that_was_chosen_before_a_takeback_is_refused() {
    let mut play = Play::opened("5+0");
    let stale = PlayedMove { seen: Some(play.game().seq()), ..play.ply(0, "g1f3") };
    play.act(Black, Takeback(Offer)).unwrap();
    play.act(White, Takeback(Accept)).unwrap();
    let seen = Some(play.game().seq());
    play.act(Black, Action::Move(PlayedMove { seen, ..play.ply(0, "d7d5") })).unwrap();
    assert_eq!(play.act(White, Action::Move(stale)), Err(Rejection::TakenBack));
}

#[test]
fn a_side_that_has_used_up_its_offers_can_still_play_and_resign() {
    let mut play = Play::opened("");
    (0..1_000).for_each(|_| play.act(White, Draw(Offer)).unwrap());
    for action in [Draw(Offer), Takeback(Offer), Action::Takeover] {
        assert_eq!(play.act(White, action), Err(Rejection::TooManyCommands));
    }
    play.act(Black, Takeback(Offer)).unwrap();
    play.moves("g1f3");
    play.act(White, Action::Resign).unwrap();
}

#[test]
fn takebacks_deep_in_a_long_game_give_the_positions_that_were_played() {
    use shakmaty::Position;
    let mut play = Play::new("");
    let mut fens = vec![fen_of(play.game().position())];
    let advance = |play: &mut Play, fens: &mut Vec<String>, plies: usize, skip: usize| {
        while play.game().plies().len() < plies {
            let moves = play.game().position().legal_moves();
            let goes_on = |played: &&shakmaty::Move| play.game().outcome_after(**played).is_none();
            let played = moves.iter().cycle().skip(skip * fens.len()).take(moves.len()).find(goes_on).unwrap();
            play.moves(&UciMove::from_standard(*played).to_string());
            fens.push(fen_of(play.game().position()));
        }
    };
    // Back across two waypoints, and then another way past them.
    for (forward_to, back_to, skip) in [(131, 60, 7), (135, 127, 11)] {
        advance(&mut play, &mut fens, forward_to, skip);
        while fens.len() > back_to + 1 {
            let turn = play.game().turn();
            play.act(!turn, Action::Takeback(Answer::Offer)).unwrap();
            play.act(turn, Action::Takeback(Answer::Accept)).unwrap();
            fens.pop();
            assert_eq!(fens.last(), Some(&fen_of(play.game().position())));
        }
    }
}

#[test]
fn a_rematch_offer_lapses_with_the_last_socket_of_the_device_that_made_it() {
    let mut play = Play::opened("5+0");
    play.act(White, Action::Resign).unwrap();
    play.arrive(socket(White, PHONE));
    play.table.ask_rematch(White, HOME).unwrap();
    play.leave(White, PHONE);
    play.leave(Black, HOME);
    assert_eq!(play.table.rematch_offer(), Some(White));
    play.leave(White, HOME);
    assert_eq!(play.table.ask_rematch(Black, HOME), Ok(None));
}
