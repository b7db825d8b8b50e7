//! FIDE's Dutch system for pairing a Swiss: C.04.3, as in force from 1 February 2026. Comments cite its articles, and
//! its criteria C1 to C21.

mod bracket;
mod colours;
mod entrant;
mod history;

#[cfg(test)]
mod tests;

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;

use self::{bracket::Bracket, entrant::Entrant};
use crate::{
    Colour, Event, MAX_ROUNDS, Start, System,
    matching::{Graph, Matchings},
};

const MAX_PLAYERS_NAMED: usize = 20;

#[derive(Debug, PartialEq, Eq)]
pub struct Round {
    /// White and Black, from the top board down.
    pub boards: Vec<(Start, Start)>,
    pub bye: Option<Start>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unpairable {
    #[error("this event is a round robin, and only a Swiss is paired round by round")]
    NotSwiss,
    #[error("round {0} was the last")]
    Over(usize),
    #[error("round {0} has fewer than two players")]
    TooFew(usize),
    #[error("round {0} has no legal pairing: it needs a bye, and all have had a bye or a point without playing")]
    NoBye(usize),
    #[error(
        "round {round} has no legal pairing: too few opponents are left for {}. Nobody may play an opponent twice, \
         meet a forbidden one or one who must have the same colour, or get the bye after a point without playing",
        named(players, *and_bye)
    )]
    NoOpponents {
        round: usize,
        /// However the others are paired, one of these is left over, or else nobody is left to take the bye.
        players: Vec<Start>,
        and_bye: bool,
    },
}

fn named(players: &[Start], and_bye: bool) -> String {
    let shown = Vec::from_iter(players.iter().take(MAX_PLAYERS_NAMED).map(Start::to_string)).join(", ");
    let more = match players.len().saturating_sub(MAX_PLAYERS_NAMED) {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let noun = if players.len() == 1 { "player" } else { "players" };
    format!("{noun} {shown}{more}{}", if and_bye { " once the bye is given" } else { "" })
}

/// The round after the last that has been paired.
pub fn pair(event: &Event) -> Result<Round, Unpairable> {
    let round = event.rounds_paired() + 1;
    if event.system != System::Swiss {
        return Err(Unpairable::NotSwiss);
    } else if round > event.total_rounds.unwrap_or(MAX_ROUNDS) {
        return Err(Unpairable::Over(round - 1));
    }
    let field = entrant::field(event, round);
    if field.len() < 2 {
        return Err(Unpairable::TooFew(round));
    } else if field.len() % 2 == 1 && !field.iter().any(|entrant| entrant.may_get_bye) {
        return Err(Unpairable::NoBye(round));
    }

    // Only complete rounds are ever considered, which is C4.
    let mut rounds = Matchings::of(who_may_meet(event, round, &field)).map_err(|stuck| {
        let mut players = Vec::from_iter(stuck.iter().filter_map(|&place| Some(field.get(place)?.start)));
        players.sort_unstable();
        Unpairable::NoOpponents { round, and_bye: players.len() < stuck.len(), players }
    })?;
    let mut bracket = Bracket::first(&field);
    while let Some(next) = bracket.pair(&mut rounds) {
        bracket = next;
    }
    Ok(seat(&field, &rounds))
}

/// C1 to C3, between places in the field. The place after an odd field's last is the bye.
fn who_may_meet(event: &Event, round: usize, field: &[Entrant]) -> Graph {
    let size = field.len().next_multiple_of(2);
    let mut places = vec![None; usize::from(Start::MAX) + 1];
    field.iter().enumerate().for_each(|(place, entrant)| places[usize::from(entrant.start)] = Some(place));
    let set_of = |starts: &[Start]| {
        let mut set = FixedBitSet::with_capacity(size);
        set.extend(starts.iter().filter_map(|&start| places[usize::from(start)]));
        set
    };

    let may_meet = |a: usize, b: usize| match (field.get(a), field.get(b)) {
        (Some(one), Some(other)) => a != b && !colours::keep_apart(one, other),
        (Some(entrant), None) | (None, Some(entrant)) => entrant.may_get_bye,
        (None, None) => false,
    };
    let mut graph = vec![FixedBitSet::with_capacity(size); size];
    for (a, row) in graph.iter_mut().enumerate() {
        row.extend((0..size).filter(|&b| may_meet(a, b)));
    }
    for (row, entrant) in graph.iter_mut().zip(field) {
        row.difference_with(&set_of(&entrant.opponents));
    }
    for forbidden in event.forbidden.iter().filter(|forbidden| forbidden.rounds.contains(&round)) {
        let group = set_of(&forbidden.players);
        group.ones().for_each(|place| graph[place].difference_with(&group));
    }
    graph
}

/// Boards go by the higher score, the sum of both, and the higher player's start number (C.04.2).
fn seat(field: &[Entrant], rounds: &Matchings) -> Round {
    let (mut pairs, mut bye) = (Vec::new(), None);
    for (place, higher) in field.iter().enumerate().filter(|&(place, _)| place < rounds.mate(place)) {
        match field.get(rounds.mate(place)) {
            Some(lower) => pairs.push((higher, lower)),
            None => bye = Some(higher.start),
        }
    }
    pairs.sort_by_key(|(higher, lower)| (Reverse((higher.score, lower.score)), higher.start));
    let boards = pairs.into_iter().map(|(higher, lower)| match colours::allocate(higher, lower) {
        Colour::White => (higher.start, lower.start),
        Colour::Black => (lower.start, higher.start),
    });
    Round { boards: boards.collect(), bye }
}
