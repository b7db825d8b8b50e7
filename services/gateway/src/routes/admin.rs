//! The admin listener's routes.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{
    ApiError, Code, GameList, GameView, MadePlayer, MadePlayers, PlayersRequest, Removed, RoundRequest, TrafficGame,
    TrafficPage,
};
use flagfall_game::{ByColor, Game, GameId, Mode, Moment, Origin};
use flagfall_http::{Body, Params, Reply, Routes, Shows};
use flagfall_store::{Cursor, Kind, NewGame, Sitter, Terms};
use serde::Deserialize;

use super::{account::new_player, challenges::check_terms, no_such_player, parameter};
use crate::{App, auth::Admin};

const MAX_AT_ONCE: usize = 1_000;
const TRAFFIC_PAGE: usize = 200;

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .post("/admin/players", Shows::AdminOnly, make_players)
        .delete("/admin/players/synthetic", Shows::AdminOnly, remove_synthetic_players)
        .post("/admin/games", Shows::AdminOnly, start_round)
        .get("/admin/traffic", Shows::AdminOnly, traffic)
}

fn check_count(count: usize, what: &str) -> Result<(), ApiError> {
    if (1..=MAX_AT_ONCE).contains(&count) {
        Ok(())
    } else {
        Err(Code::BadRequest.because(format!("Send from 1 to {MAX_AT_ONCE} {what} at once.")))
    }
}

async fn make_players(
    State(app): State<App>,
    _: Admin,
    Body(body): Body<PlayersRequest>,
) -> Reply<(StatusCode, Json<MadePlayers>)> {
    check_count(body.players.len(), "players")?;
    let made = body.players.into_iter().map(|wanted| {
        let kind = if wanted.synthetic == Some(true) { Kind::Synthetic } else { Kind::Member };
        new_player(wanted.name, kind, wanted.rating.unwrap_or_default())
    });
    let (players, tokens): (Vec<_>, Vec<_>) = made.unzip();
    app.create_players(&players).await?;
    let made = players.iter().zip(tokens);
    let players =
        made.map(|(player, token)| MadePlayer { id: player.id.to_string(), name: player.name.to_string(), token });
    Ok((StatusCode::CREATED, Json(MadePlayers { players: players.collect() })))
}

async fn remove_synthetic_players(State(app): State<App>, _: Admin) -> Reply<Json<Removed>> {
    Ok(Json(Removed { removed: app.store.remove_synthetic_players().await? }))
}

async fn start_round(
    State(app): State<App>,
    _: Admin,
    Body(round): Body<RoundRequest>,
) -> Reply<(StatusCode, Json<GameList>)> {
    check_count(round.pairs.len(), "pairs")?;
    let terms = check_terms(Terms {
        time_control: round.time_control.map(|wanted| wanted.0),
        mode: round.mode.map_or(Mode::Casual, Into::into),
        start: Default::default(),
        broadcast_delay_s: round.broadcast_delay_s.unwrap_or_default().0,
    })?;
    app.check_room()?;
    let names = Vec::from_iter(round.pairs.iter().flat_map(|pair| [&pair.white, &pair.black]));
    let mut sitters = Vec::new();
    for (name, account) in names.iter().zip(app.store.accounts_named(&names).await?) {
        let account = account.ok_or_else(|| no_such_player(name))?;
        if account.kind == Kind::Guest && terms.mode == Mode::Rated {
            return Err(Code::Forbidden.because(format!("\"{name}\" is a guest, and plays casual games only.")).into());
        }
        sitters.push(Sitter { player: account.id, device: None });
    }
    let mut games = Vec::new();
    for (pair, &[white, black]) in round.pairs.iter().zip(sitters.as_chunks().0) {
        if white.player == black.player {
            return Err(Code::BadRequest.because(format!("\"{}\" is on both sides of one pair.", pair.white)).into());
        }
        games.push(NewGame {
            id: GameId::from_entropy(rand::random()),
            sitters: ByColor { white, black },
            terms: terms.clone(),
            origin: Origin::Round,
            tag: round.tag.as_ref().map(ToString::to_string),
        });
    }
    let (started, now) = (app.start_games(games).await?, app.clock.now());
    let games = started.into_iter().map(Game::new).map(|game| GameView::new(&game, game.clock_at(now), now)).collect();
    Ok((StatusCode::CREATED, Json(GameList { games })))
}

#[derive(Deserialize)]
struct Span {
    from_ms: Option<i64>,
    to_ms: Option<i64>,
    cursor: Option<String>,
}

async fn traffic(State(app): State<App>, _: Admin, Params(span): Params<Span>) -> Reply<Json<TrafficPage>> {
    let start = Cursor { created_at: Moment(span.from_ms.unwrap_or(0)), game: GameId::from_entropy(0) };
    let after = parameter("cursor", span.cursor.as_deref())?.unwrap_or(start);
    let places = app.store.games_between(after, Moment(span.to_ms.unwrap_or(i64::MAX)), TRAFFIC_PAGE).await?;
    let records = app.store.records(&Vec::from_iter(places.iter().map(|place| place.game))).await?;
    let games = records.into_iter().filter_map(|record| Game::replay(record.setup, &record.events).ok());
    let next_cursor = places.get(TRAFFIC_PAGE - 1).map(ToString::to_string);
    Ok(Json(TrafficPage { games: games.map(|game| TrafficGame::new(&game)).collect(), next_cursor }))
}
