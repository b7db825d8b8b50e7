//! Signing in and out, and one's own account.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{
    ClientId, GameList, Login, Me, PasswordChange, PersonalToken, Registration, Settings, SignedIn, TokenList,
    TokenRequest,
};
use flagfall_http::{Body, Peer, Reply, Routes, Segment, Shows};
use flagfall_model::Account;

use super::{
    auth::Credentials,
    bodies::{Encoded, encode},
};
use crate::app::{
    App, Player,
    accounts::{self, SignOut},
    games,
    tokens::{self, Token},
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .post("/api/auth/guest", Shows::NoGame, guest)
        .post("/api/auth/register", Shows::NoGame, register)
        .post("/api/auth/login", Shows::NoGame, login)
        .post("/api/auth/logout", Shows::NoGame, logout)
        .post("/api/auth/password", Shows::NoGame, change_password)
        .get("/api/me", Shows::NoGame, me)
        .put("/api/me/settings", Shows::NoGame, change_settings)
        .get("/api/me/games", Shows::OwnGames, my_games)
        .get("/api/me/tokens", Shows::NoGame, list_tokens)
        .post("/api/me/tokens", Shows::NoGame, make_token)
        .delete("/api/me/tokens/{token}", Shows::NoGame, revoke_token)
}

fn signed_in(accounts::SignedIn { token, person }: accounts::SignedIn) -> Json<SignedIn> {
    Json(SignedIn { token, player: person.into() })
}

async fn guest(State(app): State<App>, peer: Peer) -> Reply<(StatusCode, Json<SignedIn>)> {
    Ok((StatusCode::CREATED, signed_in(accounts::become_guest(&app, peer).await?)))
}

async fn register(
    State(app): State<App>,
    credentials: Credentials,
    Body(body): Body<Registration>,
) -> Reply<(StatusCode, Json<SignedIn>)> {
    let peer = credentials.peer;
    let guest = if body.keep_guest == Some(true) { Some(credentials.player(&app).await?) } else { None };
    Ok((StatusCode::CREATED, signed_in(accounts::register(&app, peer, body.name, &body.password, guest).await?)))
}

async fn login(State(app): State<App>, peer: Peer, Body(body): Body<Login>) -> Reply<Json<SignedIn>> {
    Ok(signed_in(accounts::log_in(&app, peer, &body.name, &body.password).await?))
}

async fn logout(State(app): State<App>, player: Player) -> Reply<StatusCode> {
    tokens::log_out(&app, &player).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn change_password(
    State(app): State<App>,
    peer: Peer,
    player: Player,
    Body(body): Body<PasswordChange>,
) -> Reply<StatusCode> {
    let current = body.current_password.unwrap_or_default();
    let sign_out = if body.revoke_tokens == Some(true) { SignOut::Everything } else { SignOut::Devices };
    accounts::change_password(&app, &player, peer, &current, &body.new_password, sign_out).await?;
    Ok(StatusCode::NO_CONTENT)
}

fn shown(account: Account) -> Json<Me> {
    Json(Me { player: account.person().into(), settings: Settings { challenges_from: account.challenges_from } })
}

async fn me(State(app): State<App>, player: Player) -> Reply<Json<Me>> {
    Ok(shown(accounts::own(&app, &player).await?))
}

async fn change_settings(State(app): State<App>, player: Player, Body(settings): Body<Settings>) -> Reply<Json<Me>> {
    Ok(shown(accounts::take_challenges_from(&app, &player, settings.challenges_from).await?))
}

async fn my_games(State(app): State<App>, player: Player) -> Reply<Encoded> {
    Ok(Encoded(games::running(&app, &player, |games: Vec<_>, now| encode(&GameList::of(&games, now))).await?))
}

fn listed(token: Token, secret: Option<String>) -> PersonalToken {
    PersonalToken {
        id: token.hash.0,
        label: token.label.unwrap_or_default(),
        created_at_ms: token.created_at.0,
        token: secret,
    }
}

async fn list_tokens(State(app): State<App>, player: Player) -> Reply<Json<TokenList>> {
    let tokens = tokens::list(&app, &player).await?;
    Ok(Json(TokenList { tokens: tokens.into_iter().map(|token| listed(token, None)).collect() }))
}

async fn make_token(
    State(app): State<App>,
    player: Player,
    Body(body): Body<TokenRequest>,
) -> Reply<(StatusCode, Json<PersonalToken>)> {
    let (token, secret) = tokens::make(&app, &player, &body.label).await?;
    Ok((StatusCode::CREATED, Json(listed(token, Some(secret)))))
}

async fn revoke_token(State(app): State<App>, player: Player, Segment(id): Segment<ClientId>) -> Reply<StatusCode> {
    tokens::revoke(&app, &player, id.as_str()).await?;
    Ok(StatusCode::NO_CONTENT)
}
