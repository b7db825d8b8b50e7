//! Accounts and bots.

use axum::{
    Json,
    extract::State,
    http::header::CONTENT_TYPE,
    response::{IntoResponse, Response},
};
use flagfall_api::{
    Code, Name, Viewer,
    lichess::{Done, Grant, NDJSON, Named, OwnGame, Playing, Statuses, Tokens, User},
};
use flagfall_http::{Peer, RawBody, Reply, Segment};
use flagfall_store::TokenHash;

use super::{DONE, fields::Fields};
use crate::{
    App,
    auth::{Player, Visitor},
    routes::{page_size, players::MAX_LISTED_BOTS},
    streams::line,
};

const MAX_TOKENS: usize = 1_000;
const MAX_NAMES: usize = 100;

fn comma_separated<'a>(text: &'a str, most: usize, what: &str) -> Reply<Vec<&'a str>> {
    let items = Vec::from_iter(text.split(',').map(str::trim).filter(|item| !item.is_empty()));
    if items.len() > most {
        return Err(Code::BadRequest.because(format!("Ask about at most {most} {what} at once.")).into());
    }
    Ok(items)
}

/// It ignores `Authorization`, so that a client with a wrong token is told which one.
pub(super) async fn test_tokens(State(app): State<App>, peer: Peer, RawBody(body): RawBody) -> Reply<Json<Tokens>> {
    app.limits.visit(peer)?;
    let body = String::from_utf8_lossy(&body);
    let tokens = comma_separated(&body, MAX_TOKENS, "tokens")?;
    let hashes = Vec::from_iter(tokens.iter().map(|token| TokenHash::of(token)));
    let found = app.store.authenticate(&hashes).await?;
    let grants = hashes.iter().map(|hash| found.get(hash).map(|(_, account)| Grant::to(&account.name)));
    Ok(Json(Tokens(tokens.into_iter().map(String::from).zip(grants).collect())))
}

pub(super) async fn account(State(app): State<App>, Player { caller, .. }: Player) -> Reply<Json<User>> {
    Ok(Json(app.profile(caller.player).await?.into()))
}

pub(super) async fn user(State(app): State<App>, _: Visitor, Segment(name): Segment<Name>) -> Reply<Json<User>> {
    Ok(Json(app.profile(app.account_named(&name).await?.id).await?.into()))
}

pub(super) async fn playing(State(app): State<App>, Player { caller, .. }: Player) -> Reply<Json<Playing>> {
    let ids = app.running_games.ask(caller.player).await?;
    let games = app.game_views(&ids, Viewer::Player(caller.player)).await?;
    let now_playing = games.iter().map(|game| OwnGame::new(game, game.color_of(caller.player))).collect();
    Ok(Json(Playing { now_playing }))
}

pub(super) async fn statuses(State(app): State<App>, _: Visitor, fields: Fields) -> Reply<Json<Statuses>> {
    let asked = comma_separated(fields.text("ids").unwrap_or_default(), MAX_NAMES, "players")?;
    let names = Vec::<Name>::from_iter(asked.into_iter().filter_map(|name| name.parse().ok()));
    let accounts = Vec::from_iter(app.store.accounts_named(&Vec::from_iter(&names)).await?.into_iter().flatten());
    let online = app.store.online(&Vec::from_iter(accounts.iter().map(|account| account.id))).await?;
    let statuses = accounts.iter().map(|account| Named::with_presence(&account.player(), online.contains(&account.id)));
    Ok(Json(Statuses(statuses.collect())))
}

pub(super) async fn upgrade(State(app): State<App>, Player { session, caller }: Player) -> Reply<Json<Done>> {
    session.require_account("become bots")?;
    if !app.store.upgrade_to_bot(caller.player).await? {
        return Err(Code::Forbidden.because("This account has played games. Make a new one for the bot.").into());
    }
    app.sessions.forget(&session.token.hash).await;
    Ok(DONE)
}

pub(super) async fn online_bots(State(app): State<App>, _: Visitor, fields: Fields) -> Reply<Response> {
    let bots = app.online_bots(page_size(fields.get("nb")?, MAX_LISTED_BOTS, MAX_LISTED_BOTS)?).await?;
    let lines = Vec::from_iter(bots.into_iter().flat_map(|bot| line(&User::from(bot))));
    Ok(([(CONTENT_TYPE, NDJSON)], lines).into_response())
}
