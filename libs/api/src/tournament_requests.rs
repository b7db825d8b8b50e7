//! What players and arbiters ask of a tournament, and how it refuses.

use flagfall_director::{Apart, Applicant, BoardResult, EntrantChange, Number, Plan, Refusal, Seats, System};
use flagfall_game::{self as game, Moment, Terms};
use serde::Deserialize;
use utoipa::ToSchema;

use crate::{
    ApiError, BroadcastDelay, ClientId, Code, Color, ErrorReason, Label, Mode, Tag, Variant, WantedTimeControl,
};

#[derive(Debug, Deserialize, ToSchema)]
pub struct TournamentRequest {
    pub name: Tag,
    pub system: System,
    /// Only a tournament over the board may have none.
    pub time_control: Option<WantedTimeControl>,
    pub mode: Option<Mode>,
    pub variant: Option<Variant>,
    pub free_first_move: Option<bool>,
    /// A Swiss needs it. A team match has one by default.
    pub rounds: Option<u32>,
    /// A round robin in which everyone meets twice.
    pub double: Option<bool>,
    /// An arena needs it.
    pub duration_s: Option<u32>,
    /// Without it, the arbiter starts the tournament.
    pub starts_at_ms: Option<i64>,
    pub repeat_weekly: Option<bool>,
    /// Each round starts by itself this long after the last result. Without it, the arbiter starts each.
    pub pause_s: Option<u32>,
    /// By default 120, and 30 in an arena.
    pub no_show_s: Option<u16>,
    /// FIDE's codes, such as `BH/C1`.
    pub tie_breaks: Option<Vec<String>>,
    pub broadcast_delay_s: Option<BroadcastDelay>,
    pub over_the_board: Option<bool>,
    pub rating_min: Option<u16>,
    pub rating_max: Option<u16>,
    pub entry_code: Option<Label>,
    /// Only its members may enter.
    pub group: Option<Label>,
    /// Only those who have checked in are paired.
    pub check_in: Option<bool>,
    /// A Swiss by Baku's method.
    pub accelerated: Option<bool>,
    /// Seats a player who is in another live game. Otherwise their board waits for them.
    pub simultaneous: Option<bool>,
    /// The two of a team match.
    pub teams: Option<Vec<Label>>,
}

impl TournamentRequest {
    /// What means nothing in its system is dropped.
    pub fn meaning(self) -> (Plan, Terms) {
        let system = self.system;
        let teams =
            self.teams.map_or(vec!["A".into(), "B".into()], |teams| teams.iter().map(Label::to_string).collect());
        let plan = Plan {
            name: self.name.to_string(),
            system,
            rounds: self.rounds.filter(|&rounds| rounds == 0 || matches!(system, System::Swiss | System::TeamMatch)),
            is_double: self.double.unwrap_or_default(),
            duration_s: self.duration_s.filter(|_| system == System::Arena),
            starts_at: self.starts_at_ms.map(Moment),
            repeats_weekly: self.repeat_weekly.unwrap_or_default(),
            pause_s: self.pause_s,
            no_show_s: self.no_show_s.unwrap_or(system.usual_no_show_s()),
            tie_breaks: self.tie_breaks.unwrap_or_else(|| system.usual_tie_breaks()),
            over_the_board: self.over_the_board.unwrap_or_default(),
            rating_min: self.rating_min.map(Into::into),
            rating_max: self.rating_max.map(Into::into),
            entry_code: self.entry_code.map(|code| code.to_string()),
            group: self.group.map(|group| group.to_string()),
            needs_check_in: self.check_in.unwrap_or_default(),
            is_accelerated: self.accelerated.unwrap_or_default(),
            is_simultaneous: self.simultaneous.unwrap_or_default(),
            teams: if system == System::TeamMatch { teams } else { Vec::new() },
            ..Plan::default()
        };
        let terms = Terms {
            variant: self.variant.unwrap_or_default().into(),
            timing: WantedTimeControl::or_untimed(self.time_control),
            mode: self.mode.map_or(game::Mode::Casual, Into::into),
            broadcast_delay_s: self.broadcast_delay_s.unwrap_or_default().0,
            free_first_move: self.free_first_move.unwrap_or_default(),
            ..Terms::default()
        };
        (plan, terms)
    }
}

/// What is left out stays as it is.
#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct TournamentSettings {
    pub name: Option<Tag>,
    pub starts_at_ms: Option<i64>,
    pub rounds: Option<u32>,
    /// Groups of entrants. No two of a group are paired in a Swiss.
    pub forbidden: Option<Vec<Vec<u32>>>,
}

impl TournamentSettings {
    pub fn apply(self, plan: &mut Plan) {
        self.name.into_iter().for_each(|name| plan.name = name.to_string());
        plan.starts_at = self.starts_at_ms.map(Moment).or(plan.starts_at);
        plan.rounds = self.rounds.or(plan.rounds);
        if let Some(groups) = self.forbidden {
            let known = |entrants: &[Number]| plan.apart.iter().find(|apart| apart.entrants == entrants).cloned();
            plan.apart = groups.into_iter().map(|group| known(&group).unwrap_or(Apart::always(group))).collect();
        }
    }
}

#[derive(Debug, Default, Deserialize, ToSchema)]
pub struct JoinRequest {
    pub entry_code: Option<Label>,
    /// By default the smaller.
    pub team: Option<Label>,
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct EntrantRequest {
    /// Over the board anyone's, and online a member's.
    pub name: Label,
    /// By default a member's own.
    pub rating: Option<crate::InitialRating>,
    pub team: Option<Label>,
}

impl EntrantRequest {
    pub fn meaning(self) -> Applicant {
        let rating = self.rating.map(|rating| rating.0 as u16);
        Applicant { player: None, name: self.name.to_string(), rating, team: self.team.map(|team| team.to_string()) }
    }
}

/// What is left out stays as it is.
#[derive(Debug, Deserialize, ToSchema)]
pub struct EntrantSettings {
    pub withdrawn: Option<bool>,
    pub checked_in: Option<bool>,
    pub team: Option<Label>,
    /// In place of those of the rounds to come.
    pub byes: Option<Vec<RequestedBye>>,
}

#[derive(Debug, Clone, Copy, serde::Serialize, Deserialize, ToSchema)]
pub struct RequestedBye {
    pub round: u32,
    /// 0, 0.5 or 1.
    pub points: f64,
}

impl EntrantSettings {
    pub fn meaning(self) -> Result<EntrantChange, ApiError> {
        let in_halves = |bye: RequestedBye| {
            let halves = (0..=2).find(|&halves| f64::from(halves) == 2.0 * bye.points);
            Ok((bye.round, halves.ok_or_else(|| ApiError::invalid("byes", "a bye brings 0, 0.5 or 1 points"))?))
        };
        Ok(EntrantChange {
            is_withdrawn: self.withdrawn,
            is_checked_in: self.checked_in,
            team: self.team.map(|team| team.to_string()),
            byes: self.byes.map(|byes| byes.into_iter().map(in_halves).collect::<Result<_, ApiError>>()).transpose()?,
        })
    }
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct StartRequest {
    /// By default the next.
    pub round: Option<u32>,
    /// The preview's, with seats swapped.
    pub boards: Option<Vec<WantedSeats>>,
}

/// By their `entrant`.
#[derive(Debug, Clone, Copy, Deserialize, ToSchema)]
pub struct WantedSeats {
    pub white: u32,
    pub black: Option<u32>,
}

impl From<WantedSeats> for Seats {
    fn from(WantedSeats { white, black }: WantedSeats) -> Self {
        Self { white, black }
    }
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct ResultRequest {
    pub result: BoardResult,
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct TimeRequest {
    pub color: Color,
    /// 1 to 3,600.
    pub add_s: u32,
    /// Under one key, the time is added once.
    pub idempotency_key: Option<ClientId>,
}

#[derive(Debug, Deserialize, ToSchema)]
pub struct PauseRequest {
    pub paused: bool,
}

impl From<Refusal> for ApiError {
    fn from(refusal: Refusal) -> Self {
        let message = refusal.to_string();
        match refusal {
            Refusal::Invalid { field, cause } => Self::invalid(field, &cause),
            Refusal::EntriesClosed => ErrorReason::EntriesClosed.because(message),
            Refusal::Full(most) => Self::too_many(most, message),
            Refusal::WrongCode => ErrorReason::WrongEntryCode.because(message).at("entry_code"),
            Refusal::OutOfRange(_) => ErrorReason::RatingRange.because(message),
            Refusal::NameTaken(name) => ErrorReason::NameTaken.because(message).with_text("name", name).at("name"),
            Refusal::NoSuch(_) => Code::NotFound.because(message),
            Refusal::ResultsMissing(_) => ErrorReason::ResultsMissing.because(message),
            Refusal::TooFewPlayers => ErrorReason::TooFewPlayers.because(message),
            Refusal::NotNext(_) => Code::TooEarly.because(message),
            Refusal::Paused => ErrorReason::GamePaused.because(message),
            Refusal::Over => Code::TooLate.because(message),
            Refusal::StalePreview => ErrorReason::StalePreview.because(message),
        }
    }
}
