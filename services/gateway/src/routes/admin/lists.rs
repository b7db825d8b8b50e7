//! The routes whose body is a spreadsheet: a member list, a pairing list, or puzzles.

use axum::{Json, extract::State};
use bytes::Bytes;
use flagfall_api::{
    self as api, ApiError, Board, BroadcastDelay, ClientId, Code, Import, Label, ListPreview, Mode, Tag,
};
use flagfall_formats::sheet::{self, Columns, Encoding, ListedPair, Pairings};
use flagfall_game::{ByColor, Terms, TimeControl, Timing};
use flagfall_http::{Params, RawBody, Reply, Routes, Shows};
use serde::Deserialize;

use super::request::{check_count, strict, terms};
use crate::{
    app::{
        App,
        imports::{self, Manner},
        puzzles,
        rounds::{self, Round},
    },
    routes::{auth::Staff, query::parameter},
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .post("/members", Shows::AdminOnly, import)
        .post("/list-preview", Shows::AdminOnly, preview)
        .post("/puzzles", Shows::AdminOnly, import_puzzles)
        .post("/rounds", Shows::AdminOnly, start_round)
}

/// The query of a route whose body is a list.
#[derive(Deserialize)]
struct Reading {
    encoding: Option<String>,
    #[serde(default)]
    dry_run: bool,
}

impl Reading {
    /// Off the thread that carries moves, since a list may have megabytes.
    async fn read<T: Send + 'static>(
        &self,
        list: Bytes,
        read: impl FnOnce(&[u8], Encoding) -> Result<T, ApiError> + Send + 'static,
    ) -> Result<T, ApiError> {
        let encoding = parameter("encoding", self.encoding.as_deref())?.unwrap_or_default();
        tokio::task::spawn_blocking(move || read(&list, encoding)).await.map_err(|_| ApiError::unavailable())?
    }
}

#[derive(Deserialize)]
struct WantedImport {
    #[serde(default)]
    update: bool,
    columns: Option<String>,
    group: Option<String>,
}

async fn import(
    State(app): State<App>,
    Staff(actor): Staff,
    Params(reading): Params<Reading>,
    Params(wanted): Params<WantedImport>,
    RawBody(list): RawBody,
) -> Reply<Json<Import>> {
    imports::check_importer(&actor)?;
    let group: Option<Label> = parameter("group", wanted.group.as_deref())?;
    let columns = match wanted.columns {
        Some(meanings) => {
            let meanings = meanings.split(',').map(|meaning| meaning.trim().parse()).collect::<Result<_, _>>();
            let known = "each is name, first_name, last_name, rating, password, group or ignore";
            Columns::Assigned(meanings.map_err(|_| ApiError::invalid("columns", known))?)
        }
        None if wanted.update => Columns::WithGroups,
        None => Columns::ByHeading,
    };
    let mut list = reading.read(list, move |bytes, encoding| sheet::members(bytes, encoding, &columns)).await?;
    list.rows.iter_mut().for_each(|(_, member)| member.groups.extend(group.clone()));
    let manner = Manner { is_dry_run: reading.dry_run, updates: wanted.update };
    let members = imports::import(&app, &actor, list.rows, manner).await?;
    Ok(Json(Import { members, ignored_columns: list.ignored_columns }))
}

async fn preview(
    Staff(actor): Staff,
    Params(reading): Params<Reading>,
    RawBody(list): RawBody,
) -> Reply<Json<ListPreview>> {
    imports::check_importer(&actor)?;
    Ok(Json(reading.read(list, sheet::preview).await?))
}

#[derive(Deserialize)]
struct Part {
    #[serde(default)]
    continued: bool,
}

async fn import_puzzles(
    State(app): State<App>,
    Staff(actor): Staff,
    Params(part): Params<Part>,
    RawBody(rows): RawBody,
) -> Reply<Json<api::PuzzleImport>> {
    Ok(Json(puzzles::import(&app, &actor, rows, part.continued).await?))
}

#[derive(Deserialize)]
struct WantedRound {
    time_control: String,
    variant: Option<String>,
    mode: Option<Mode>,
    tag: Option<Tag>,
    broadcast_delay_s: Option<BroadcastDelay>,
    #[serde(default)]
    simultaneous: bool,
    strict: Option<bool>,
    no_show_s: Option<u16>,
    idempotency_key: Option<ClientId>,
}

fn timing(text: &str) -> Result<Timing, ApiError> {
    // A query's bare `+` arrives as a space.
    match &*Vec::from_iter(text.replace('+', " ").split_whitespace()).join("+").to_lowercase() {
        "" => Err(Code::BadRequest.because("Give a time_control such as 5+3 or 3d, or untimed.")),
        "untimed" => Ok(Timing::Untimed),
        days if days.contains('d') => parameter("time control", Some(text)).map(Option::unwrap_or_default),
        timed => parameter::<TimeControl>("time control", Some(timed)).map(Into::into),
    }
}

async fn start_round(
    State(app): State<App>,
    Staff(actor): Staff,
    Params(reading): Params<Reading>,
    Params(wanted): Params<WantedRound>,
    RawBody(list): RawBody,
) -> Reply<Json<api::Round>> {
    imports::check_importer(&actor)?;
    let variant = parameter("variant", wanted.variant.as_deref())?.unwrap_or_default();
    let terms = terms(variant, timing(&wanted.time_control)?, wanted.mode, wanted.broadcast_delay_s);
    let terms = Terms { strict: strict(wanted.strict, wanted.no_show_s)?, ..terms };
    let round = Round { terms, tag: wanted.tag, region: None, key: wanted.idempotency_key };
    let pairings = if wanted.simultaneous { Pairings::Simultaneous } else { Pairings::OneGameEach };
    let list = reading.read(list, move |bytes, encoding| sheet::pairings(bytes, encoding, pairings)).await?;

    let mut rows = Vec::new();
    let mut byes = Vec::new();
    let mut not_paired = Vec::new();
    for (row, pair) in &list.rows {
        match pair {
            ListedPair::Game { white, black } => rows.push((*row, ByColor { white, black })),
            ListedPair::Bye(name) => byes.push((*row, name)),
            ListedPair::NotPaired(name) => not_paired.push(name.to_string()),
        }
    }
    check_count(rows.len(), "pairs")?;
    let (boards, scoring) = rounds::seat_list(&app, &actor, &round, &rows, &byes).await?;
    let already_playing = rounds::already_playing(&app, &round, &boards).await?;
    let started =
        if reading.dry_run { Vec::new() } else { rounds::start(&app, &actor, &round, &boards, &scoring).await? };
    let boards = boards.into_iter().enumerate().map(|(board, ByColor { white, black })| Board {
        white: white.name,
        black: black.name,
        game_id: started.get(board).map(|setup| setup.id.into()),
    });
    let byes = byes.into_iter().map(|(_, name)| name.to_string()).collect();
    let ignored_columns = list.ignored_columns;
    Ok(Json(api::Round { boards: boards.collect(), byes, not_paired, already_playing, ignored_columns }))
}
