//! One of the player's own games, in brief: in their list, and on their event stream.

use flagfall_api::{Color, GameView, Status};
use flagfall_game::{self as game, Moment, PlayerId};
use flagfall_model::VisibleGame;
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    GameStatus, Label, Named, Source, Terms,
    game::{UNTIMED_MS, arena_of, status, winner},
};

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessOwnGame)]
pub struct OwnGame {
    pub id: String,
    pub game_id: String,
    pub full_id: String,
    pub rated: bool,
    pub speed: &'static str,
    pub variant: Label,
    /// The speed, or the variant.
    pub perf: &'static str,
    /// `startpos`, or a FEN.
    pub initial_fen: String,
    pub source: Source,
    pub status: OwnStatus,
    pub color: Color,
    pub fen: String,
    /// Empty before the first.
    pub last_move: String,
    pub has_moved: bool,
    pub is_my_turn: bool,
    pub seconds_left: u32,
    pub rating: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating_diff: Option<i32>,
    pub opponent: Opponent,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub winner: Option<Color>,
    pub compat: Compat,
    /// Of an arena.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tournament_id: Option<String>,
    /// Of any other tournament.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub swiss_id: Option<String>,
}

/// An event has the whole status, and the list of one's games only its name.
#[derive(Debug, Serialize, ToSchema)]
#[serde(untagged)]
#[schema(as = LichessOwnGameStatus)]
pub enum OwnStatus {
    Whole(GameStatus),
    Name(&'static str),
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessOpponent)]
pub struct Opponent {
    pub id: String,
    pub username: String,
    pub rating: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating_diff: Option<i32>,
}

/// Which of the two APIs may play a game.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = LichessCompat)]
pub struct Compat {
    pub bot: bool,
    pub board: bool,
}

impl Compat {
    pub const BOTH: Self = Self { bot: true, board: true };
}

impl OwnGame {
    pub fn new(game: &GameView, color: Color, source: Source) -> Self {
        let side = game::Color::from(color);
        let (own, other) = (game.side(color), game.side((!side).into()));
        let Named { id, name: username, .. } = other.into();
        let Terms { rated, speed, variant, perf, initial_fen } = Terms::of(game);
        Self {
            id: game.game_id.clone(),
            game_id: game.game_id.clone(),
            full_id: game.game_id.clone(),
            rated,
            speed,
            variant,
            perf: perf.key,
            initial_fen,
            source,
            status: OwnStatus::Whole(status(game)),
            color,
            fen: game.fen.clone(),
            last_move: game.moves.last().cloned().unwrap_or_default(),
            has_moved: game.moves.len() > usize::from(game.turn == color),
            is_my_turn: game.status == Status::Active && game.turn == color,
            seconds_left: game.clock.map_or(UNTIMED_MS, |clock| side.fold_wb(clock.white_ms, clock.black_ms)) / 1_000,
            rating: own.rating,
            rating_diff: own.rating_change,
            opponent: Opponent { id, username, rating: other.rating, rating_diff: other.rating_change },
            winner: winner(game),
            compat: Compat::BOTH,
            tournament_id: arena_of(game),
            swiss_id: game.tournament_id.clone().filter(|_| !game.berserkable),
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = LichessPlaying)]
pub struct Playing {
    /// Of all their games, listed or not.
    pub nb_my_turn: usize,
    /// The most urgent first.
    pub now_playing: Vec<OwnGame>,
}

impl Playing {
    pub fn new(games: &[VisibleGame], player: PlayerId, most: usize, now: Moment) -> Self {
        let mut now_playing = Vec::from_iter(games.iter().map(|visible| {
            let game = GameView::of(visible, now);
            let brief = OwnGame::new(&game, game.color_of(player), Source::of(visible.game.setup()));
            OwnGame { status: OwnStatus::Name(status(&game).name), ..brief }
        }));
        now_playing.sort_by_key(|game| (!game.is_my_turn, game.seconds_left));
        let nb_my_turn = now_playing.iter().filter(|game| game.is_my_turn).count();
        now_playing.truncate(most);
        Self { nb_my_turn, now_playing }
    }
}
