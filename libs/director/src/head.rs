//! What is known of a tournament without its players and boards. [`Plan`] and [`Progress`] are stored as JSON: give
//! each new field a default, and rename none.

use std::ops::RangeInclusive;

use flagfall_game::{DAY_MS, Mode, Moment, PlayerId, Stakes, Strict, Terms, Timing, TournamentId};
use flagfall_tournament::{self as fide, MAX_PLAYERS, MAX_ROUNDS, standings::TieBreak};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Number, Refusal, Sight, refusal::require};

const WEEK_MS: u32 = 7 * DAY_MS;
const MAX_APART: usize = 1_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TournamentSystem)]
pub enum System {
    #[default]
    Swiss,
    RoundRobin,
    Knockout,
    Arena,
    TeamMatch,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TournamentStatus)]
pub enum Status {
    #[default]
    Created,
    Running,
    Finished,
    Cancelled,
}

/// Why a tournament ended before its time.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = TournamentEnding)]
pub enum Ending {
    TooFewPlayers,
    NoLegalRound,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    pub name: String,
    pub system: System,
    /// Of a Swiss or a team match.
    pub rounds: Option<u32>,
    pub is_double: bool,
    pub duration_s: Option<u32>,
    pub starts_at: Option<Moment>,
    pub repeats_weekly: bool,
    /// Without it, the arbiter starts each round.
    pub pause_s: Option<u32>,
    pub no_show_s: u16,
    pub tie_breaks: Vec<String>,
    pub over_the_board: bool,
    pub rating_min: Option<i32>,
    pub rating_max: Option<i32>,
    pub entry_code: Option<String>,
    /// The name of the group whose members alone may enter themselves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// Bots cannot enter themselves.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub bars_bots: bool,
    pub needs_check_in: bool,
    pub is_accelerated: bool,
    /// Whether a player who is in another live game is seated all the same.
    pub is_simultaneous: bool,
    pub teams: Vec<String>,
    pub apart: Vec<Apart>,
    pub top_seed_has_black: bool,
}

/// No two of these entrants are paired in these rounds of a Swiss.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Apart {
    pub rounds: RangeInclusive<usize>,
    pub entrants: Vec<Number>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    pub status: Status,
    /// The latest to have started.
    pub round: u32,
    /// How many players a system that takes no late entries began with.
    pub field: Option<usize>,
    pub began_at: Option<Moment>,
    pub is_paused: bool,
    pub ending: Option<Ending>,
    /// Until then, the public sees a finished tournament as running.
    pub end_public_at: Moment,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Head {
    pub id: TournamentId,
    pub arbiter: PlayerId,
    /// Of its games, but for what [`Head::terms_at`] adds.
    pub terms: Terms,
    pub plan: Plan,
    pub progress: Progress,
}

impl Apart {
    pub fn always(entrants: Vec<Number>) -> Self {
        Self { rounds: 1..=MAX_ROUNDS, entrants }
    }
}

impl System {
    pub fn usual_no_show_s(self) -> u16 {
        if self == Self::Arena { 30 } else { 120 }
    }

    pub fn most_players(self) -> usize {
        match self {
            Self::Swiss => MAX_PLAYERS,
            Self::RoundRobin => 50,
            Self::Knockout => 1_024,
            Self::Arena => 20_000,
            Self::TeamMatch => 200,
        }
    }

    /// Whether its field is fixed once it starts.
    pub(crate) fn is_closed(self) -> bool {
        !matches!(self, Self::Swiss | Self::Arena)
    }

    /// How unplayed rounds count in tie-breaks.
    pub(crate) fn for_fide(self) -> fide::System {
        if self == Self::Swiss { fide::System::Swiss } else { fide::System::RoundRobin }
    }

    pub fn usual_tie_breaks(self) -> Vec<String> {
        let usual = if matches!(self, Self::Swiss | Self::RoundRobin) { TieBreak::usual(self.for_fide()) } else { &[] };
        usual.iter().map(|tie_break| tie_break.code().into()).collect()
    }
}

impl Plan {
    /// With its tie-breaks as FIDE writes them.
    pub fn checked(mut self, terms: &Terms, now: Moment) -> Result<Self, Refusal> {
        let is_arena = self.system == System::Arena;
        let in_range = self.rounds.is_some_and(|rounds| (1..=MAX_ROUNDS).contains(&(rounds as usize)));
        let needs_rounds = self.system == System::Swiss || self.rounds.is_some();
        require(in_range || !needs_rounds, "rounds", format!("give from 1 to {MAX_ROUNDS} rounds"))?;
        let lasts = self.duration_s.is_some_and(|seconds| (1..=86_400).contains(&seconds));
        require(lasts || !is_arena, "duration_s", "an arena lasts from a second to a day")?;
        require(!is_arena || !self.over_the_board, "over_the_board", "an arena is played online")?;
        require(!is_arena || terms.timing.is_live(), "time_control", "an arena needs a clock")?;
        require(self.over_the_board || terms.timing != Timing::Untimed, "time_control", "online games need one")?;
        require(!self.over_the_board || terms.mode == Mode::Casual, "mode", "games over the board change no rating")?;
        require(
            self.starts_at.is_none_or(|at| at.0.abs_diff(now.0) < 366 * u64::from(DAY_MS)),
            "starts_at_ms",
            "give a time within a year of now, in milliseconds",
        )?;
        require(self.starts_at.is_some() || !self.repeats_weekly, "repeat_weekly", "give starts_at_ms too")?;
        require(self.pause_s.is_none_or(|seconds| seconds <= 14 * 86_400), "pause_s", "pause for 14 days at most")?;
        require((1..=3_600).contains(&self.no_show_s), "no_show_s", "wait from 1 to 3,600 seconds")?;
        require(
            self.rating_min.zip(self.rating_max).is_none_or(|(min, max)| min <= max),
            "rating_max",
            "it must not be below rating_min",
        )?;
        let has_teams = matches!(&self.teams[..], [one, other] if one.to_lowercase() != other.to_lowercase());
        require(has_teams || self.system != System::TeamMatch, "teams", "name two different teams")?;
        let kept_apart: usize = self.apart.iter().map(|apart| apart.entrants.len().max(1)).sum();
        require(kept_apart <= MAX_APART, "forbidden", format!("name at most {MAX_APART} players in all"))?;
        let tie_breaks = TieBreak::list(&self.tie_breaks.join(","));
        let tie_breaks =
            tie_breaks.map_err(|cause| Refusal::Invalid { field: "tie_breaks", cause: cause.to_string() })?;
        require(tie_breaks.len() <= 12, "tie_breaks", "give at most 12")?;
        let has_tie_breaks = !matches!(self.system, System::Arena | System::Knockout);
        require(tie_breaks.is_empty() || has_tie_breaks, "tie_breaks", "an arena or a knockout has none")?;
        self.tie_breaks = tie_breaks.iter().map(|tie_break| tie_break.code().into()).collect();
        Ok(self)
    }

    pub(crate) fn tie_breaks(&self) -> Vec<TieBreak> {
        self.tie_breaks.iter().filter_map(|code| code.parse().ok()).collect()
    }
}

impl Head {
    /// `None` in an arena. `players` counts only until the field is fixed.
    pub fn rounds(&self, players: usize) -> Option<u32> {
        let field = self.progress.field.unwrap_or(players).max(2) as u32;
        match self.plan.system {
            System::Swiss | System::TeamMatch => Some(self.plan.rounds.unwrap_or(1)),
            System::RoundRobin => Some((field.next_multiple_of(2) - 1) << u32::from(self.plan.is_double)),
            System::Knockout => Some(field.next_power_of_two().ilog2()),
            System::Arena => None,
        }
    }

    pub fn ends_at(&self) -> Option<Moment> {
        let duration_s = self.plan.duration_s.filter(|_| self.plan.system == System::Arena)?;
        Some(self.progress.began_at.or(self.plan.starts_at)? + duration_s * 1_000)
    }

    pub fn is_over(&self) -> bool {
        matches!(self.progress.status, Status::Finished | Status::Cancelled)
    }

    pub fn status(&self, sight: Sight) -> Status {
        match self.progress.status {
            Status::Finished if !sight.knows(self.progress.end_public_at) => Status::Running,
            status => status,
        }
    }

    pub fn takes_entries(&self) -> bool {
        match (self.progress.status, self.plan.system) {
            (Status::Created, _) | (Status::Running, System::Arena) => true,
            (Status::Running, System::Swiss) => Some(self.progress.round) < self.plan.rounds,
            _ => false,
        }
    }

    /// Of a game in this leg of a match.
    pub fn terms_at(&self, leg: u8) -> Terms {
        let stakes = match (self.plan.system, leg) {
            (System::Arena, _) => Stakes::Berserkable,
            (_, crate::knockout::ARMAGEDDON) => Stakes::Armageddon,
            _ => Stakes::Usual,
        };
        Terms { strict: Some(Strict { no_show_s: self.plan.no_show_s, stakes }), ..self.terms.clone() }
    }

    pub(crate) fn public_at(&self, at: Moment) -> Moment {
        // Without a delay no clock is asked, so a reader whose clock is behind the writer's hides nothing.
        match self.terms.broadcast_delay_s {
            0 => Moment(0),
            seconds => at + u32::from(seconds) * 1_000,
        }
    }

    /// The same tournament in the next week that is still to come, if it repeats.
    pub(crate) fn successor(&self, now: Moment) -> Option<Self> {
        let planned = self.plan.starts_at.filter(|_| self.plan.repeats_weekly)?;
        let weeks = now.0.saturating_sub(planned.0).max(0) / i64::from(WEEK_MS) + 1;
        let starts_at = Some(Moment(planned.0 + weeks * i64::from(WEEK_MS)));
        let plan = Plan { starts_at, apart: Vec::new(), ..self.plan.clone() };
        Some(Self { id: self.id.successor(), plan, progress: Progress::default(), ..self.clone() })
    }
}
