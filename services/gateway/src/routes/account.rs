//! One's own account, its tokens and its sessions.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{
    Address, ClientId, GameList, Me, PersonalToken, SessionList, Settings, SignedInDevice, TokenList, TokenRequest,
    Warning,
};
use flagfall_http::{Body, Reply, Routes, Segment, Shows};

use super::bodies::{Encoded, encode};
use crate::app::{
    App, Player,
    accounts::{self, Own},
    games,
    tokens::{self, SessionRow, Token},
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .get("/api/me", Shows::NoGame, me)
        .put("/api/me/settings", Shows::NoGame, change_settings)
        .delete("/api/me/warnings", Shows::NoGame, dismiss_warnings)
        .get("/api/me/games", Shows::OwnGames, my_games)
        .get("/api/me/tokens", Shows::NoGame, list_tokens)
        .post("/api/me/tokens", Shows::NoGame, make_token)
        .delete("/api/me/tokens/{token}", Shows::NoGame, revoke_token)
        .get("/api/me/sessions", Shows::NoGame, list_sessions)
        .delete("/api/me/sessions/{session}", Shows::NoGame, revoke_token)
}

pub(super) fn shown(Own { account, particulars, needs_second_factor }: Own) -> Me {
    Me {
        player: account.person().into(),
        settings: Settings { challenges_from: account.challenges_from },
        roles: particulars.roles,
        groups: particulars.groups,
        warnings: particulars.warnings.into_iter().map(|(at, text)| Warning { at_ms: at.0, text }).collect(),
        has_password: particulars.has_password,
        has_provider: particulars.has_identity,
        has_second_factor: particulars.has_second_factor,
        needs_second_factor,
        address: particulars.address.map(|(address, notify)| Address { address, notify }),
    }
}

async fn dismiss_warnings(State(app): State<App>, player: Player) -> Reply<StatusCode> {
    accounts::dismiss_warnings(&app, &player).await?;
    Ok(StatusCode::NO_CONTENT)
}

pub(super) fn devices(sessions: Vec<SessionRow>, player: &Player) -> Vec<SignedInDevice> {
    let device = |session: SessionRow| SignedInDevice {
        current: session.token == player.session.token.hash,
        id: session.token.0,
        agent: session.agent,
        created_at_ms: session.created_at.0,
        seen_at_ms: session.seen_at.0,
        expires_at_ms: session.expires_at.map(|at| at.0),
    };
    sessions.into_iter().map(device).collect()
}

async fn list_sessions(State(app): State<App>, player: Player) -> Reply<Json<SessionList>> {
    Ok(Json(SessionList { sessions: devices(tokens::sessions(&app, &player).await?, &player) }))
}

async fn me(State(app): State<App>, player: Player) -> Reply<Json<Me>> {
    Ok(Json(shown(accounts::own(&app, &player).await?)))
}

async fn change_settings(State(app): State<App>, player: Player, Body(settings): Body<Settings>) -> Reply<Json<Me>> {
    Ok(Json(shown(accounts::take_challenges_from(&app, &player, settings.challenges_from).await?)))
}

async fn my_games(State(app): State<App>, player: Player) -> Reply<Encoded> {
    Ok(Encoded(games::running(&app, &player, |games: Vec<_>, now| encode(&GameList::of(&games, now))).await?))
}

pub(super) fn listed(token: Token, secret: Option<String>) -> PersonalToken {
    PersonalToken {
        id: token.hash.0,
        label: token.label.unwrap_or_default(),
        scopes: token.scopes,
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
    let (token, secret) = tokens::make(&app, &player, &body.label, body.scopes).await?;
    Ok((StatusCode::CREATED, Json(listed(token, Some(secret)))))
}

async fn revoke_token(State(app): State<App>, player: Player, Segment(id): Segment<ClientId>) -> Reply<StatusCode> {
    tokens::revoke(&app, &player, id.as_str()).await?;
    Ok(StatusCode::NO_CONTENT)
}
