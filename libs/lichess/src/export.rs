//! An exported game, as JSON.

use flagfall_api::{Color, GameView, Side};
use flagfall_game::Moment;
use flagfall_model::VisibleGame;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    Clock, Named, Source, Terms,
    game::{days_per_turn, status, winner},
};

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessExport)]
pub struct Export {
    pub id: String,
    pub rated: bool,
    pub variant: &'static str,
    pub speed: &'static str,
    pub perf: &'static str,
    pub created_at: i64,
    pub last_move_at: i64,
    pub status: &'static str,
    pub source: Source,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<Color>,
    pub players: ExportedPlayers,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial_fen: Option<String>,
    /// In SAN, separated by spaces. Only `moves=false` leaves them out.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = String, required)]
    pub moves: Option<String>,
    /// The mover's time after each move, in hundredths of a second.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clocks: Option<Vec<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pgn: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_fen: Option<String>,
    /// In seconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<Clock>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days_per_turn: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arena_tour: Option<Tour>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swiss_tour: Option<Tour>,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessTour)]
pub struct Tour {
    pub id: String,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessExportedPlayers)]
pub struct ExportedPlayers {
    pub white: ExportedPlayer,
    pub black: ExportedPlayer,
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessExportedPlayer)]
pub struct ExportedPlayer {
    pub user: Named,
    pub rating: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating_diff: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provisional: Option<bool>,
}

impl From<&Side> for ExportedPlayer {
    fn from(side: &Side) -> Self {
        let user = Named::from(side);
        Self { rating: side.rating, rating_diff: side.rating_change, provisional: user.provisional, user }
    }
}

impl Export {
    /// With all that may be left out, but for the PGN.
    pub fn new(visible: &VisibleGame) -> Self {
        // It shows no running clock, so any time will do.
        let game = GameView::new(&visible.game, None, Moment(0)).with_rating_changes(visible.rating_changes);
        let (setup, plies) = (visible.game.setup(), visible.game.plies());
        let Terms { rated, speed, variant, perf, .. } = Terms::of(&game);
        let source = Source::of(setup);
        let tour = |of| game.tournament_id.clone().filter(|_| source == of).map(|id| Tour { id });
        let mut last_mover = visible.game.turn();
        let mut clocks = Vec::from_iter(plies.iter().rev().map(|ply| {
            last_mover = !last_mover;
            ply.left_ms[last_mover] / 10
        }));
        clocks.reverse();
        let with_total = |clock: Clock| Clock { total_time: Some(clock.initial + 40 * clock.increment), ..clock };
        Self {
            rated,
            variant: variant.key,
            speed,
            perf: perf.key,
            created_at: game.created_at_ms,
            last_move_at: plies.last().map_or(game.created_at_ms, |ply| ply.at.0),
            status: status(&game).name,
            source,
            winner: winner(&game),
            players: ExportedPlayers { white: (&game.white).into(), black: (&game.black).into() },
            initial_fen: setup.terms.fen(),
            moves: Some(Vec::from_iter(plies.iter().map(|ply| ply.san.to_string())).join(" ")),
            clocks: setup.terms.timing.is_live().then_some(clocks),
            pgn: None,
            clock: Clock::in_units_of(&game, 1_000).map(with_total),
            days_per_turn: days_per_turn(game.time_control),
            arena_tour: tour(Source::Arena),
            swiss_tour: tour(Source::Swiss),
            last_fen: Some(game.fen),
            id: game.game_id,
        }
    }
}
