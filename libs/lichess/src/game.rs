//! The lines of a game's stream.

use flagfall_api::{Color, GameView, Mode, Reason, Speed, Status, TimeControl};
use flagfall_game::StartPosition;
use serde::Serialize;
use utoipa::ToSchema;

use crate::Named;

/// What Lichess puts on the clocks of an untimed game.
const UNTIMED_MS: u32 = i32::MAX as u32;

/// What games and challenges alike say of how they are played.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessTerms)]
pub struct Terms {
    pub rated: bool,
    /// `correspondence` for an untimed game.
    pub speed: &'static str,
    pub variant: Label,
    pub perf: Label,
    /// `startpos`, or a FEN.
    pub initial_fen: String,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessLabel)]
pub struct Label {
    pub key: &'static str,
    pub name: &'static str,
}

impl Terms {
    pub fn new(mode: Mode, speed: Option<Speed>, fen: Option<&str>) -> Self {
        let (key, name) = match speed {
            Some(Speed::Bullet) => ("bullet", "Bullet"),
            Some(Speed::Blitz) => ("blitz", "Blitz"),
            Some(Speed::Rapid) => ("rapid", "Rapid"),
            Some(Speed::Classical) => ("classical", "Classical"),
            None => ("correspondence", "Correspondence"),
        };
        let variant = match fen {
            None => Label { key: "standard", name: "Standard" },
            Some(_) => Label { key: "fromPosition", name: "From Position" },
        };
        let initial_fen = fen.unwrap_or("startpos").into();
        Self { rated: mode == Mode::Rated, speed: key, variant, perf: Label { key, name }, initial_fen }
    }

    pub(super) fn of(game: &GameView) -> Self {
        let is_standard = game.initial_fen == StartPosition::default().to_string();
        Self::new(game.mode, game.speed, Some(&*game.initial_fen).filter(|_| !is_standard))
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
#[schema(as = LichessGameLine)]
pub enum GameLine {
    /// Always first.
    GameFull(Box<GameFull>),
    GameState(GameState),
    ChatLine {
        room: &'static str,
        username: String,
        text: String,
    },
    OpponentGone {
        gone: bool,
        #[serde(rename = "claimWinInSeconds", skip_serializing_if = "Option::is_none")]
        claim_win_in_seconds: Option<u32>,
    },
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessGameFull)]
pub struct GameFull {
    pub id: String,
    pub created_at: i64,
    #[serde(flatten)]
    pub terms: Terms,
    /// In milliseconds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<Clock>,
    pub white: Named,
    pub black: Named,
    /// A `gameState` line, with its `type`.
    #[schema(value_type = GameState)]
    pub state: GameLine,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessClock)]
pub struct Clock {
    pub initial: u32,
    pub increment: u32,
}

#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessGameState)]
pub struct GameState {
    /// All of them, in UCI notation and separated by spaces.
    pub moves: String,
    pub wtime: u32,
    pub btime: u32,
    pub winc: u32,
    pub binc: u32,
    /// `started`, `mate`, `resign`, `stalemate`, `draw`, `aborted`, `noStart`, `outoftime`, `timeout` (the opponent
    /// left) or `unknownFinish` (an arbiter named the winner).
    pub status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<Color>,
    pub wdraw: bool,
    pub bdraw: bool,
    pub wtakeback: bool,
    pub btakeback: bool,
}

pub(super) fn status(game: &GameView) -> &'static str {
    match game.reason {
        None => "started",
        Some(Reason::Checkmate) => "mate",
        Some(Reason::Resign) => "resign",
        Some(Reason::Stalemate) => "stalemate",
        Some(Reason::Timeout | Reason::TimeoutVsInsufficientMaterial) => "outoftime",
        Some(Reason::DisconnectForfeit) => "timeout",
        Some(Reason::Aborted) => "aborted",
        Some(Reason::NoFirstMove) => "noStart",
        Some(Reason::Adjudication) if winner(game).is_some() => "unknownFinish",
        Some(
            Reason::Agreement
            | Reason::InsufficientMaterial
            | Reason::Threefold
            | Reason::FiftyMoves
            | Reason::Adjudication,
        ) => "draw",
    }
}

pub(super) fn winner(game: &GameView) -> Option<Color> {
    match game.status {
        Status::WhiteWon => Some(Color::White),
        Status::BlackWon => Some(Color::Black),
        Status::Active | Status::Draw | Status::Aborted => None,
    }
}

impl Clock {
    pub(super) fn in_units_of(control: TimeControl, unit_ms: u32) -> Self {
        Self { initial: control.base_ms / unit_ms, increment: control.increment_ms / unit_ms }
    }
}

impl GameLine {
    pub fn full(game: &GameView) -> Self {
        Self::GameFull(Box::new(GameFull {
            id: game.game_id.clone(),
            created_at: game.created_at_ms,
            terms: Terms::of(game),
            clock: game.time_control.map(|control| Clock::in_units_of(control, 1)),
            white: (&game.white).into(),
            black: (&game.black).into(),
            state: Self::state(game),
        }))
    }

    pub fn state(game: &GameView) -> Self {
        let increment_ms = game.time_control.map_or(0, |control| control.increment_ms);
        Self::GameState(GameState {
            moves: game.moves.join(" "),
            wtime: game.clock.map_or(UNTIMED_MS, |clock| clock.white_ms),
            btime: game.clock.map_or(UNTIMED_MS, |clock| clock.black_ms),
            winc: increment_ms,
            binc: increment_ms,
            status: status(game),
            winner: winner(game),
            wdraw: game.draw_offer == Some(Color::White),
            bdraw: game.draw_offer == Some(Color::Black),
            wtakeback: game.takeback_offer == Some(Color::White),
            btakeback: game.takeback_offer == Some(Color::Black),
        })
    }
}
