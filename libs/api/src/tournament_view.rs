//! Writing a tournament out for one reader.

use std::ops::Range;

use flagfall_director::{Entrant, Row, Sheet, Sight, Standings, System};
use flagfall_game::{Moment, PlayerId};

use crate::{Encounter, RequestedBye, Tournament, TournamentRow};

/// Of an arena: how many of a player's games their card shows.
const CARD_LENGTH: usize = 50;

/// What one reader may see of a tournament.
pub struct TournamentView<'a> {
    pub sheet: &'a Sheet,
    pub standings: &'a Standings,
    pub arbiter_name: &'a str,
    pub reader: Option<PlayerId>,
    pub sight: Sight,
    pub now: Moment,
}

impl TournamentView<'_> {
    pub fn row(&self, row: &Row) -> TournamentRow {
        let plan = &self.sheet.head.plan;
        let entrant = self.sheet.entrant(row.entrant);
        let encounters = self.sheet.encounters(self.standings, row.entrant, self.sight);
        let older = if plan.system == System::Arena { encounters.len().saturating_sub(CARD_LENGTH) } else { 0 };
        let card = encounters.into_iter().skip(older).map(|it| Encounter {
            round: it.round,
            opponent: it.opponent,
            color: it.color.map(Into::into),
            points: it.points,
            kind: it.kind,
            berserk: it.is_berserk,
        });
        let is_own = self.reader.is_some() && self.reader == entrant.player;
        let tie_breaks = plan.tie_breaks.iter().zip(&row.tie_breaks);
        TournamentRow {
            rank: row.rank,
            start: row.start,
            entrant: row.entrant,
            name: entrant.name.clone(),
            rating: entrant.rating,
            has_account: entrant.player.is_some(),
            points: row.points,
            tie_breaks: tie_breaks.filter_map(|(code, value)| Some((code.clone(), (*value)?))).collect(),
            withdrawn: entrant.is_seen_withdrawn(if is_own { Sight::Arbiter } else { self.sight }),
            checked_in: entrant.is_checked_in,
            team: entrant.team.and_then(|team| plan.teams.get(team).cloned()),
            streak: row.is_on_streak,
            byes: entrant
                .byes
                .iter()
                .map(|(&round, &halves)| RequestedBye { round, points: f64::from(halves) / 2.0 })
                .collect(),
            card: card.collect(),
        }
    }

    /// Those who withdrew before they were paired have no place. Their arbiter sees them after the last.
    fn leavers(&self) -> Vec<Row> {
        let leavers = self.sheet.leavers().filter(|_| self.sight == Sight::Arbiter);
        let row = |(entrant, place): (&Entrant, usize)| Row {
            rank: place,
            start: place,
            entrant: entrant.number,
            points: 0.0,
            tie_breaks: Vec::new(),
            is_on_streak: false,
        };
        leavers.zip(self.standings.rows.len() + 1..).map(row).collect()
    }

    /// With these places of the standings.
    pub fn tournament(&self, places: Range<usize>) -> Tournament {
        let Self { sheet, standings, sight, .. } = *self;
        let plan = &sheet.head.plan;
        let mut shown = Tournament::brief(&sheet.head, self.arbiter_name, standings.rows.len(), sight, self.now);
        for row in standings.rows.iter().filter(|_| !plan.teams.is_empty()) {
            let team = sheet.entrant(row.entrant).team.and_then(|team| shown.teams.get_mut(team));
            team.into_iter().for_each(|team| team.points += row.points);
        }
        let me = self.reader.and_then(|player| sheet.entrant_of(player)).map(|entrant| entrant.number);
        let my_board = me.and_then(|me| sheet.card(me).rfind(|board| board.verdict.is_none()));
        let is_arbiter = self.sight == Sight::Arbiter;
        let leavers = self.leavers();
        let rows = standings.rows.iter().chain(&leavers);
        // It tells that the round is over, which its players must know and the public may not yet.
        let next_round_at = sheet.next_round_at().filter(|_| me.is_some() || standings.true_until.is_none());
        Tournament {
            round: standings.round,
            next_round_at_ms: next_round_at.map(|at| at.0),
            next_cursor: (places.end < standings.rows.len() + leavers.len()).then(|| places.end.to_string()),
            standings: rows.take(places.end).skip(places.start).map(|row| self.row(row)).collect(),
            me: me.and_then(|me| standings.of(me)).map(|row| self.row(row)),
            my_game_id: my_board.and_then(|board| sheet.game_at(board)).map(String::from),
            is_arbiter,
            entry_code: plan.entry_code.clone().filter(|_| is_arbiter),
            forbidden: is_arbiter.then(|| plan.apart.iter().map(|apart| apart.entrants.clone()).collect()),
            ..shown
        }
    }
}
