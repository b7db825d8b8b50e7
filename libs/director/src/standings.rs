//! Who stands where, with each player's row of the cross table.

use std::{cmp::Reverse, collections::HashMap};

use flagfall_game::{Color, Moment};
use flagfall_tournament::standings;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Board, BoardResult, Entrant, Number, Sheet, Sight, System, arena::Streak, knockout::Match};

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    /// Shared by those whom nothing separates.
    pub rank: usize,
    pub start: usize,
    pub entrant: Number,
    pub points: f64,
    /// In the order of the plan's, where they apply.
    pub tie_breaks: Vec<Option<f64>>,
    /// In an arena: their next result counts double.
    pub is_on_streak: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Standings {
    /// From the first place down.
    pub rows: Vec<Row>,
    places: HashMap<Number, usize>,
    /// The latest round that may be known.
    pub round: u32,
    /// When something more becomes public, if the sheet stays as it is.
    pub true_until: Option<Moment>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum EncounterKind {
    Played,
    Forfeit,
    Bye,
    Absent,
    Pending,
}

/// One cell of the cross table.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Encounter {
    pub round: u32,
    /// Their start number.
    pub opponent: Option<usize>,
    pub color: Option<Color>,
    pub points: f64,
    pub kind: EncounterKind,
    pub is_berserk: bool,
}

impl Standings {
    pub fn of(&self, entrant: Number) -> Option<&Row> {
        self.places.get(&entrant).map(|&place| &self.rows[place])
    }
}

/// Orders the rows, and ranks alike those with the same key.
fn rank_by<K: Ord>(rows: &mut [Row], key: impl Fn(&Row) -> K) {
    rows.sort_by_cached_key(|row| (key(row), row.start));
    for place in 0..rows.len() {
        let is_tied = place > 0 && key(&rows[place - 1]) == key(&rows[place]);
        rows[place].rank = if is_tied { rows[place - 1].rank } else { place + 1 };
    }
}

impl Sheet {
    pub fn standings(&self, sight: Sight) -> Standings {
        let round = self.boards(sight).next_back().map_or(self.head.progress.round.min(1), |board| board.round);
        let mut rows = match self.head.plan.system {
            System::Arena => self.arena_rows(sight),
            _ => self.fide_rows(sight),
        };
        if self.head.plan.system == System::Knockout {
            let mut won_in = HashMap::new();
            for round in 1..=round {
                let winners =
                    self.matches(round, sight).filter_map(|it| if let Match::Won(winner) = it { winner } else { None });
                won_in.extend(winners.map(|winner| (winner, round)));
            }
            rank_by(&mut rows, |row| Reverse(won_in.get(&row.entrant)));
        }
        let moments = self
            .boards(Sight::Arbiter)
            .flat_map(|it| [it.public_at, it.verdict.map_or(it.public_at, |end| end.public_at)]);
        let places = rows.iter().enumerate().map(|(place, row)| (row.entrant, place)).collect();
        Standings { rows, places, round, true_until: moments.filter(|&at| !sight.knows(at)).min() }
    }

    fn fide_rows(&self, sight: Sight) -> Vec<Row> {
        let chart = self.chart(sight, u32::MAX);
        let row = |row: standings::Row| Row {
            rank: row.rank,
            start: row.start.into(),
            entrant: chart.entrant(row.start).number,
            points: f64::from(row.points.halves) / 2.0,
            tie_breaks: row.values.into_iter().map(|value| value.map(f64::from)).collect(),
            is_on_streak: false,
        };
        standings::rank(&chart.event, &self.head.plan.tie_breaks()).into_iter().map(row).collect()
    }

    /// Of two with the same points, whoever needed fewer games is ahead.
    fn arena_rows(&self, sight: Sight) -> Vec<Row> {
        let row = |(entrant, start): (&Entrant, usize)| {
            let mut streak = Streak::default();
            let points = self.card(entrant.number).map(|it| self.arena_points(it, entrant.number, &mut streak, sight));
            let points = points.sum::<u32>().into();
            Row {
                rank: 1,
                start,
                entrant: entrant.number,
                points,
                tie_breaks: Vec::new(),
                is_on_streak: streak.doubles(),
            }
        };
        let mut rows = Vec::from_iter(self.field().into_iter().zip(1..).map(row));
        let games = |row: &Row| self.card(row.entrant).filter(|board| board.verdict(sight).is_some()).count();
        rank_by(&mut rows, |row| (Reverse(row.points as u32), games(row), row.start));
        rows
    }

    /// The mean of the rated opponents' ratings, with 500 more for a win and 500 less for a loss.
    pub fn performance(&self, entrant: Number, sight: Sight) -> Option<i32> {
        let worth = |board: &Board| {
            let result = board.result(sight).filter(|result| result.is_played())?;
            let rating = self.entrant(board.opponent_of(entrant)?).rating?;
            Some(i32::from(rating) + 500 * (result.points(board.color_of(entrant)).halves as i32 - 1))
        };
        let games = Vec::from_iter(self.card(entrant).filter_map(worth));
        games.iter().sum::<i32>().checked_div(games.len() as i32)
    }

    /// An entrant's row of the cross table.
    pub fn encounters(&self, standings: &Standings, entrant: Number, sight: Sight) -> Vec<Encounter> {
        let mut streak = Streak::default();
        let encounter = |board: &Board| {
            let color = board.color_of(entrant);
            let verdict = board.verdict(sight);
            let points = match (self.head.plan.system, verdict.map(|verdict| verdict.result)) {
                (System::Arena, _) => self.arena_points(board, entrant, &mut streak, sight).into(),
                (system, Some(result)) if result != BoardResult::Bye || system == System::Swiss => {
                    f64::from(result.points(color).halves) / 2.0
                }
                _ => 0.0,
            };
            Encounter {
                round: board.round,
                opponent: board.opponent_of(entrant).and_then(|other| Some(standings.of(other)?.start)),
                color: board.black.map(|_| color),
                points,
                kind: match verdict.map(|verdict| verdict.result) {
                    None => EncounterKind::Pending,
                    Some(BoardResult::Bye) => EncounterKind::Bye,
                    Some(result) if result.is_played() => EncounterKind::Played,
                    Some(_) => EncounterKind::Forfeit,
                },
                is_berserk: verdict.is_some_and(|verdict| verdict.berserk[color.fold_wb(0, 1)]),
            }
        };
        let mut cells = Vec::from_iter(self.card(entrant).filter(|board| sight.knows(board.public_at)).map(encounter));
        if !matches!(self.head.plan.system, System::Arena | System::Knockout) {
            let missed =
                Vec::from_iter((1..=standings.round).filter(|&round| cells.iter().all(|cell| cell.round != round)));
            cells.extend(missed.into_iter().map(|round| {
                let points = f64::from(self.entrant(entrant).byes.get(&round).copied().unwrap_or(0)) / 2.0;
                Encounter { round, opponent: None, color: None, points, kind: EncounterKind::Absent, is_berserk: false }
            }));
            cells.sort_by_key(|cell| cell.round);
        }
        cells
    }
}
