//! Who may write: players, keys, leases, and claims against the absent.

use super::*;

fn from_phone(play: &mut Play, epoch: Option<u32>, action: Action) -> Result<(), Rejection> {
    let command = Command { device: PHONE, epoch, ..play.command(White, action) };
    play.submit(command).map(drop)
}

const OFFER: Action = Action::Draw(Answer::Offer);

#[test]
fn a_move_is_checked_in_the_published_order() {
    let mut play = Play::new("5+0");
    let used_key = Key(1);
    let bad = PlayedMove { ply: 9, uci: "a1a8".parse().unwrap(), seen: None };
    play.moves("e2e4");
    let mut command = play.command(White, Action::Move(bad));
    let fresh_key = std::mem::replace(&mut command.key, used_key);
    command = Command { player: PlayerId::from_entropy(7), device: PHONE, epoch: Some(5), ..command };

    assert_eq!(play.submit(command), Err(Rejection::NotAPlayer));
    command.player = player(White);
    assert_eq!(play.submit(command), Err(Rejection::KeyReused));
    command.key = fresh_key;
    assert_eq!(play.submit(command), Err(Rejection::StaleEpoch { current: 1 }));
    command.epoch = Some(1);
    assert_eq!(play.submit(command), Err(Rejection::NotLeaseHolder));
    command.device = HOME;
    assert_eq!(play.submit(command), Err(Rejection::WrongMoveNumber { expected: 2 }));
    command.action = Action::Move(PlayedMove { ply: 2, ..bad });
    assert_eq!(play.submit(command), Err(Rejection::NotYourTurn));
    command.player = player(Black);
    assert_eq!(play.submit(command), Err(Rejection::IllegalMove(bad.uci)));
}

#[test]
fn a_retry_succeeds_after_the_opponents_reply_and_after_the_end() {
    let mut play = Play::new("5+0");
    let command = play.command(White, Action::Move(play.ply(0, "e2e4")));
    let Ok(Accepted::Logged { seq }) = play.submit(command) else { panic!("the move is legal") };
    play.moves("e7e5");
    play.act(Black, Action::Resign).unwrap();
    assert_eq!(play.submit(Command { device: PHONE, ..command }), Ok(Accepted::Repeated { seq }));

    let other = |ply, uci: &str| Action::Move(PlayedMove { ply, uci: uci.parse().unwrap(), seen: None });
    for action in [other(1, "d2d4"), other(3, "e2e4"), Action::Premove(None), Action::Resign] {
        assert_eq!(play.submit(Command { action, ..command }), Err(Rejection::KeyReused));
    }
    assert_eq!(
        play.submit(Command { player: player(Black), ..command }),
        Err(Rejection::GameOver),
        "keys are one's own"
    );
}

#[test]
fn the_last_128_keys_are_remembered() {
    let mut play = Play::new("");
    let first = play.command(White, Action::Move(play.ply(0, "e2e4")));
    play.submit(first).unwrap();
    (0..127).for_each(|_| play.act(White, OFFER).unwrap());
    assert_eq!(play.submit(first), Ok(Accepted::Repeated { seq: 1 }));
}

#[test]
fn a_lease_lasts_while_its_socket_does_and_ten_seconds_more() {
    let mut play = Play::opened("");
    play.arrive(socket(White, PHONE));
    play.wait(60_000);
    assert_eq!(from_phone(&mut play, None, OFFER), Err(Rejection::NotLeaseHolder));
    play.leave(White, HOME);
    play.wait(9_999);
    assert_eq!(from_phone(&mut play, None, OFFER), Err(Rejection::NotLeaseHolder));
    play.wait(1);
    assert_eq!(from_phone(&mut play, None, Action::Abort), Err(Rejection::TooLateToAbort));
    assert_eq!(play.game().lease(White), Lease { device: Some(HOME), epoch: 1 }, "a refusal moves no lease");
    from_phone(&mut play, None, OFFER).unwrap();
    assert_eq!(play.game().lease(White), Lease { device: Some(PHONE), epoch: 2 });
}

#[test]
fn a_takeover_moves_the_lease_at_once_and_raises_the_epoch() {
    let mut play = Play::opened("5+0");
    from_phone(&mut play, Some(1), Action::Takeover).unwrap();
    assert_eq!(play.try_move("g1f3"), Err(Rejection::NotLeaseHolder));
    assert_eq!(from_phone(&mut play, Some(1), OFFER), Err(Rejection::StaleEpoch { current: 2 }));
    from_phone(&mut play, Some(2), OFFER).unwrap();
    assert!(play.table.holds_lease(&socket(White, PHONE)) && !play.table.holds_lease(&socket(White, HOME)));
}

#[test]
fn in_an_organisers_pairing_the_first_device_to_come_holds_the_seat() {
    let mut setup = setup("5+0", "");
    setup.seats.white.device = None;
    let mut play = Play::empty(setup, Fairness::default());
    play.arrive(socket(White, PHONE));
    play.arrive(socket(White, HOME));
    assert_eq!(play.game().lease(White), Lease { device: Some(PHONE), epoch: 1 });
}

#[test]
fn an_old_sockets_end_does_not_evict_the_new_one() {
    let mut play = Play::opened("5+0");
    play.arrive(Socket { address: SocketAddress { gateway: 9, subscription: 9 }, ..socket(White, HOME) });
    play.leave(White, HOME);
    play.wait(60_000);
    assert_eq!(play.table.presence(White), Presence::Present);
    assert_eq!(from_phone(&mut play, None, OFFER), Err(Rejection::NotLeaseHolder));
}

#[test]
fn an_absent_side_to_move_can_be_claimed_after_its_speeds_wait() {
    for (time_control, wait_ms) in [("2+0", 15_000), ("5+0", 30_000), ("10+0", 60_000), ("30+0", 60_000)] {
        let mut play = Play::opened(time_control);
        play.leave(White, HOME);
        play.wait(wait_ms - 1);
        assert_eq!(play.act(Black, Action::Claim), Err(Rejection::TooEarlyToClaim));
        play.wait(1);
        play.act(Black, Action::Claim).unwrap();
        assert_eq!(play.end(), Some((Some(Black), Reason::DisconnectForfeit)));
    }
}

#[test]
fn a_draw_can_be_claimed_just_when_a_win_can() {
    let mut play = Play::opened("2+0");
    play.leave(White, HOME);
    play.wait(14_999);
    assert_eq!(play.act(Black, Action::ClaimDraw), Err(Rejection::TooEarlyToClaim));
    play.wait(1);
    play.act(Black, Action::ClaimDraw).unwrap();
    assert_eq!(play.end(), Some((None, Reason::DisconnectForfeit)));
}

#[test]
fn a_claim_needs_a_clock_two_moves_and_the_absent_sides_turn() {
    for (time_control, moves, absent) in [("", "e2e4 e7e5", White), ("2+0", "e2e4", Black), ("2+0", "e2e4 e7e5", Black)]
    {
        let mut play = Play::new(time_control);
        play.moves(moves);
        play.leave(absent, HOME);
        play.wait(20_000);
        assert_eq!(play.act(!absent, Action::Claim), Err(Rejection::TooEarlyToClaim));
    }
}

#[test]
fn requests_are_presence_too() {
    let mut play = Play::opened("10+0");
    play.leave(White, HOME);
    play.wait(40_000);
    play.table.visit(player(White), PHONE, play.now).unwrap();
    play.wait(30_000);
    assert_eq!(play.act(Black, Action::Claim), Err(Rejection::TooEarlyToClaim));
}

#[test]
fn a_bare_kings_claim_is_a_draw() {
    let mut play = Play::seated(setup("2+0", "4k3/8/8/8/8/8/Q7/4K3 w"));
    play.moves("a2a3 e8d7");
    play.leave(White, HOME);
    play.wait(15_000);
    play.act(Black, Action::Claim).unwrap();
    assert_eq!(play.end(), Some((None, Reason::DisconnectForfeit)));
}
