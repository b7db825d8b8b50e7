//! An arbiter's work: starting rounds, and ending games.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{
    self as api, Adjudication, ApiError, Board, BroadcastDelay, Code, GameList, GameView, Name, Round, RoundRequest,
    Tag, Viewer,
    sheet::{self, Faults, ListedPair, Pairings},
};
use flagfall_game::{ByColor, Game, GameId, Mode, Origin, Setup, Terms, TimeControl};
use flagfall_http::{Body, Params, RawBody, Reply, Routes, Segment, Shows};
use flagfall_link::Ask;
use flagfall_store::{Account, Admission, Kind, NewAuditEntry, NewGame, NewSeat};
use serde::Deserialize;

use super::{check_count, import::Reading, stated};
use crate::{
    App, Gateway,
    auth::Admin,
    routes::{no_such_player, parameter},
    starting::check_terms,
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/admin/games", Shows::AdminOnly, running)
        .post("/admin/games", Shows::AdminOnly, start_pairs)
        .post("/admin/rounds", Shows::AdminOnly, start_list)
        .post("/admin/games/{game}/end", Shows::AdminOnly, end)
}

fn terms(
    time_control: Option<TimeControl>,
    mode: Option<api::Mode>,
    delay: Option<BroadcastDelay>,
) -> Result<Terms, ApiError> {
    let mode = mode.map_or(Mode::Casual, Into::into);
    check_terms(Terms {
        timing: time_control.into(),
        mode,
        broadcast_delay_s: delay.unwrap_or_default().0,
        ..Terms::default()
    })
}

/// The account that was found under this name, if it may play on these terms.
fn entrant(name: &Name, found: Option<Account>, terms: &Terms) -> Result<Account, ApiError> {
    let account = found.ok_or_else(|| no_such_player(name))?;
    if account.admission != Admission::Admitted {
        Err(Code::Forbidden.because(format!("\"{name}\" is banned.")))
    } else if account.kind == Kind::Guest && terms.mode == Mode::Rated {
        Err(Code::Forbidden.because(format!("\"{name}\" is a guest, and plays casual games only.")))
    } else {
        Ok(account)
    }
}

impl Gateway {
    /// `entrants` are White and Black of each board in turn.
    async fn start_round(&self, entrants: &[Account], terms: Terms, tag: Option<Tag>) -> Result<Vec<Setup>, ApiError> {
        self.check_room()?;
        let tag = tag.map(|tag| tag.to_string());
        let seat = |it: &Account| NewSeat { player: it.id, device: None };
        let games = Vec::from_iter(entrants.as_chunks().0.iter().map(|[white, black]| NewGame {
            id: GameId::from_entropy(rand::random()),
            seats: ByColor { white, black }.map(seat),
            terms: terms.clone(),
            origin: Origin::Round,
            tag: tag.clone(),
        }));
        // A load test would bury every other entry.
        let audit = entrants.iter().any(|entrant| entrant.kind != Kind::Synthetic).then(|| {
            let event = tag.map(|tag| format!(", event: {tag}")).unwrap_or_default();
            NewAuditEntry::new("start_round", format!("boards: {}{event}", games.len()))
        });
        self.start_games(games, audit).await
    }
}

async fn start_pairs(
    State(app): State<App>,
    _: Admin,
    Body(round): Body<RoundRequest>,
) -> Reply<(StatusCode, Json<GameList>)> {
    check_count(round.pairs.len(), "pairs")?;
    let terms = terms(round.time_control.map(|wanted| wanted.0), round.mode, round.broadcast_delay_s)?;
    if let Some(pair) = round.pairs.iter().find(|pair| pair.white.folded() == pair.black.folded()) {
        return Err(Code::BadRequest.because(format!("\"{}\" is on both sides of one pair.", pair.white)).into());
    }
    let names = Vec::from_iter(round.pairs.iter().flat_map(|pair| [&pair.white, &pair.black]));
    let found = names.iter().zip(app.store.accounts_named(&names).await?);
    let entrants = found.map(|(name, found)| entrant(name, found, &terms)).collect::<Result<Vec<_>, _>>()?;
    let started = app.start_round(&entrants, terms, round.tag).await?;
    let now = app.clock.now();
    let games = started.into_iter().map(Game::new).map(|game| GameView::new(&game, game.clock_at(now), now)).collect();
    Ok((StatusCode::CREATED, Json(GameList { games })))
}

#[derive(Deserialize)]
struct Wanted {
    time_control: String,
    mode: Option<api::Mode>,
    tag: Option<Tag>,
    broadcast_delay_s: Option<BroadcastDelay>,
    #[serde(default)]
    simultaneous: bool,
}

async fn start_list(
    State(app): State<App>,
    _: Admin,
    Params(reading): Params<Reading>,
    Params(wanted): Params<Wanted>,
    RawBody(list): RawBody,
) -> Reply<Json<Round>> {
    // A query's bare `+` arrives as a space.
    let control = Vec::from_iter(wanted.time_control.replace('+', " ").split_whitespace()).join("+");
    let control = match &*control.to_lowercase() {
        "" => return Err(Code::BadRequest.because("Give a time_control such as 5+3, or untimed.").into()),
        "untimed" => None,
        timed => parameter("time control", Some(timed))?,
    };
    let terms = terms(control, wanted.mode, wanted.broadcast_delay_s)?;
    let pairings = if wanted.simultaneous { Pairings::Simultaneous } else { Pairings::OneGameEach };
    let list = reading.read(list, move |bytes, encoding| sheet::pairings(bytes, encoding, pairings)).await?;

    let mut seats = Vec::new();
    let mut byes = Vec::new();
    for (row, pair) in &list.rows {
        match pair {
            ListedPair::Game { white, black } => seats.extend([(*row, white), (*row, black)]),
            ListedPair::Bye(name) => byes.push(name.to_string()),
        }
    }
    check_count(seats.len() / 2, "pairs")?;
    let found = app.store.accounts_named(&Vec::from_iter(seats.iter().map(|&(_, name)| name))).await?;
    let mut entrants = Vec::new();
    let mut faults = Faults::default();
    for ((row, name), found) in seats.into_iter().zip(found) {
        match entrant(name, found, &terms) {
            Ok(account) => entrants.push(account),
            Err(error) => faults.add(row, error.message.trim_end_matches('.')),
        }
    }
    faults.check()?;

    let started = if reading.dry_run { Vec::new() } else { app.start_round(&entrants, terms, wanted.tag).await? };
    let boards = entrants.as_chunks().0.iter().enumerate().map(|(board, [white, black])| Board {
        white: white.name.clone(),
        black: black.name.clone(),
        game_id: started.get(board).map(|setup| setup.id.into()),
    });
    Ok(Json(Round { boards: boards.collect(), byes, ignored_columns: list.ignored_columns }))
}

async fn running(State(app): State<App>, _: Admin) -> Reply<Json<GameList>> {
    let ids = app.store.live_games(app.clock.now()).await?;
    Ok(Json(GameList { games: app.game_views(&ids, Viewer::Public).await? }))
}

async fn end(
    State(app): State<App>,
    _: Admin,
    Segment(game): Segment<GameId>,
    Body(Adjudication { result, reason }): Body<Adjudication>,
) -> Reply<StatusCode> {
    app.ask_owner(game, Ask::Adjudicate(result.into())).await?;
    let detail = format!("{}: {}", <&str>::from(result), stated(&reason));
    app.store
        .audit(NewAuditEntry {
            game: Some(game),
            ..NewAuditEntry::new("end_game", detail.trim_end_matches([':', ' ']))
        })
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
