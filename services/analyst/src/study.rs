//! What is made of one game, given an engine.

use flagfall_engine::{Error, Line};
use flagfall_fair_play::{
    self as fair_play, Evidence, Grade, LINES, Model, NODES, Player, Ply, Reviewed, TimeControl, review,
};
use flagfall_game::{Color, Game};
use flagfall_puzzles::{Mined, mine};
use flagfall_store::{NewAnalysis, WeighedMove};
use shakmaty::{Chess, Position, variant::VariantPosition};

/// A guest's or a provisional rating is only a guess, and too low a one makes honest play look suspect.
const UNKNOWN_RATING: i32 = 2_000;

fn as_played(game: &Game, start: Chess) -> fair_play::Game {
    let control = game.setup().terms.timing.control();
    let movers = [start.turn(), !start.turn()].into_iter().cycle();
    let plies = game.plies().iter().zip(movers).map(|(ply, mover)| Ply {
        played: ply.played,
        clock_ms: control.map(|_| ply.left_ms[mover]),
        is_premove: ply.is_premove,
    });
    let time_control = control.map(|it| TimeControl { base_ms: it.base_ms(), increment_ms: it.increment_ms() });
    fair_play::Game { plies: plies.collect(), start, time_control }
}

fn weighed(player: Player, reviewed: &Reviewed) -> WeighedMove {
    let rounded = |share: f64| (share * 1e3).round() as f32 / 1e3;
    let choice = reviewed.choice().map(|choice| {
        let agreement = Model::fitted().expect(player, &choice.situation).of_agreement();
        (choice.grade == Grade::Best, rounded(choice.loss), rounded(1.0 - agreement))
    });
    WeighedMove { ply: reviewed.ply + 1, think_ms: reviewed.think_ms, choice }
}

/// Evidence for each side that is not a bot, and the game's puzzles. A short game asks the engine nothing.
pub(crate) fn study(
    game: &Game,
    mut analyse: impl FnMut(&Chess, u32, usize) -> Result<Vec<Line>, Error>,
) -> Result<(Vec<NewAnalysis>, Vec<Mined>), Error> {
    let VariantPosition::Chess(start) = game.setup().terms.position() else { return Ok(Default::default()) };
    let played = as_played(game, start);
    let turns = played.turns();
    let moves = review(&turns, |position| analyse(position, NODES, LINES))?;
    let side = |color: Color| {
        let seat = Some(&game.setup().seats[color]).filter(|seat| !seat.is_bot)?;
        let is_guessed = seat.is_provisional || seat.name == flagfall_model::guest_name(seat.player);
        let rating = seat.rating.max(if is_guessed { UNKNOWN_RATING } else { 0 }).cast_unsigned();
        let player = Player { rating, time_control: played.likely_time_control() };
        let own = || moves.iter().filter(|reviewed| turns[reviewed.ply].position.turn() == color);
        let evidence = Evidence::weigh(Model::fitted(), player, own());
        Some(NewAnalysis { player: seat.player, evidence, moves: own().map(|it| weighed(player, it)).collect() })
    };
    let mined = mine(&played.start, &Vec::from_iter(played.plies.iter().map(|ply| ply.played)), analyse)?;
    Ok((Color::ALL.into_iter().filter_map(side).collect(), mined))
}
