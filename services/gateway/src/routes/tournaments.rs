//! Tournaments, for their players and their audience. [`directing`] has the arbiter's routes.

mod directing;

use std::ops::Range;

use axum::{
    body::Body as Stream,
    extract::State,
    http::{StatusCode, header::CONTENT_TYPE},
    response::IntoResponse,
};
use flagfall_api::{ApiError, JoinRequest, Tournament, TournamentList, TournamentRequest, TournamentView, media};
use flagfall_director::Sight;
use flagfall_formats::{
    pgn, sheet,
    text::{Encoding, NotText},
};
use flagfall_game::TournamentId;
use flagfall_http::{Body, Params, RawBody, Reply, Routes, Segment, Shows};
use flagfall_model::VisibleGame;
use serde::Deserialize;

use super::{
    auth::Anyone,
    bodies::{Encoded, Pgn, encode, paged},
    query::{page_size, parameter},
};
use crate::app::{
    Actor, App, Player,
    tournaments::{self, ListedTournament, RenderGame, Selection},
};

const PAGE: usize = 100;

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .post("/api/tournaments", Shows::NoGame, create)
        .get("/api/tournaments", Shows::PublicResults, list)
        .post("/api/tournaments/import", Shows::NoGame, import)
        .get("/api/tournaments/{tournament}", Shows::PublicResults, read)
        .post("/api/tournaments/{tournament}/join", Shows::NoGame, join)
        .post("/api/tournaments/{tournament}/withdraw", Shows::NoGame, withdraw)
        .get("/api/tournaments/{tournament}/rounds/{round}", Shows::PublicResults, round)
        .get("/api/tournaments/{tournament}/trf", Shows::PublicResults, trf)
        .get("/api/tournaments/{tournament}/pgn", Shows::PublicGames, games)
        .get("/api/tournaments/{tournament}/csv", Shows::PublicResults, table)
        .merge(directing::routes())
}

async fn page(app: &App, actor: &Actor, id: TournamentId, places: Range<usize>) -> Reply<Encoded> {
    let render = move |view: &TournamentView| {
        let shown = view.tournament(places);
        (encode(&shown), shown.standings.len())
    };
    Ok(Encoded(tournaments::read(app, actor, id, render).await?))
}

/// What an arbiter's command is answered with.
async fn first_page(app: &App, arbiter: Player, id: TournamentId) -> Reply<Encoded> {
    page(app, &Actor::Player(arbiter), id, 0..PAGE).await
}

async fn create(
    State(app): State<App>,
    player: Player,
    Body(body): Body<TournamentRequest>,
) -> Reply<(StatusCode, Encoded)> {
    let (plan, terms) = body.meaning();
    let id = tournaments::make(&app, &player, plan, terms).await?;
    Ok((StatusCode::CREATED, first_page(&app, player, id).await?))
}

#[derive(Deserialize)]
struct Saved {
    encoding: Option<String>,
}

async fn import(
    State(app): State<App>,
    player: Player,
    Params(saved): Params<Saved>,
    RawBody(file): RawBody,
) -> Reply<(StatusCode, Encoded)> {
    let encoding: Encoding = parameter("encoding", saved.encoding.as_deref())?.unwrap_or_default();
    let text = encoding.decode(&file).map_err(|NotText { line, encoding }| {
        ApiError::invalid("encoding", &format!("line {line} is not {encoding} text; name one such as windows-1252"))
    })?;
    let id = tournaments::import(&app, &player, text).await?;
    Ok((StatusCode::CREATED, first_page(&app, player, id).await?))
}

async fn list(State(app): State<App>, Anyone(actor): Anyone) -> Reply<Encoded> {
    let render = |listed: Vec<ListedTournament>, now| {
        let brief = |it: &ListedTournament| {
            Tournament::brief(&it.head, &it.arbiter_name, it.players, Sight::PublicAt(now), now)
        };
        encode(&TournamentList { tournaments: listed.iter().map(brief).collect() })
    };
    Ok(Encoded(tournaments::list(&app, &actor, "tournaments", render).await?))
}

#[derive(Deserialize)]
struct Page {
    limit: Option<u64>,
    cursor: Option<String>,
}

async fn read(
    State(app): State<App>,
    Anyone(actor): Anyone,
    Segment(id): Segment<TournamentId>,
    Params(wanted): Params<Page>,
) -> Reply<Encoded> {
    let from: usize = parameter("cursor", wanted.cursor.as_deref())?.unwrap_or(0);
    page(&app, &actor, id, from..from.saturating_add(page_size(wanted.limit, PAGE, 1_000)?)).await
}

async fn join(
    State(app): State<App>,
    player: Player,
    Segment(id): Segment<TournamentId>,
    Body(body): Body<JoinRequest>,
) -> Reply<StatusCode> {
    tournaments::join(&app, &player, id, body).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn withdraw(State(app): State<App>, player: Player, Segment(id): Segment<TournamentId>) -> Reply<StatusCode> {
    tournaments::withdraw(&app, &player, id).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn round(
    State(app): State<App>,
    Anyone(actor): Anyone,
    Segment((id, round)): Segment<(TournamentId, u32)>,
) -> Reply<Encoded> {
    Ok(Encoded(tournaments::round(&app, &actor, id, round, |round, _| encode(&round)).await?))
}

async fn trf(State(app): State<App>, Anyone(actor): Anyone, Segment(id): Segment<TournamentId>) -> Reply<String> {
    Ok(tournaments::file(&app, &actor, id, |view| view.sheet.trf(view.sight)).await??)
}

fn as_pgn(game: &VisibleGame, name: &str, (round, board): (u32, u32)) -> String {
    pgn::write_in_round(game, Some(name), format!("{round}.{board}"))
}

pub(super) async fn all_games(
    app: App,
    actor: Actor,
    id: TournamentId,
    selection: Selection,
    render: impl RenderGame,
) -> Reply<Stream> {
    paged(selection, move |selection| {
        let (app, actor) = (app.clone(), actor.clone());
        async move { tournaments::games(&app, &actor, id, selection, render).await }
    })
    .await
}

async fn games(
    State(app): State<App>,
    Anyone(actor): Anyone,
    Segment(id): Segment<TournamentId>,
) -> Reply<Pgn<Stream>> {
    Ok(Pgn(all_games(app, actor, id, Selection::default(), as_pgn).await?))
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Listing {
    #[default]
    Standings,
    CrossTable,
    Pairings,
}

#[derive(Deserialize)]
struct WantedTable {
    #[serde(default)]
    table: Listing,
}

async fn table(
    State(app): State<App>,
    Anyone(actor): Anyone,
    Segment(id): Segment<TournamentId>,
    Params(wanted): Params<WantedTable>,
) -> Reply<impl IntoResponse> {
    let render = move |view: &TournamentView| match wanted.table {
        Listing::Standings => sheet::tournament::standings(view, false),
        Listing::CrossTable => sheet::tournament::standings(view, true),
        Listing::Pairings => sheet::tournament::pairings(view),
    };
    Ok(([(CONTENT_TYPE, media::CSV)], tournaments::file(&app, &actor, id, render).await?))
}
