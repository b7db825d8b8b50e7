//! Accounts and bots.

use axum::{Json, extract::State, http::header::CONTENT_TYPE, response::IntoResponse};
use flagfall_api::{Code, GameList, Name, Profile, media::NDJSON};
use flagfall_game::PlayerId;
use flagfall_http::{Peer, RawBody, Reply, Segment};
use flagfall_lichess::{Done, Grant, Named, OwnGame, Playing, Statuses, Tokens, User};

use super::{fields::Fields, stream::line};
use crate::{
    app::{
        App, Player, accounts, games, identity,
        players::{self, MAX_LISTED_BOTS},
    },
    routes::{
        auth::Anyone,
        bodies::{Encoded, encode},
        query::page_size,
    },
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
    let body = String::from_utf8_lossy(&body);
    let tokens = comma_separated(&body, MAX_TOKENS, "tokens")?;
    let holders = identity::holders(&app, peer, &tokens).await?;
    let grants = holders.into_iter().map(|holder| holder.map(|account| Grant::to(&account.name)));
    Ok(Json(Tokens(tokens.into_iter().map(String::from).zip(grants).collect())))
}

async fn shown(app: &App, player: PlayerId) -> Reply<Json<User>> {
    let (account, ratings) = players::rated(app, player).await?;
    Ok(Json(Profile::new(&account, &ratings, app.clock.now()).into()))
}

pub(super) async fn account(State(app): State<App>, player: Player) -> Reply<Json<User>> {
    shown(&app, player.id()).await
}

pub(super) async fn user(State(app): State<App>, _: Anyone, Segment(name): Segment<Name>) -> Reply<Json<User>> {
    shown(&app, players::named(&app, &name).await?.id).await
}

pub(super) async fn playing(State(app): State<App>, player: Player) -> Reply<Encoded> {
    let id = player.id();
    let render = move |games: Vec<_>, now| {
        let games = GameList::of(&games, now).games;
        encode(&Playing { now_playing: games.iter().map(|game| OwnGame::new(game, game.color_of(id))).collect() })
    };
    Ok(Encoded(games::running(&app, &player, render).await?))
}

pub(super) async fn statuses(State(app): State<App>, _: Anyone, fields: Fields) -> Reply<Json<Statuses>> {
    let asked = comma_separated(fields.text("ids").unwrap_or_default(), MAX_NAMES, "players")?;
    let names = Vec::<Name>::from_iter(asked.into_iter().filter_map(|name| name.parse().ok()));
    let found = players::presence(&app, &names).await?.into_iter();
    Ok(Json(Statuses(found.map(|(person, online)| Named::with_presence(&person.into(), online)).collect())))
}

pub(super) async fn upgrade(State(app): State<App>, player: Player) -> Reply<Json<Done>> {
    accounts::become_bot(&app, &player).await?;
    Ok(Json(Done::OK))
}

pub(super) async fn online_bots(
    State(app): State<App>,
    Anyone(actor): Anyone,
    fields: Fields,
) -> Reply<impl IntoResponse> {
    let limit = page_size(fields.get("nb")?, MAX_LISTED_BOTS, MAX_LISTED_BOTS)?;
    let render = |bots: Vec<_>, now| {
        bots.iter().flat_map(|(account, ratings)| line(&User::from(Profile::new(account, ratings, now)))).collect()
    };
    Ok(([(CONTENT_TYPE, NDJSON)], players::online_bots(&app, &actor, "bot lines", limit, render).await?))
}
