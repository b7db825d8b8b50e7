//! The lines of a game's stream.

use flagfall_api::{Color, GameView, Mode, Reason, Speed, Status, TimeControl, Timing};
use flagfall_game::{DAY_MS, Origin, RatingKey, Setup, Stakes, StartPosition, Variant, fen_of};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Named;

/// What Lichess puts on the clocks of an untimed game.
pub(super) const UNTIMED_MS: u32 = i32::MAX as u32;
/// What a clock that is all increment starts with. No other clock of Lichess's does.
pub const NO_LIMIT_MS: u32 = 3_000;

/// What games and challenges alike say of how they are played.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessTerms)]
pub struct Terms {
    pub rated: bool,
    /// `correspondence` for an untimed game too.
    pub speed: &'static str,
    pub variant: Label,
    pub perf: Label,
    /// `startpos`, or a FEN.
    pub initial_fen: String,
}

#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
#[schema(as = LichessLabel)]
pub struct Label {
    pub key: &'static str,
    pub name: &'static str,
    /// Of a `perf`, and always empty: Lichess's are letters of its own font.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub icon: Option<&'static str>,
}

/// Where a game came from.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[schema(as = LichessSource)]
pub enum Source {
    /// A challenge or a rematch.
    #[default]
    Friend,
    /// The queue.
    Lobby,
    /// An administrator's round.
    Api,
    Arena,
    /// Any other tournament.
    Swiss,
}

impl Source {
    pub fn of(setup: &Setup) -> Self {
        match setup.origin {
            Origin::Challenge | Origin::Rematch => Self::Friend,
            Origin::Queue => Self::Lobby,
            Origin::Round => Self::Api,
            Origin::Tournament if setup.terms.stakes() == Stakes::Berserkable => Self::Arena,
            Origin::Tournament => Self::Swiss,
        }
    }
}

impl Terms {
    pub fn new(mode: Mode, variant: Variant, speed: Option<Speed>, fen: Option<&str>) -> Self {
        let (key, name) = match speed {
            Some(Speed::Bullet) => ("bullet", "Bullet"),
            Some(Speed::Blitz) => ("blitz", "Blitz"),
            Some(Speed::Rapid) => ("rapid", "Rapid"),
            Some(Speed::Classical) => ("classical", "Classical"),
            Some(Speed::Correspondence) | None => ("correspondence", "Correspondence"),
        };
        let own = Label { key: variant_key(variant), name: variant.title(), icon: None };
        let (perf_key, perf_name) = if variant == Variant::Standard { (key, name) } else { (own.key, own.name) };
        let perf = Label { key: perf_key, name: perf_name, icon: Some("") };
        let variant = match (variant, fen) {
            (Variant::Standard, Some(_)) => Label { key: "fromPosition", name: "From Position", icon: None },
            _ => own,
        };
        let initial_fen = fen.unwrap_or("startpos").into();
        Self { rated: mode == Mode::Rated, speed: key, variant, perf, initial_fen }
    }

    pub(super) fn of(game: &GameView) -> Self {
        let variant = game.variant.into();
        let is_usual =
            variant != Variant::Chess960 && game.initial_fen == fen_of(&StartPosition::default().position(variant));
        Self::new(game.mode, variant, game.speed, Some(&*game.initial_fen).filter(|_| !is_usual))
    }
}

pub fn perf_key(key: RatingKey) -> &'static str {
    match key {
        RatingKey::Standard(speed) => speed.name(),
        RatingKey::Variant(variant) => variant_key(variant),
    }
}

/// The base time and the increment, as Lichess would name them.
pub(super) fn limit_and_increment(TimeControl { base_ms, increment_ms }: TimeControl, unit_ms: u32) -> (u32, u32) {
    let limit_ms = if base_ms == NO_LIMIT_MS && increment_ms > 0 { 0 } else { base_ms };
    (limit_ms / unit_ms, increment_ms / unit_ms)
}

/// The id of the game's tournament, if that is an arena.
pub(super) fn arena_of(game: &GameView) -> Option<String> {
    game.tournament_id.clone().filter(|_| game.berserkable)
}

pub(super) fn variant_key(variant: Variant) -> &'static str {
    match variant {
        Variant::KingOfTheHill => "kingOfTheHill",
        Variant::ThreeCheck => "threeCheck",
        Variant::RacingKings => "racingKings",
        one_word => one_word.name(),
    }
}

/// Lichess has whole days only.
pub(super) fn days_per_turn(timing: Option<Timing>) -> Option<u32> {
    match timing? {
        Timing::Correspondence(turn) => Some(turn.per_move_ms.div_ceil(DAY_MS)),
        Timing::Clock(_) => None,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub days_per_turn: Option<u32>,
    /// Of an arena.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament_id: Option<String>,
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
    /// In an export: what a side has for 40 moves.
    #[serde(rename = "totalTime", skip_serializing_if = "Option::is_none")]
    pub total_time: Option<u32>,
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
    /// left), `variantEnd` or `unknownFinish` (an arbiter named the winner).
    pub status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<Color>,
    pub wdraw: bool,
    pub bdraw: bool,
    pub wtakeback: bool,
    pub btakeback: bool,
}

/// How a game stands, by number and by name.
#[derive(Debug, Clone, Copy, Serialize, ToSchema)]
#[schema(as = LichessGameStatus)]
pub struct GameStatus {
    pub id: u8,
    pub name: &'static str,
}

pub(super) fn status(game: &GameView) -> GameStatus {
    let (id, name) = match game.reason {
        None => (20, "started"),
        Some(Reason::Aborted) => (25, "aborted"),
        Some(Reason::Checkmate) => (30, "mate"),
        Some(Reason::Resign) => (31, "resign"),
        Some(Reason::Stalemate) => (32, "stalemate"),
        Some(Reason::DisconnectForfeit) => (33, "timeout"),
        Some(Reason::Timeout | Reason::TimeoutVsInsufficientMaterial) => (35, "outoftime"),
        Some(Reason::NoFirstMove | Reason::Forfeit) => (37, "noStart"),
        Some(Reason::Adjudication) if winner(game).is_some() => (38, "unknownFinish"),
        Some(Reason::VariantEnd) => (60, "variantEnd"),
        Some(
            Reason::Agreement
            | Reason::InsufficientMaterial
            | Reason::Threefold
            | Reason::FiftyMoves
            | Reason::Adjudication,
        ) => (34, "draw"),
    };
    GameStatus { id, name }
}

pub(super) fn winner(game: &GameView) -> Option<Color> {
    match game.status {
        Status::WhiteWon => Some(Color::White),
        Status::BlackWon => Some(Color::Black),
        Status::Active | Status::Draw | Status::Aborted => None,
    }
}

impl Clock {
    pub(super) fn in_units_of(game: &GameView, unit_ms: u32) -> Option<Self> {
        let (initial, increment) = limit_and_increment(game.time_control?.control()?, unit_ms);
        Some(Self { initial, increment, total_time: None })
    }
}

impl GameLine {
    pub fn full(game: &GameView) -> Self {
        Self::GameFull(Box::new(GameFull {
            id: game.game_id.clone(),
            created_at: game.created_at_ms,
            terms: Terms::of(game),
            clock: Clock::in_units_of(game, 1),
            days_per_turn: days_per_turn(game.time_control),
            tournament_id: arena_of(game),
            white: (&game.white).into(),
            black: (&game.black).into(),
            state: Self::state(game),
        }))
    }

    pub fn state(game: &GameView) -> Self {
        let increment_ms = Clock::in_units_of(game, 1).map_or(0, |clock| clock.increment);
        Self::GameState(GameState {
            moves: game.moves.join(" "),
            wtime: game.clock.map_or(UNTIMED_MS, |clock| clock.white_ms),
            btime: game.clock.map_or(UNTIMED_MS, |clock| clock.black_ms),
            winc: increment_ms,
            binc: increment_ms,
            status: status(game).name,
            winner: winner(game),
            wdraw: game.draw_offer == Some(Color::White),
            bdraw: game.draw_offer == Some(Color::Black),
            wtakeback: game.takeback_offer == Some(Color::White),
            btakeback: game.takeback_offer == Some(Color::Black),
        })
    }
}
