//! Pairing a round, and starting it.

use std::collections::BTreeMap;

use flagfall_game::{ByColor, Moment};
use flagfall_tournament::{
    baku,
    dutch::{self, Unpairable},
};

use crate::{
    Board, BoardResult, Changes, Ending, Entrant, Number, Refusal, Sheet, Sight, Status, System, Verdict,
    knockout::{self, Match},
    seating,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seats {
    pub white: Number,
    /// `None` for a bye.
    pub black: Option<Number>,
}

impl Seats {
    pub(crate) fn of(white: Option<Number>, black: Option<Number>) -> Option<Self> {
        Some(Self { white: white.or(black)?, black: white.and(black) })
    }
}

/// A round that has not started.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pairing {
    pub round: u32,
    /// Each with its number.
    pub boards: Vec<(u32, Seats)>,
    /// There is no such round, and the tournament ends instead.
    pub ending: Option<Ending>,
    /// What starting it fixes about them.
    entrants: Vec<Entrant>,
}

impl Pairing {
    /// The same boards, with their players in other seats.
    pub fn reseated(mut self, wanted: &[Seats]) -> Result<Self, Refusal> {
        let outline = |seats: Vec<Seats>| {
            let mut players = Vec::from_iter(seats.iter().flat_map(|it| it.black.into_iter().chain([it.white])));
            players.sort_unstable();
            (players, seats.len())
        };
        if outline(wanted.into()) != outline(self.boards.iter().map(|&(_, seats)| seats).collect()) {
            return Err(Refusal::StalePreview);
        }
        self.boards.iter_mut().zip(wanted).for_each(|((_, seats), wanted)| *seats = *wanted);
        Ok(self)
    }
}

impl Sheet {
    pub(crate) fn is_round_over(&self) -> bool {
        let is_won = |state| matches!(state, Match::Won(_));
        self.undecided().next().is_none()
            && (self.head.plan.system != System::Knockout
                || self.matches(self.head.progress.round, Sight::Arbiter).all(is_won))
    }

    pub(crate) fn is_last_round(&self) -> bool {
        self.head.rounds(0).is_none_or(|rounds| self.head.progress.round >= rounds)
    }

    /// The next round. For a large Swiss this takes seconds.
    pub fn pair(&self) -> Result<Pairing, Refusal> {
        let Self { head, .. } = self;
        let last = head.progress.round;
        if head.is_over() {
            return Err(Refusal::Over);
        } else if !self.is_round_over() || last > 0 && head.plan.system == System::Arena {
            return Err(Refusal::ResultsMissing(last));
        } else if last > 0 && self.is_last_round() {
            return Err(Refusal::Over);
        }
        let mut pairing = Pairing { round: last + 1, boards: Vec::new(), ending: None, entrants: Vec::new() };
        let all = self.field();
        let available = Vec::from_iter(all.iter().copied().filter(|entrant| self.is_available(entrant)));
        let field = if last == 0 { &available } else { &all };
        // A scheduled arena opens on time, and players come as they like.
        if field.len() < 2 && (head.plan.system != System::Arena || head.plan.starts_at.is_none()) {
            return Err(Refusal::TooFewPlayers);
        }
        if last == 0 && head.plan.system.is_closed() {
            let seeded = available.iter().zip(1..).map(|(&it, seed)| Entrant { seed: Some(seed), ..it.clone() });
            let absent =
                all.iter().filter(|it| !self.is_available(it)).map(|it| Entrant { seed: None, ..self.withdrawn(it) });
            pairing.entrants.extend(seeded.chain(absent));
        }
        let numbered = |seats: Vec<Seats>| Vec::from_iter((1..).zip(seats));
        pairing.boards = match head.plan.system {
            System::Arena => return Ok(pairing),
            System::Swiss => return self.pair_swiss(pairing, &available),
            System::RoundRobin => numbered(seating::round_robin(field, head.plan.is_double, pairing.round)),
            System::TeamMatch => numbered(seating::team_match(&available, pairing.round)),
            System::Knockout if last == 0 => knockout::first_round(field),
            System::Knockout => self.next_matches(),
        };
        if pairing.boards.is_empty() { Err(Refusal::TooFewPlayers) } else { Ok(pairing) }
    }

    fn pair_swiss(&self, mut pairing: Pairing, available: &[&Entrant]) -> Result<Pairing, Refusal> {
        let mut sheet = self;
        let accelerated;
        if pairing.round == 1 && self.head.plan.is_accelerated {
            let points = baku::points(self.head.plan.rounds.unwrap_or(0) as usize);
            let acceleration = BTreeMap::from_iter(points.map(|(round, points)| (round as u32, points.halves)));
            let upper = available.iter().take(baku::upper_half(available.len()));
            pairing.entrants.extend(upper.map(|&it| Entrant { acceleration: acceleration.clone(), ..it.clone() }));
            let mut copy = self.clone();
            copy.apply(Changes { entrants: pairing.entrants.clone(), ..Changes::default() });
            accelerated = copy;
            sheet = &accelerated;
        }
        let chart = sheet.chart_for_pairing(Sight::Arbiter, pairing.round - 1);
        match dutch::pair(&chart.event) {
            Ok(round) => {
                let number = |start| chart.entrant(start).number;
                let games = round.boards.into_iter().map(|(white, black)| (white, Some(black)));
                let seats = games.chain(round.bye.map(|start| (start, None)));
                pairing.boards.extend(
                    (1..).zip(seats.map(|(white, black)| Seats { white: number(white), black: black.map(number) })),
                );
            }
            Err(Unpairable::TooFew(_)) => return Err(Refusal::TooFewPlayers),
            Err(_) => pairing.ending = Some(Ending::NoLegalRound),
        }
        Ok(pairing)
    }

    /// A bye has its result at once, and so has a board with a player who has withdrawn.
    pub(crate) fn new_board(&self, round: u32, number: u32, seats: Seats, public_at: Moment, now: Moment) -> Board {
        let Seats { white, black } = seats;
        let result = black.map_or(Some(BoardResult::Bye), |black| {
            BoardResult::of_absence(ByColor { white, black }.map(|entrant| self.entrant(entrant).is_withdrawn))
        });
        let verdict = result.map(|result| Verdict { result, at: now, public_at, berserk: [false; 2] });
        Board { round, number, leg: 1, white, black, made_at: now, public_at, has_game: false, verdict }
    }

    /// When every result so far will be public.
    pub(crate) fn all_public_at(&self) -> Moment {
        self.round(self.head.progress.round)
            .filter_map(|board| Some(board.verdict?.public_at))
            .max()
            .unwrap_or_default()
    }

    /// Starts a round that was paired from this sheet, or from an earlier one. What has changed since then counts as
    /// having come after the start.
    pub fn start(&self, pairing: &Pairing, now: Moment) -> Result<Changes, Refusal> {
        if pairing.round <= self.head.progress.round {
            return Ok(Changes::default());
        } else if self.head.is_over() {
            return Err(Refusal::Over);
        } else if self.head.progress.is_paused {
            return Err(Refusal::Paused);
        } else if pairing.ending.is_some() {
            return Ok(self.finish(pairing.ending, now));
        }
        let mut changes = self.with_head(|head| {
            head.progress.status = Status::Running;
            head.progress.round = pairing.round;
            head.progress.began_at.get_or_insert(now);
        });
        if pairing.round == 1 {
            changes.successor = self.head.successor(now);
            changes.entrants = self.entrants_at_start(pairing);
            let field = changes.entrants.iter().filter(|entrant| entrant.seed.is_some()).count();
            changes
                .head
                .iter_mut()
                .for_each(|head| head.progress.field = head.plan.system.is_closed().then_some(field));
        }
        let public_at = self.all_public_at();
        let boards =
            pairing.boards.iter().map(|&(number, seats)| self.new_board(pairing.round, number, seats, public_at, now));
        Ok(Changes { boards: boards.collect(), ..changes })
    }

    /// What the pairing has fixed, on top of whatever has changed since it was made.
    fn entrants_at_start(&self, pairing: &Pairing) -> Vec<Entrant> {
        let fixed = |entrant: &Entrant| pairing.entrants.iter().find(|it| it.number == entrant.number);
        let is_closed = self.head.plan.system.is_closed();
        let at_start = |entrant: &Entrant| match fixed(entrant) {
            Some(Entrant { seed, acceleration, is_withdrawn, .. }) => {
                let is_withdrawn = *is_withdrawn || entrant.is_withdrawn;
                Some(Entrant { seed: *seed, acceleration: acceleration.clone(), is_withdrawn, ..entrant.clone() })
            }
            None => is_closed.then(|| self.withdrawn(entrant)),
        };
        self.entrants().filter_map(at_start).collect()
    }
}
