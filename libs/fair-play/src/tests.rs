use std::convert::Infallible;

use proptest::{prelude::*, test_runner::RngSeed};
use rand::{Rng, SeedableRng, rngs::StdRng};
use shakmaty::{CastlingMode, Chess, Position, fen::Fen, san::San};

use super::*;

const BLITZ: TimeControl = TimeControl { base_ms: 180_000, increment_ms: 2_000 };
const CLUB_PLAYER: Player = Player { rating: 1_600, time_control: BLITZ };
const AFTER_THE_BOOK: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 9";

fn game(fen: &str, moves: &str) -> Game {
    let start: Chess = fen.parse::<Fen>().unwrap().into_position(CastlingMode::Standard).unwrap();
    let mut position = start.clone();
    let plies = moves.split(' ').map(|san| {
        let played = san.parse::<San>().unwrap().to_move(&position).unwrap();
        position.play_unchecked(played);
        Ply { played, clock_ms: None, is_premove: false }
    });
    Game { plies: plies.collect(), start, time_control: Some(BLITZ) }
}

/// By an engine that gives these answers in turn, and must be asked for exactly these.
fn kinds(game: &Game, answers: &[&[(&str, i32)]]) -> Vec<Kind> {
    let mut answers = answers.iter();
    let reviewed = review(&game.turns(), |position| {
        let line = |&(san, worth): &(&str, i32)| (san.parse::<San>().unwrap().to_move(position).unwrap(), worth);
        Ok::<_, Infallible>(answers.next().unwrap().iter().map(line).collect())
    });
    assert_eq!(answers.len(), 0);
    reviewed.unwrap().into_iter().map(|reviewed| reviewed.kind).collect()
}

fn grade(kind: &Kind) -> Option<Grade> {
    if let Kind::Choice(choice) = kind { Some(choice.grade) } else { None }
}

/// Twenty choices, from hard to easy. `choose` is told what honest play would do, and gives a grade and a think time.
fn weigh(player: Player, mut choose: impl FnMut(Expectation) -> (Grade, Option<u32>)) -> Evidence {
    let moves = Vec::from_iter((0..20).map(|ply| {
        let gap = 0.003 * ply as f64;
        let points = [0.55, 0.55 - gap, 0.54 - gap];
        let situation = Situation { points, legal_moves: 30, best_captures: ply > 15, best_takes_back: false };
        let (grade, think_ms) = choose(Model::fitted().expect(player, &situation));
        let loss = Model::fitted().losses[grade as usize];
        Reviewed { ply, think_ms, kind: Kind::Choice(Choice { situation, grade, loss }) }
    }));
    Evidence::weigh(Model::fitted(), player, &moves)
}

fn honest_grade(honest: Expectation, rng: &mut StdRng) -> Grade {
    let luck: f64 = rng.random();
    Grade::ALL.into_iter().find(|&grade| luck < honest.mean(|it| (it <= grade).into())).unwrap_or(Grade::Mistake)
}

fn times(games: usize, game: Evidence) -> Evidence {
    std::iter::repeat_n(game, games).sum()
}

#[test]
fn book_repeated_decided_and_forced_positions_are_left_out() {
    let level: &[_] = &[("e4", 20), ("d4", 10), ("Nf3", 0)];
    let shuffle = game(&AFTER_THE_BOOK.replace(" 9", " 7"), "Nf3 Nf6 Ng1 Ng8 e4");
    assert_eq!(kinds(&shuffle, &[]), [Kind::Book, Kind::Book, Kind::Book, Kind::Book, Kind::Repetition]);
    let one_move = game(AFTER_THE_BOOK, "e4");
    assert_eq!(grade(&kinds(&one_move, &[level])[0]), Some(Grade::Best));
    assert_eq!(kinds(&one_move, &[&[("e4", 501), ("d4", 500), ("c4", 500)]]), [Kind::Decided]);
    assert_eq!(kinds(&one_move, &[&[("e4", -501), ("d4", -600), ("c4", -600)]]), [Kind::Decided]);
    assert_eq!(kinds(&one_move, &[&[("e4", 0), ("d4", -320), ("c4", -400)]]), [Kind::Forced]);
    assert_eq!(kinds(&game("k7/8/1K6/8/8/8/8/7R b - - 0 40", "Kb8"), &[]), [Kind::Forced]);
}

#[test]
fn a_move_outside_the_lines_is_valued_by_the_next_search_and_never_above_the_last_line() {
    let lines: &[_] = &[("e4", 50), ("d4", 40), ("c4", 10)];
    let grades = |reply_worth| {
        let replies: &[_] = &[("e5", reply_worth), ("d5", reply_worth - 5), ("c5", reply_worth - 10)];
        Vec::from_iter(kinds(&game(AFTER_THE_BOOK, "g4 d5"), &[lines, replies]).iter().filter_map(grade))
    };
    assert_eq!(grades(200), [Grade::Mistake, Grade::Equal]);
    assert_eq!(grades(20), [Grade::Inaccuracy, Grade::Equal]);
    assert_eq!(grades(-300), [Grade::Fair, Grade::Equal]);
}

#[test]
fn a_move_that_ends_the_game_needs_no_further_search() {
    let lines: &[_] = &[("Qc6+", 400), ("Qd4", 400), ("Qd3", 400)];
    let last = |san| grade(&kinds(&game("k7/3Q4/1K6/8/8/8/8/8 w - - 0 60", san), &[lines])[0]);
    assert_eq!((last("Qc7"), last("Qb7")), (Some(Grade::Mistake), Some(Grade::Equal)));
}

#[test]
fn think_times_come_from_the_clocks_with_premoves_apart() {
    let mut game = game(AFTER_THE_BOOK, "e4 e5 d4 d5 c4 c5 b4");
    for (ply, clock_ms) in game.plies.iter_mut().zip([60_000, 60_000, 57_000, 61_900, 50_000, 90_000, 49_000]) {
        ply.clock_ms = Some(clock_ms);
    }
    game.plies[4].is_premove = true;
    let think_ms = Vec::from_iter(game.turns().iter().map(|turn| turn.think_ms));
    assert_eq!(think_ms, [None, None, Some(5_000), None, None, None, Some(3_000)]);
    game.time_control = None;
    assert_eq!(game.likely_time_control(), TimeControl { base_ms: 60_000, increment_ms: 0 });
}

#[test]
fn only_the_start_of_an_endless_game_is_looked_at() {
    assert_eq!(game(AFTER_THE_BOOK, ["Nf3 Nf6 Ng1 Ng8"; 101].join(" ").as_str()).turns().len(), MAX_PLIES);
}

#[test]
fn perfect_play_is_flagged_only_once_there_are_enough_games() {
    let perfect = weigh(CLUB_PLAYER, |_| (Grade::Best, None));
    let two = (times(2, perfect) + times(5, Evidence::weigh(Model::fitted(), CLUB_PLAYER, []))).assess();
    assert!(two.score > FLAGGING_SCORE && two.chance.is_none() && !two.is_flagged, "{two:?}");
    let three = times(3, perfect).assess();
    assert!(three.is_flagged && three.chance.unwrap() < 1e-6, "{three:?}");
    assert_eq!(Evidence::default().assess().score, 0.0);
}

#[test]
fn the_same_moves_say_less_of_a_stronger_player_or_a_slower_game() {
    let score = |player| times(10, weigh(player, |_| (Grade::Equal, None))).assess().score;
    assert!(score(Player { rating: 2_400, ..CLUB_PLAYER }) < score(CLUB_PLAYER) - 2.0);
    assert!(
        score(Player { time_control: TimeControl { base_ms: 5_400_000, ..BLITZ }, ..CLUB_PLAYER }) < score(CLUB_PLAYER)
    );
}

#[test]
fn players_who_follow_the_model_score_about_zero_and_are_seldom_flagged() {
    let mut rng = StdRng::seed_from_u64(1);
    let mut game = || weigh(CLUB_PLAYER, |honest| (honest_grade(honest, &mut rng), None));
    let players = Vec::from_iter((0..200).map(|_| (0..10).map(|_| game()).sum::<Evidence>().assess()));
    assert!(players.iter().map(|player| player.score).sum::<f64>().abs() / 200.0 < 0.2);
    assert!(players.iter().filter(|player| player.is_flagged).count() < 2);
}

#[test]
fn no_number_of_games_flags_a_player_who_is_a_little_underrated() {
    let mut rng = StdRng::seed_from_u64(1);
    let stronger = Player { rating: CLUB_PLAYER.rating + 150, ..CLUB_PLAYER };
    let mut sum: Evidence = (0..500).map(|_| weigh(stronger, |honest| (honest_grade(honest, &mut rng), None))).sum();
    sum.credit.expected = times(500, weigh(CLUB_PLAYER, |_| (Grade::Best, None))).credit.expected;
    assert!((0.5..FLAGGING_SCORE).contains(&times(100, sum).assess().score));
}

#[test]
fn even_think_times_raise_the_score_but_flag_no_one() {
    let assess = |think_ms: fn(Expectation) -> u32| {
        let mut game = weigh(CLUB_PLAYER, |honest| (Grade::Fair, Some(think_ms(honest))));
        game.credit.seen = game.credit.expected;
        times(1_000, game).assess()
    };
    let (even, human) = (assess(|_| 3_000), assess(|honest| (1_000.0 / honest.of_agreement()) as u32));
    assert!(even.timing.unwrap() > 2.0 && (0.5..1.0).contains(&even.score), "{even:?}");
    assert!(human.timing.unwrap() < 0.0 && (-1.0..0.0).contains(&human.score), "{human:?}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn any_game_gives_evidence_that_can_be_stored(
        picks in prop::collection::vec((any::<usize>(), any::<Option<u32>>()), 0..120),
        (rating, base_ms, increment_ms, seed) in any::<(u32, u32, u32, u64)>(),
    ) {
        let time_control = TimeControl { base_ms, increment_ms };
        let mut position = Chess::new();
        let plies = picks.into_iter().map_while(|(pick, clock_ms)| {
            let legal = position.legal_moves();
            let played = legal[pick.checked_rem(legal.len())?];
            position.play_unchecked(played);
            Some(Ply { played, clock_ms, is_premove: false })
        });
        let game = Game { start: Chess::new(), plies: plies.collect(), time_control: Some(time_control) };
        let mut rng = StdRng::seed_from_u64(seed);
        let Ok(moves) = review(&game.turns(), |position| {
            let best = rng.random_range(-600..600);
            let worths = (0..).map(|rank| best - 40 * rank);
            Ok::<_, Infallible>(position.legal_moves().into_iter().zip(worths).take(LINES).collect())
        });
        prop_assert!(moves.iter().filter_map(Reviewed::choice).all(|choice| (0.0..=1.0).contains(&choice.loss)));

        let evidence = Evidence::weigh(Model::fitted(), Player { rating, time_control }, &moves);
        let stored: Evidence = serde_json::from_str(&serde_json::to_string(&evidence).unwrap()).unwrap();
        prop_assert!((stored.assess().score - evidence.assess().score).abs() < 1e-9);
    }
}
