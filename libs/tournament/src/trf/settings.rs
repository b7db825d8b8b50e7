//! The records other than 001: rounds, first colour, absences, acceleration, forbidden pairs, scoring and tie-breaks.

use std::{collections::BTreeMap, ops::RangeInclusive};

use super::{
    Report,
    fields::{self, Columns, is_blank_or_zero, quoted},
    player::Listed,
};
use crate::{
    Colour, Event, Forbidden, MAX_PLAYERS, MAX_ROUNDS, Outcome, Player, Points, Start, System, baku,
    standings::TieBreak,
};

const MAX_FORBIDDEN: usize = 10_000;
/// A short record can cover every player in every round, and costs time for each.
const MAX_ACCELERATED: usize = MAX_PLAYERS * MAX_ROUNDS;

pub struct Settings<'a> {
    event: Event,
    rounds_paired: usize,
    is_in_order: bool,
    is_baku: bool,
    /// How many rounds of single players the records 250 have covered.
    accelerated: usize,
    name: Option<&'a str>,
    tie_breaks: Option<&'a str>,
}

impl<'a> Settings<'a> {
    pub fn new(listed: &BTreeMap<Start, Listed>) -> Self {
        let event = Event {
            system: System::Swiss,
            total_rounds: None,
            first_colour: drawn_colour(listed).unwrap_or(Colour::White),
            players: listed.iter().map(|(&start, listed)| (start, listed.player.clone())).collect(),
            forbidden: Vec::new(),
        };
        let is_in_order = listed.values().is_sorted_by_key(|listed| listed.line);
        Self {
            rounds_paired: event.rounds_paired(),
            event,
            is_in_order,
            is_baku: false,
            accelerated: 0,
            name: None,
            tie_breaks: None,
        }
    }

    pub fn read(&mut self, record: &'a str) -> Result<(), String> {
        let Some((kind, rest)) = record.split_at_checked(3) else { return Ok(()) };
        let (kind, rest) = (kind.to_ascii_uppercase(), rest.trim());
        let mut words = rest.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
        match &*kind {
            _ if rest.is_empty() => {}
            "012" => self.name = Some(rest),
            "092" | "192" => self.read_system(&rest.to_uppercase()),
            "142" | "XXR" if is_blank_or_zero(rest) => {}
            "142" | "XXR" => self.event.total_rounds = Some(fields::round(rest)?),
            "152" | "XXC" => words.try_for_each(|word| self.read_option(word))?,
            "162" | "XXS" => check_scoring(&rest.to_uppercase())?,
            "BBW" | "BBD" | "BBL" | "BBZ" | "BBF" | "BBU" => check_scoring(&record.to_uppercase())?,
            "202" | "212" => self.tie_breaks = Some(rest),
            "240" => self.read_byes(&Columns::of(record))?,
            "XXZ" if self.rounds_paired == MAX_ROUNDS => {}
            "XXZ" => words.try_for_each(|start| self.set_absent(start, self.rounds_paired + 1, None))?,
            "250" => self.read_acceleration(&Columns::of(record))?,
            "XXA" => self.read_players_acceleration(&Columns::of(record))?,
            "260" => {
                let columns = Columns::of(record);
                let rounds = range(&columns.field(5, 7)?, &columns.field(9, 11)?, fields::round)?;
                self.forbid(rounds, columns.get(12, usize::MAX).split_whitespace())?;
            }
            "XXP" => self.forbid(1..=MAX_ROUNDS, words)?,
            "299" => return Err("points other than those of the results (299) are not supported".into()),
            "310" => return Err("team events (310) are not supported".into()),
            _ => {}
        }
        Ok(())
    }

    pub fn finish(mut self) -> Report {
        if self.is_baku && self.event.players.values().all(|player| player.acceleration.is_empty()) {
            let upper_half = baku::upper_half(self.event.players.len());
            for player in self.event.players.values_mut().take(upper_half) {
                player.acceleration.extend(baku::points(self.event.total_rounds.unwrap_or(0)));
            }
        }
        let tie_breaks = self.tie_breaks.map_or_else(|| Ok(TieBreak::usual(self.event.system).into()), TieBreak::list);
        Report { name: self.name.map(String::from), event: self.event, unfinished: None, tie_breaks }
    }

    fn player(&mut self, start: &str) -> Result<(Start, &mut Player), String> {
        let start = fields::start(start)?;
        Ok((start, self.event.players.get_mut(&start).ok_or_else(|| format!("player {start} is not in the file"))?))
    }

    fn read_system(&mut self, name: &str) {
        self.is_baku |= name.ends_with("_BAKU");
        if name.contains("ROBIN") || name.starts_with("BERGER") {
            self.event.system = System::RoundRobin;
        }
    }

    fn read_option(&mut self, word: &str) -> Result<(), String> {
        match &*word.to_lowercase() {
            "w" | "white1" => self.event.first_colour = Colour::White,
            "b" | "black1" => self.event.first_colour = Colour::Black,
            "rank" if self.is_in_order => {}
            "rank" => return Err("pairing by the order of the lines is not supported; renumber the players".into()),
            _ => return Err(format!("{} is no first colour; write 152 W or 152 B", quoted(word))),
        }
        Ok(())
    }

    fn read_byes(&mut self, columns: &Columns) -> Result<(), String> {
        let points = match &*columns.field(5, 5)?.to_uppercase() {
            "F" => Points::ONE,
            "H" => Points::HALF,
            "Z" | "" => Points::ZERO,
            other => return Err(format!("{} is none of the byes F, H and Z", quoted(other))),
        };
        let round = fields::round(&columns.field(7, 9)?)?;
        let starts = columns.get(10, usize::MAX);
        starts.split_whitespace().try_for_each(|start| self.set_absent(start, round, Some(points)))
    }

    /// The player's own line may say so too.
    fn set_absent(&mut self, start: &str, round: usize, points: Option<Points>) -> Result<(), String> {
        let (start, player) = self.player(start)?;
        match *player.outcomes.entry(round).or_insert(Outcome::Absent(points.unwrap_or_default())) {
            Outcome::Absent(listed) if points.is_none_or(|points| points == listed) => Ok(()),
            _ => Err(format!("player {start} has another result in round {round}")),
        }
    }

    fn read_acceleration(&mut self, columns: &Columns) -> Result<(), String> {
        let points = fields::points(&columns.field(10, 13)?)?;
        let rounds = range(&columns.field(15, 17)?, &columns.field(19, 21)?, fields::round)?;
        let starts = range(&columns.field(23, 26)?, &columns.field(28, 31)?, fields::start)?;
        for (_, player) in self.event.players.range_mut(starts) {
            player.acceleration.extend(rounds.clone().map(|round| (round, points)));
            self.accelerated += rounds.clone().count();
        }
        if self.accelerated > MAX_ACCELERATED {
            return Err("the records 250 overlap too often; give each player's round its points once".into());
        }
        Ok(())
    }

    fn read_players_acceleration(&mut self, columns: &Columns) -> Result<(), String> {
        let (_, player) = self.player(&columns.field(5, 8)?)?;
        for round in (1..=MAX_ROUNDS).take_while(|round| 5 * round + 5 <= columns.0.len()) {
            let points = columns.field(5 * round + 5, 5 * round + 8)?;
            if !points.is_empty() {
                player.acceleration.insert(round, fields::points(&points)?);
            }
        }
        Ok(())
    }

    fn forbid<'b>(
        &mut self,
        rounds: RangeInclusive<usize>,
        starts: impl Iterator<Item = &'b str>,
    ) -> Result<(), String> {
        if self.event.forbidden.len() == MAX_FORBIDDEN {
            return Err(format!("a file has at most {MAX_FORBIDDEN} of 260 and XXP"));
        }
        let players = starts.map(|start| Ok(self.player(start)?.0)).collect::<Result<_, String>>()?;
        self.event.forbidden.push(Forbidden { rounds, players });
        Ok(())
    }
}

/// Without a last, it holds just the first.
fn range<T: Ord>(first: &str, last: &str, read: fn(&str) -> Result<T, String>) -> Result<RangeInclusive<T>, String> {
    let range = read(first)?..=read(if is_blank_or_zero(last) { first } else { last })?;
    if range.is_empty() { Err(format!("the range from {first} to {last} runs backwards")) } else { Ok(range) }
}

/// The lot for the first colour, as round 1 shows it: the higher players' colours alternate down the list.
fn drawn_colour(listed: &BTreeMap<Start, Listed>) -> Option<Colour> {
    let mut paired = listed.values().filter(|listed| listed.player.outcome(1).is_paired()).enumerate();
    paired.find_map(|(above, listed)| listed.first_colour.map(|it| if above.is_multiple_of(2) { it } else { !it }))
}

/// Pairs such as `W 1.0` or `WW=1`. Scoring a file by other values than its own would be a silent error.
fn check_scoring(pairs: &str) -> Result<(), String> {
    let words = Vec::from_iter(pairs.split(|c: char| c.is_whitespace() || c == '=').filter(|word| !word.is_empty()));
    for pair in words.chunks(2) {
        let usual = match pair[0] {
            "W" | "WW" | "BW" | "FW" | "P" | "PAB" | "FPB" | "BBW" | "BBU" => Points::ONE,
            "D" | "WD" | "BD" | "HPB" | "BBD" => Points::HALF,
            // The value of an unknown result, which no cell may have.
            "X" => continue,
            _ => Points::ZERO,
        };
        if pair.get(1).and_then(|points| fields::points(points).ok()) != Some(usual) {
            let pair = quoted(&pair.join(" "));
            return Err(format!("the scoring {pair} is not supported: a win or a bye is 1, a draw 0.5 and a loss 0"));
        }
    }
    Ok(())
}
