//! A tournament, its standings and its boards, as clients see them.

use std::collections::BTreeMap;

use flagfall_director::{
    self as director, Board, BoardResult, EncounterKind, Ending, Head, Pairing, Sheet, Sight, System,
};
use flagfall_game::Moment;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Color, Mode, RequestedBye, Timing, Variant};

#[derive(Debug, Serialize, ToSchema)]
pub struct Tournament {
    pub tournament_id: String,
    pub name: String,
    pub system: System,
    pub status: director::Status,
    /// The latest to have started.
    pub round: u32,
    /// Null in an arena. Before a round robin or a knockout starts, it goes by the entries so far.
    #[schema(required)]
    pub rounds: Option<u32>,
    #[schema(required, schema_with = Timing::nullable_schema)]
    pub time_control: Option<Timing>,
    pub mode: Mode,
    pub variant: Variant,
    pub over_the_board: bool,
    pub arbiter: String,
    #[schema(required)]
    pub starts_at_ms: Option<i64>,
    /// Of an arena.
    #[schema(required)]
    pub ends_at_ms: Option<i64>,
    #[schema(required)]
    pub next_round_at_ms: Option<i64>,
    #[schema(required)]
    pub duration_s: Option<u32>,
    #[schema(required)]
    pub pause_s: Option<u32>,
    pub no_show_s: u16,
    pub tie_breaks: Vec<String>,
    pub broadcast_delay_s: u16,
    #[schema(required)]
    pub rating_min: Option<i32>,
    #[schema(required)]
    pub rating_max: Option<i32>,
    pub needs_code: bool,
    /// Only its members may enter.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub group: Option<String>,
    pub check_in: bool,
    pub repeat_weekly: bool,
    pub paused: bool,
    pub takes_entries: bool,
    /// How many are in the standings. In a list, how many have not withdrawn.
    pub players: usize,
    #[schema(required)]
    pub ended_because: Option<Ending>,
    pub server_now_ms: i64,
    pub teams: Vec<Team>,
    /// One page of them. A list of tournaments has none.
    pub standings: Vec<TournamentRow>,
    #[schema(required)]
    pub next_cursor: Option<String>,
    /// The caller's own row, and their running game.
    #[schema(required)]
    pub me: Option<TournamentRow>,
    #[schema(required)]
    pub my_game_id: Option<String>,
    pub is_arbiter: bool,
    /// These two are for the arbiter alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub entry_code: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub forbidden: Option<Vec<Vec<u32>>>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct TournamentList {
    pub tournaments: Vec<Tournament>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Team {
    pub name: String,
    pub points: f64,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct TournamentRow {
    pub rank: usize,
    pub start: usize,
    /// It never changes, while a late entry changes start numbers.
    pub entrant: u32,
    pub name: String,
    /// When they entered.
    #[schema(required)]
    pub rating: Option<u16>,
    pub has_account: bool,
    pub points: f64,
    /// One that does not apply, such as ARO beside an unrated player, is left out.
    pub tie_breaks: BTreeMap<String, f64>,
    /// In an arena: they have paused.
    pub withdrawn: bool,
    pub checked_in: bool,
    #[schema(required)]
    pub team: Option<String>,
    /// In an arena: their next result counts double.
    pub streak: bool,
    pub byes: Vec<RequestedBye>,
    /// Their row of the cross table.
    pub card: Vec<Encounter>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Encounter {
    pub round: u32,
    /// Their start number.
    #[schema(required)]
    pub opponent: Option<usize>,
    #[schema(required)]
    pub color: Option<Color>,
    pub points: f64,
    pub kind: EncounterKind,
    pub berserk: bool,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct TournamentRound {
    pub round: u32,
    pub boards: Vec<TournamentBoard>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct TournamentBoard {
    pub board: u32,
    pub white: String,
    /// Null for a bye.
    #[schema(required)]
    pub black: Option<String>,
    pub white_entrant: u32,
    #[schema(required)]
    pub black_entrant: Option<u32>,
    /// Null over the board, and while one of its players is still in another game.
    #[schema(required)]
    pub game_id: Option<String>,
    #[schema(required)]
    pub result: Option<BoardResult>,
    /// In a knockout, 2 is the replay of a draw, and 3 the Armageddon game.
    pub leg: u8,
    /// For the arbiter: whether they have a socket.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub white_online: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub black_online: Option<bool>,
}

impl Tournament {
    /// As a list shows it.
    pub fn brief(head: &Head, arbiter_name: &str, players: usize, sight: Sight, now: Moment) -> Self {
        let Head { plan, progress, terms, .. } = head;
        let status = head.status(sight);
        Self {
            tournament_id: head.id.into(),
            name: plan.name.clone(),
            system: plan.system,
            status,
            round: progress.round,
            rounds: head.rounds(players),
            time_control: Timing::of(terms.timing),
            mode: terms.mode.into(),
            variant: terms.variant.into(),
            over_the_board: plan.over_the_board,
            arbiter: arbiter_name.into(),
            starts_at_ms: progress.began_at.or(plan.starts_at).map(|at| at.0),
            ends_at_ms: head.ends_at().map(|at| at.0),
            next_round_at_ms: None,
            duration_s: plan.duration_s,
            pause_s: plan.pause_s,
            no_show_s: plan.no_show_s,
            tie_breaks: plan.tie_breaks.clone(),
            broadcast_delay_s: terms.broadcast_delay_s,
            rating_min: plan.rating_min,
            rating_max: plan.rating_max,
            group: plan.group.clone(),
            needs_code: plan.entry_code.is_some(),
            check_in: plan.needs_check_in,
            repeat_weekly: plan.repeats_weekly,
            paused: progress.is_paused,
            takes_entries: head.takes_entries(),
            players,
            ended_because: progress.ending.filter(|_| status == progress.status),
            server_now_ms: now.0,
            teams: plan.teams.iter().map(|name| Team { name: name.clone(), points: 0.0 }).collect(),
            standings: Vec::new(),
            next_cursor: None,
            me: None,
            my_game_id: None,
            is_arbiter: false,
            entry_code: None,
            forbidden: None,
        }
    }
}

impl TournamentBoard {
    fn seated(sheet: &Sheet, board: u32, white: u32, black: Option<u32>) -> Self {
        Self {
            board,
            white: sheet.entrant(white).name.clone(),
            black: black.map(|black| sheet.entrant(black).name.clone()),
            white_entrant: white,
            black_entrant: black,
            game_id: None,
            result: black.is_none().then_some(BoardResult::Bye),
            leg: 1,
            white_online: None,
            black_online: None,
        }
    }

    pub fn new(sheet: &Sheet, board: &Board, sight: Sight) -> Self {
        Self {
            game_id: sheet.game_at(board).map(String::from),
            result: board.result(sight),
            leg: board.leg,
            ..Self::seated(sheet, board.number, board.white, board.black)
        }
    }
}

impl TournamentRound {
    pub fn preview(sheet: &Sheet, pairing: &Pairing) -> Self {
        let boards =
            pairing.boards.iter().map(|(number, it)| TournamentBoard::seated(sheet, *number, it.white, it.black));
        Self { round: pairing.round, boards: boards.collect() }
    }
}
