//! Arenas and Swiss tournaments.

use flagfall_api::{self as api, Timing, TournamentView};
use flagfall_director::{EncounterKind, Row, Status};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{Label, Terms, game::limit_and_increment};

const ROWS_A_PAGE: usize = 10;

/// In seconds.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessTournamentClock)]
pub struct TournamentClock {
    pub limit: u32,
    pub increment: u32,
}

/// What an arena's entry in the list and its own reply both have.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessArenaHead)]
pub struct ArenaHead {
    pub id: String,
    pub created_by: String,
    pub system: &'static str,
    pub full_name: String,
    pub minutes: u32,
    pub clock: TournamentClock,
    pub rated: bool,
    pub perf: ArenaPerf,
    pub nb_players: usize,
    /// 10 before it starts, 20 while it runs, and then 30.
    pub status: u8,
    pub is_started: bool,
    pub is_finished: bool,
    pub finishes_at: i64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds_to_start: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds_to_finish: Option<i64>,
    pub berserkable: bool,
    pub bots_allowed: bool,
    /// It has a password.
    pub private: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_rating: Option<Bound>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_rating: Option<Bound>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessArenaPerf)]
pub struct ArenaPerf {
    #[serde(flatten)]
    pub label: Label,
    /// Always 0: it orders the lanes of Lichess's own schedule.
    pub position: u8,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessRatingBound)]
pub struct Bound {
    pub rating: i32,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessListedArena)]
pub struct ListedArena {
    #[serde(flatten)]
    pub head: ArenaHead,
    pub variant: Label,
    pub starts_at: i64,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessArena)]
pub struct Arena {
    #[serde(flatten)]
    pub head: ArenaHead,
    pub variant: &'static str,
    /// As in `2026-12-31T18:00:00.000Z`.
    pub starts_at: String,
    pub verdicts: Verdicts,
    pub standing: Standing,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessStanding)]
pub struct Standing {
    pub page: usize,
    pub players: Vec<Placing>,
}

#[derive(Debug, Default, Serialize, ToSchema)]
#[schema(as = LichessArenas)]
pub struct Arenas {
    pub created: Vec<ListedArena>,
    pub started: Vec<ListedArena>,
    pub finished: Vec<ListedArena>,
}

/// The conditions of entry, as a visitor is shown them. They are judged on joining.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessVerdicts)]
pub struct Verdicts {
    pub accepted: bool,
    pub list: Vec<Verdict>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessVerdict)]
pub struct Verdict {
    pub condition: String,
    pub verdict: &'static str,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessSwiss)]
pub struct Swiss {
    pub id: String,
    pub created_by: String,
    pub name: String,
    pub clock: TournamentClock,
    pub rated: bool,
    pub variant: &'static str,
    pub round: u32,
    pub nb_rounds: u32,
    pub nb_players: usize,
    /// How many games are being played.
    pub nb_ongoing: usize,
    /// `created`, `started` or `finished`.
    pub status: &'static str,
    /// As in `2026-12-31T18:00:00.000Z`.
    pub starts_at: String,
    pub verdicts: Verdicts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_round: Option<NextRound>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessNextRound)]
pub struct NextRound {
    pub at: String,
    #[serde(rename = "in")]
    pub in_s: i64,
}

/// A row of the standings. An arena's clients read `score` and `name`, and a Swiss's `points` and `username`.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessPlacing)]
pub struct Placing {
    pub rank: usize,
    pub name: String,
    pub username: String,
    pub rating: u16,
    pub score: u32,
    pub points: f64,
    /// The first of the tournament's.
    pub tie_break: f64,
    /// Until they have played, their rating.
    pub performance: i32,
    /// They have withdrawn, or paused.
    pub absent: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<ScoreSheet>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessSheet)]
pub struct ScoreSheet {
    /// A digit for each of the last 50 games, the latest first.
    pub scores: String,
    /// The next result counts double.
    pub fire: bool,
}

impl Placing {
    pub fn new(view: &TournamentView, place: &Row, with_sheet: bool) -> Self {
        let row = view.row(place);
        let rating = row.rating.unwrap_or(0);
        let over = row.card.iter().rev().filter(|game| game.kind != EncounterKind::Pending);
        let scores = || over.map(|game| (game.points as u32).to_string()).collect();
        Self {
            sheet: with_sheet.then(|| ScoreSheet { scores: scores(), fire: row.streak }),
            rank: row.rank,
            name: row.name.clone(),
            username: row.name,
            rating,
            score: row.points as u32,
            points: row.points,
            tie_break: place.tie_breaks.first().copied().flatten().unwrap_or(0.0),
            performance: view.sheet.performance(row.entrant, view.sight).unwrap_or(rating.into()),
            absent: row.withdrawn,
            team: row.team,
        }
    }
}

fn terms(tournament: &api::Tournament) -> (Terms, TournamentClock) {
    let control = tournament.time_control.and_then(Timing::control);
    let (limit, increment) = control.map_or((0, 0), |control| limit_and_increment(control, 1_000));
    let speed = control.and_then(|it| flagfall_game::TimeControl::new(it.base_ms, it.increment_ms).ok());
    let terms = Terms::new(tournament.mode, tournament.variant.into(), speed.map(|it| it.speed().into()), None);
    (terms, TournamentClock { limit, increment })
}

/// One that its arbiter starts by hand may start at any moment.
pub fn starts_at_ms(tournament: &api::Tournament) -> i64 {
    tournament.starts_at_ms.unwrap_or(tournament.server_now_ms)
}

fn seconds_until(tournament: &api::Tournament, at_ms: i64) -> i64 {
    (at_ms - tournament.server_now_ms).max(0) / 1_000
}

fn date(ms: i64) -> String {
    format!("{:.3}", jiff::Timestamp::from_millisecond(ms).unwrap_or_default())
}

impl From<&api::Tournament> for Verdicts {
    fn from(tournament: &api::Tournament) -> Self {
        let bounds = [("at least", tournament.rating_min), ("at most", tournament.rating_max)].into_iter();
        let conditions = bounds.filter_map(|(side, rating)| Some(format!("Rated {side} {}", rating?)));
        Self { accepted: true, list: conditions.map(|condition| Verdict { condition, verdict: "ok" }).collect() }
    }
}

impl ListedArena {
    pub fn new(tournament: &api::Tournament, bots_allowed: bool) -> Self {
        let (Terms { rated, variant, perf, .. }, clock) = terms(tournament);
        let status = match tournament.status {
            Status::Created => 10,
            Status::Running => 20,
            Status::Finished | Status::Cancelled => 30,
        };
        let (starts_at, duration_s) = (starts_at_ms(tournament), tournament.duration_s.unwrap_or(0));
        let finishes_at = starts_at + 1_000 * i64::from(duration_s);
        let head = ArenaHead {
            id: tournament.tournament_id.clone(),
            created_by: tournament.arbiter.to_lowercase(),
            system: "arena",
            full_name: tournament.name.clone(),
            minutes: duration_s.div_ceil(60),
            clock,
            rated,
            perf: ArenaPerf { label: perf, position: 0 },
            nb_players: tournament.players,
            status,
            is_started: status == 20,
            is_finished: status == 30,
            finishes_at,
            seconds_to_start: (status == 10).then(|| seconds_until(tournament, starts_at)),
            seconds_to_finish: (status == 20).then(|| seconds_until(tournament, finishes_at)),
            berserkable: true,
            bots_allowed,
            private: tournament.needs_code,
            min_rating: tournament.rating_min.map(|rating| Bound { rating }),
            max_rating: tournament.rating_max.map(|rating| Bound { rating }),
        };
        Self { head, variant, starts_at }
    }
}

impl Arena {
    /// With this page of the standings, counted from 1.
    pub fn new(view: &TournamentView, page: usize) -> Self {
        let tournament = view.tournament(0..0);
        let ListedArena { head, variant, starts_at } = ListedArena::new(&tournament, !view.sheet.head.plan.bars_bots);
        let rows = view.standings.rows.chunks(ROWS_A_PAGE).nth(page - 1).unwrap_or_default();
        Self {
            head,
            variant: variant.key,
            starts_at: date(starts_at),
            verdicts: (&tournament).into(),
            standing: Standing { page, players: rows.iter().map(|row| Placing::new(view, row, true)).collect() },
        }
    }
}

pub fn swiss_status(status: Status) -> &'static str {
    match status {
        Status::Created => "created",
        Status::Running => "started",
        Status::Finished | Status::Cancelled => "finished",
    }
}

impl Swiss {
    pub fn new(tournament: &api::Tournament, nb_ongoing: usize) -> Self {
        let (Terms { rated, variant, .. }, clock) = terms(tournament);
        let first_round = tournament.starts_at_ms.filter(|_| tournament.status == Status::Created);
        let next_round_at = tournament.next_round_at_ms.or(first_round);
        Self {
            id: tournament.tournament_id.clone(),
            created_by: tournament.arbiter.to_lowercase(),
            name: tournament.name.clone(),
            clock,
            rated,
            variant: variant.key,
            round: tournament.round,
            nb_rounds: tournament.rounds.unwrap_or(0),
            nb_players: tournament.players,
            nb_ongoing,
            status: swiss_status(tournament.status),
            starts_at: date(starts_at_ms(tournament)),
            verdicts: tournament.into(),
            next_round: next_round_at.map(|at| NextRound { at: date(at), in_s: seconds_until(tournament, at) }),
        }
    }
}
