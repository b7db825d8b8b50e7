//! The promises, as what players saw compared with the log.

use std::{
    collections::{BTreeMap, HashSet},
    time::Duration,
};

use flagfall_api::{ServerMessage, Status};
use flagfall_game::{ByColor, Change, Color, Event, Game, GameId, Reason, Setup};

use crate::{
    cluster::Cluster,
    database::Tables,
    world::{Promise, World},
};

/// The most that a turn may cost beyond the player's own time: a pause too short to count as a stall, and the network.
const TOLERANCE_MS: u32 = 130;

/// For each ply of a player's, how long they had a socket and knew that it was theirs, until they first sent it.
pub type Thinks = BTreeMap<usize, Duration>;

/// The log only grows, so what is in it when a player sees it can be neither lost nor contradicted later.
pub fn message(cluster: &Cluster, game: GameId, message: &ServerMessage) {
    match cluster.database.durable(|tables| agrees(tables, game, message)) {
        Some(true) => {}
        Some(false) => cluster.world.broke(Promise::OneTimeline, format_args!("the log contradicts {message:?}")),
        None => cluster.world.broke(Promise::NothingSeenIsLost, format_args!("the log lacks {message:?}")),
    }
}

/// `None` if the log does not reach as far.
fn agrees(tables: &Tables, game: GameId, message: &ServerMessage) -> Option<bool> {
    let until = |seq: u32| tables.log(game).get(..seq as usize);
    let uci = |event: &Event| match event.change {
        Change::Moved { uci, .. } => Some(uci.to_string()),
        _ => None,
    };
    let status = |log: &[Event]| Status::from(log.last().and_then(Event::outcome));
    let moves = |log: &[Event]| {
        let mut moves = Vec::new();
        for event in log {
            match event.change {
                Change::TakenBack { plies } => moves.truncate(moves.len() - plies as usize),
                _ => moves.extend(uci(event)),
            }
        }
        moves
    };
    match message {
        ServerMessage::State { game, .. } => {
            until(game.seq).map(|log| moves(log) == game.moves && status(log) == game.status)
        }
        ServerMessage::Move(moved) => until(moved.seq).map(|log| log.last().and_then(uci).as_ref() == Some(&moved.uci)),
        ServerMessage::Ended { seq, status: seen, .. } => until(*seq).map(|log| status(log) == *seen),
        ServerMessage::Chat { message_id, .. } => {
            let copies = tables.chat.iter().filter(|line| line.game == game && line.message_id == *message_id).count();
            (copies > 0).then_some(copies == 1)
        }
        _ => Some(true),
    }
}

pub fn finished_game(world: &World, setup: &Setup, log: &[Event], thinks: &ByColor<Thinks>, quitter: Option<Color>) {
    let id = setup.id;
    let game = match Game::replay(setup.clone(), log) {
        Ok(game) => game,
        Err(error) => return world.broke(Promise::OneTimeline, format_args!("in {id}, {error}")),
    };
    let mut keys = HashSet::new();
    if !log.iter().filter_map(|event| event.receipt).all(|receipt| keys.insert(receipt.key)) {
        world.broke(Promise::OneTimeline, format_args!("{id} has a command twice"));
    }
    world.report.lock().moves += game.plies().len() as u64;

    if game.outcome().is_some_and(|end| end.reason == Reason::DisconnectForfeit) && quitter != Some(game.turn()) {
        world.broke(Promise::FairFlag, format_args!("{id} was claimed from a player who never left"));
    }
    let Some(control) = setup.terms.timing.control() else { return };
    let mut left_ms = ByColor::new_with(|_| control.base_ms());
    let mut bills = Vec::new();
    for (ply, color) in game.plies().iter().zip([Color::White, Color::Black].into_iter().cycle()) {
        bills.push((color, (left_ms[color] + control.increment_ms()).saturating_sub(ply.left_ms[color])));
        left_ms = ply.left_ms;
    }
    let has_flagged = game.outcome().is_some_and(|end| end.reason == Reason::Timeout);
    bills.extend(has_flagged.then(|| (game.turn(), left_ms[game.turn()])));

    for ((color, billed_ms), ply) in bills.into_iter().zip(1..) {
        let thought_ms = thinks[color].get(&ply).map_or(0, |think| think.as_millis() as u32);
        let excess_ms = billed_ms.saturating_sub(thought_ms);
        if excess_ms >= TOLERANCE_MS {
            let how = format_args!("ply {ply} of {id} took {thought_ms} ms and was billed {billed_ms}");
            world.broke(Promise::FairFlag, how);
        }
        let most = &mut world.report.lock().most_overbilled_ms;
        *most = excess_ms.max(*most);
    }
}
