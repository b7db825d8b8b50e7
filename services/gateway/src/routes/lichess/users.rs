//! Accounts and bots.

use std::collections::HashMap;

use axum::{Json, extract::State, http::header::CONTENT_TYPE, response::IntoResponse};
use flagfall_api::{self as api, Code, Name, media::NDJSON};
use flagfall_game::PlayerId;
use flagfall_http::{Peer, RawBody, Reply, Segment};
use flagfall_lichess::{AtBoard, Done, Grant, Named, Playing, Statuses, Tokens, User};

use super::{
    fields::{Fields, OFF},
    site_url::SiteUrl,
    stream::line,
};
use crate::{
    app::{
        App, Player, accounts,
        careers::{self, Whereabouts},
        games, identity, players,
    },
    routes::{
        auth::Anyone,
        bodies::{Encoded, encode},
    },
};

const MAX_TOKENS: usize = 1_000;
/// The usual lengths of two lists, and the greatest.
const LISTED_GAMES: (usize, usize) = (9, 50);
const LISTED_BOTS: (usize, usize) = (100, 512);

/// It ignores `Authorization`, so that a client with a wrong token is told which one.
pub(super) async fn test_tokens(State(app): State<App>, peer: Peer, RawBody(body): RawBody) -> Reply<Json<Tokens>> {
    let body = String::from_utf8_lossy(&body);
    let tokens = Vec::from_iter(body.split(',').map(str::trim).filter(|token| !token.is_empty()));
    if tokens.len() > MAX_TOKENS {
        return Err(Code::BadRequest.because(format!("Ask about at most {MAX_TOKENS} tokens at once.")).into());
    }
    let holders = identity::holders(&app, peer, &tokens).await?;
    let grants = holders
        .into_iter()
        .map(|holder| holder.map(|(token, account)| Grant::to(&account.name, token.scopes.as_deref())));
    Ok(Json(Tokens(tokens.into_iter().map(String::from).zip(grants).collect())))
}

async fn shown(app: &App, SiteUrl(site): SiteUrl, player: PlayerId) -> Reply<Json<User>> {
    let (account, ratings) = players::rated(app, player).await?;
    let user = User::new(&account, &ratings, &careers::progress(app, player).await?, app.clock.now());
    let name = String::from_iter(form_urlencoded::byte_serialize(account.name.as_bytes())).replace('+', "%20");
    Ok(Json(User { url: Some(format!("{site}/player/{name}")), ..user }))
}

pub(super) async fn account(State(app): State<App>, player: Player, site: SiteUrl) -> Reply<Json<User>> {
    shown(&app, site, player.id()).await
}

pub(super) async fn user(
    State(app): State<App>,
    _: Anyone,
    site: SiteUrl,
    Segment(name): Segment<Name>,
    fields: Fields,
) -> Reply<Json<User>> {
    // `trophies`, `profile` and `fideId` add what a player has of these, and nobody has any.
    fields.refuse(&[("rank", OFF, "read the ranks from /api/leaderboards")])?;
    shown(&app, site, players::named(&app, &name).await?.id).await
}

pub(super) async fn playing(State(app): State<App>, player: Player, fields: Fields) -> Reply<Encoded> {
    let (id, most) = (player.id(), fields.count("nb", LISTED_GAMES.0, LISTED_GAMES.1)?);
    let render = move |games: Vec<_>, now| encode(&Playing::new(&games, id, most, now));
    Ok(Encoded(games::running(&app, &player, render).await?))
}

/// `withSignal` asks for what is available, and no signal is.
pub(super) async fn statuses(State(app): State<App>, _: Anyone, fields: Fields) -> Reply<Json<Statuses>> {
    let (with_ids, with_metas) = (fields.flag("withGameIds")?, fields.flag("withGameMetas")?);
    let status = |Whereabouts { person, is_online, game }| Named {
        online: Some(is_online),
        playing_id: game.as_ref().filter(|_| with_ids && !with_metas).map(|game| game.place.game.into()),
        playing: game
            .map(|game| if with_metas { AtBoard::game(game.place.game, &game.terms) } else { AtBoard::Flag(true) }),
        ..api::Player::from(person).into()
    };
    let found = careers::whereabouts(&app, fields.text("ids").unwrap_or_default()).await?;
    Ok(Json(Statuses(found.into_iter().map(status).collect())))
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
    let limit = fields.count("nb", LISTED_BOTS.0, LISTED_BOTS.1)?;
    let render = |bots: Vec<_>, now| {
        bots.iter().flat_map(|(account, ratings)| line(&User::new(account, ratings, &HashMap::new(), now))).collect()
    };
    Ok(([(CONTENT_TYPE, NDJSON)], players::online_bots(&app, &actor, "bot lines", limit, render).await?))
}
