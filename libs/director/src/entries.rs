//! Who is in a tournament. An [`Entrant`] is stored as JSON: give each new field a default, and rename none.

use std::{cmp::Reverse, collections::BTreeMap};

use flagfall_game::{Moment, PlayerId};
use serde::{Deserialize, Serialize};

use crate::{Changes, Number, Refusal, Sheet, Sight, Status, System, refusal::require};

/// How long before the start players can check themselves in.
const CHECK_IN_MS: u32 = 3_600_000;
/// What a guest counts as against a range of ratings.
const GUEST_RATING: u16 = 1_500;
/// How many who left before they were paired give up their places.
const MAX_LEAVERS: usize = 1_000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Entrant {
    pub number: Number,
    /// These two are stored beside the rest, so that closing an account can find and erase the name.
    #[serde(skip)]
    pub player: Option<PlayerId>,
    #[serde(skip)]
    pub name: String,
    /// When they entered.
    pub rating: Option<u16>,
    /// Their start number, where that is fixed: in an imported event, or once a closed field has started.
    pub seed: Option<u32>,
    pub team: Option<usize>,
    pub is_withdrawn: bool,
    /// By their own wish.
    pub has_left: bool,
    /// If two forfeits have withdrawn them, when the public learns of the second.
    pub dropped_at: Option<Moment>,
    pub is_checked_in: bool,
    /// When they last came, or came back. Earlier forfeits are forgiven.
    pub since: Moment,
    /// By round, in half points: the byes that they have asked for, and what counts only for pairing.
    pub byes: BTreeMap<u32, u32>,
    pub acceleration: BTreeMap<u32, u32>,
}

#[derive(Debug, Clone, Default)]
pub struct Applicant {
    pub player: Option<PlayerId>,
    pub name: String,
    pub rating: Option<u16>,
    pub team: Option<String>,
}

/// An arbiter's.
#[derive(Debug, Clone, Default)]
pub struct EntrantChange {
    pub is_withdrawn: Option<bool>,
    pub is_checked_in: Option<bool>,
    pub team: Option<String>,
    /// In place of those of the rounds to come.
    pub byes: Option<BTreeMap<u32, u32>>,
}

impl Entrant {
    pub fn is_seen_withdrawn(&self, sight: Sight) -> bool {
        self.is_withdrawn && self.dropped_at.is_none_or(|at| sight.knows(at))
    }

    pub(crate) fn returned(&self) -> Self {
        Self { is_withdrawn: false, has_left: false, dropped_at: None, ..self.clone() }
    }
}

fn only(entrant: Entrant) -> Changes {
    Changes { entrants: vec![entrant], ..Changes::default() }
}

impl Sheet {
    /// Whoever left before they were ever paired is not.
    fn is_in_field(&self, entrant: &Entrant) -> bool {
        !entrant.is_withdrawn || entrant.seed.is_some() || self.card(entrant.number).next().is_some()
    }

    /// In the order of their start numbers.
    pub(crate) fn field(&self) -> Vec<&Entrant> {
        let mut field = Vec::from_iter(self.entrants().filter(|it| self.is_in_field(it)));
        field.sort_by_cached_key(|it| (it.seed.unwrap_or(u32::MAX), Reverse(it.rating), it.name.to_lowercase()));
        field
    }

    /// Those who withdrew before they were ever paired, for as long as they can be brought back.
    pub fn leavers(&self) -> impl Iterator<Item = &Entrant> {
        self.entrants().filter(|it| self.head.takes_entries() && !self.is_in_field(it))
    }

    /// For one more in the field, among this many entrants in all.
    fn check_room(&self, entrants: usize) -> Result<(), Refusal> {
        let most = self.head.plan.system.most_players();
        let is_full = || self.entrants().filter(|it| self.is_in_field(it)).count() >= most;
        if entrants > most + MAX_LEAVERS || entrants > most && is_full() { Err(Refusal::Full(most)) } else { Ok(()) }
    }

    fn last_number(&self) -> Number {
        self.entrants().next_back().map_or(0, |last| last.number)
    }

    pub(crate) fn is_available(&self, entrant: &Entrant) -> bool {
        !entrant.is_withdrawn && (entrant.is_checked_in || !self.head.plan.needs_check_in)
    }

    /// The team of this name, or else the smaller.
    fn team(&self, name: Option<&str>) -> Result<Option<usize>, Refusal> {
        let teams = &self.head.plan.teams;
        let size = |team: &usize| self.entrants().filter(|it| !it.is_withdrawn && it.team == Some(*team)).count();
        let Some(name) = name else { return Ok((0..teams.len()).min_by_key(size)) };
        let found = teams.iter().position(|team| team.to_lowercase() == name.to_lowercase());
        require(found.is_some(), "team", "this tournament has no such team").map(|()| found)
    }

    fn back(&self, entrant: &Entrant, now: Moment) -> Result<Entrant, Refusal> {
        let has_a_place = entrant.seed.is_some() && !self.head.is_over() && self.head.plan.system != System::Knockout;
        match entrant.is_withdrawn {
            false => Ok(entrant.clone()),
            true if has_a_place || self.head.takes_entries() => {
                if !self.is_in_field(entrant) {
                    self.check_room(self.last_number() as usize)?;
                }
                Ok(Entrant { since: now, ..entrant.returned() })
            }
            true => Err(Refusal::EntriesClosed),
        }
    }

    pub(crate) fn withdrawn(&self, entrant: &Entrant) -> Entrant {
        let mut entrant = Entrant { is_withdrawn: true, ..entrant.clone() };
        entrant.byes.retain(|&round, _| round <= self.head.progress.round);
        entrant
    }

    fn enter(
        &self,
        known: Option<&Entrant>,
        applicant: &Applicant,
        checks_in: bool,
        now: Moment,
    ) -> Result<Changes, Refusal> {
        let number = self.last_number() + 1;
        let mut entrant = match known {
            Some(known) => self.back(known, now)?,
            None if !self.head.takes_entries() => return Err(Refusal::EntriesClosed),
            None => {
                self.check_room(number as usize)?;
                let Applicant { player, name, rating, .. } = applicant.clone();
                Entrant { number, player, name, rating, since: now, ..Entrant::default() }
            }
        };
        if known.is_none() || applicant.team.is_some() && self.head.progress.status == Status::Created {
            entrant.team = self.team(applicant.team.as_deref())?;
        }
        entrant.is_checked_in |= checks_in && self.head.plan.needs_check_in;
        Ok(if known == Some(&entrant) { Changes::default() } else { only(entrant) })
    }

    /// A player's own entry. Repeating it checks them in, or ends their withdrawal.
    pub fn join(&self, applicant: &Applicant, code: Option<&str>, now: Moment) -> Result<Changes, Refusal> {
        let plan = &self.head.plan;
        let known = applicant.player.and_then(|player| self.entrant_of(player));
        if known.is_none() {
            if plan.entry_code.as_ref().is_some_and(|own| Some(own.to_lowercase()) != code.map(str::to_lowercase)) {
                return Err(Refusal::WrongCode);
            }
            let rating = applicant.rating.unwrap_or(GUEST_RATING).into();
            if plan.rating_min.is_some_and(|min| rating < min) || plan.rating_max.is_some_and(|max| rating > max) {
                return Err(Refusal::OutOfRange(rating));
            }
        }
        self.enter(known, applicant, plan.starts_at.is_none_or(|at| at <= now + CHECK_IN_MS), now)
    }

    /// An arbiter's entry of someone, which needs no code and no rating.
    pub fn add(&self, applicant: &Applicant, now: Moment) -> Result<Changes, Refusal> {
        let is_namesake = |it: &&Entrant| it.name.to_lowercase() == applicant.name.to_lowercase();
        let known = match applicant.player {
            Some(player) => self.entrant_of(player),
            None => self.entrants().find(is_namesake),
        };
        match known {
            Some(known) if applicant.player.is_none() && !known.is_withdrawn => {
                Err(Refusal::NameTaken(known.name.clone()))
            }
            _ => self.enter(known, applicant, true, now),
        }
    }

    pub fn withdraw(&self, player: PlayerId) -> Changes {
        let entrant = self.entrant_of(player).filter(|it| !it.has_left && !self.head.is_over());
        entrant.map(|it| only(Entrant { has_left: true, dropped_at: None, ..self.withdrawn(it) })).unwrap_or_default()
    }

    pub fn change_entrant(&self, number: Number, change: &EntrantChange, now: Moment) -> Result<Changes, Refusal> {
        let before = self.find_entrant(number)?;
        let mut entrant = match change.is_withdrawn {
            _ if self.head.is_over() => return Err(Refusal::Over),
            Some(true) => Entrant { dropped_at: None, ..self.withdrawn(before) },
            Some(false) => self.back(before, now)?,
            None => before.clone(),
        };
        entrant.is_checked_in = change.is_checked_in.unwrap_or(entrant.is_checked_in);
        if let Some(team) = &change.team {
            require(self.card(number).next().is_none(), "team", "this player has played for theirs")?;
            entrant.team = self.team(Some(team))?;
        }
        if let Some(byes) = &change.byes {
            let coming = self.head.progress.round + 1..=self.head.plan.rounds.unwrap_or(0);
            require(self.head.plan.system == System::Swiss, "byes", "only a Swiss has byes to ask for")?;
            // A page may send back those of earlier rounds as they are.
            let is_allowed =
                |(round, halves): (&u32, &u32)| coming.contains(round) || entrant.byes.get(round) == Some(halves);
            require(byes.iter().all(is_allowed), "byes", "give them for rounds that have not started")?;
            entrant.byes.retain(|round, _| !coming.contains(round));
            entrant.byes.extend(byes);
        }
        Ok(only(entrant))
    }
}
