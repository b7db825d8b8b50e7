//! Puzzles.

use axum::{Json, extract::State};
use flagfall_api::{self as api, ClientId, Puzzle, PuzzleAttempt, PuzzleBatch, PuzzleResult, PuzzleSource};
use flagfall_http::{Body, Params, Reply, Routes, Segment, Shows};
use serde::Deserialize;

use super::{
    auth::Anyone,
    query::{page_size, parameter},
};
use crate::app::{
    App, Player,
    puzzles::{self, PuzzleRecord, StoredPuzzle, Wish},
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/api/puzzles/next", Shows::SettledGames, next)
        .get("/api/puzzles/daily", Shows::SettledGames, daily)
        .get("/api/puzzles/{puzzle}", Shows::SettledGames, find)
        .post("/api/puzzles/{puzzle}/attempt", Shows::NoGame, attempt)
}

fn shown(StoredPuzzle { puzzle, plays, source }: StoredPuzzle) -> Puzzle {
    Puzzle {
        moves: puzzle.moves.split(' ').map(String::from).collect(),
        id: puzzle.id,
        fen: puzzle.fen,
        rating: puzzle.rating.into(),
        plays,
        themes: puzzle.themes.iter().collect(),
        source: source.map(|(game, plies, names)| PuzzleSource {
            game_id: game.into(),
            plies,
            white: names.white,
            black: names.black,
        }),
    }
}

fn shown_record(app: &App, PuzzleRecord { rating, streak, best_streak }: PuzzleRecord) -> api::PuzzleRecord {
    let provisional = rating.is_provisional(app.clock.now());
    api::PuzzleRecord { rating: rating.shown(), provisional, attempts: rating.games, streak, best_streak }
}

#[derive(Deserialize)]
struct Wanted {
    count: Option<u64>,
    theme: Option<String>,
    #[serde(default)]
    mine: bool,
    rating: Option<u16>,
    #[serde(default)]
    seed: u64,
}

async fn next(
    State(app): State<App>,
    Anyone(actor): Anyone,
    Params(wanted): Params<Wanted>,
) -> Reply<Json<PuzzleBatch>> {
    let wish = Wish {
        count: page_size(wanted.count, 1, 50)?,
        theme: parameter("theme", wanted.theme.as_deref())?,
        is_from_own_games: wanted.mine,
        rating: wanted.rating,
        seed: wanted.seed,
    };
    let (found, record) = puzzles::next(&app, &actor, wish).await?;
    Ok(Json(PuzzleBatch {
        puzzles: found.into_iter().map(shown).collect(),
        record: record.map(|it| shown_record(&app, it)),
    }))
}

async fn daily(State(app): State<App>, Anyone(actor): Anyone) -> Reply<Json<Puzzle>> {
    Ok(Json(shown(puzzles::daily(&app, &actor).await?)))
}

async fn find(State(app): State<App>, Anyone(actor): Anyone, Segment(id): Segment<ClientId>) -> Reply<Json<Puzzle>> {
    Ok(Json(shown(puzzles::find(&app, &actor, id.as_str()).await?)))
}

async fn attempt(
    State(app): State<App>,
    player: Player,
    Segment(id): Segment<ClientId>,
    Body(body): Body<PuzzleAttempt>,
) -> Reply<Json<PuzzleResult>> {
    let (solved, record, rating_change) = puzzles::attempt(&app, &player, id.as_str(), &body.moves).await?;
    Ok(Json(PuzzleResult { solved, rating_change, record: shown_record(&app, record) }))
}
