//! Signing up, in and out, and the ways in that an account has.

use axum::{Json, extract::State, http::StatusCode};
use flagfall_api::{
    self as api, AddressChange, Login, MailWish, MailedLink, PasswordChange, PendingSignIn, ProviderReturn,
    ProviderStart, ProviderVisit, Recovered, Recovery, RecoveryCodes, RecoveryRequest, Registration, SecondFactorCode,
    SecondFactorRemoval, SecondFactorSecret, SignedIn,
};
use flagfall_http::{Body, Peer, Reply, Routes, Shows};

use super::auth::{Credentials, Newcomer};
use crate::app::{
    App, Player, accounts, mail,
    passwords::check_uncommon,
    proof::Proof,
    provider, second_factor,
    sign_in::{self, SignOut},
    tokens,
};

pub(super) fn routes() -> Routes<App> {
    Routes::default()
        .post("/api/auth/guest", Shows::NoGame, guest)
        .post("/api/auth/register", Shows::NoGame, register)
        .post("/api/auth/login", Shows::NoGame, login)
        .post("/api/auth/logout", Shows::NoGame, logout)
        .post("/api/auth/password", Shows::NoGame, change_password)
        .post("/api/me/second-factor", Shows::NoGame, begin_second_factor)
        .post("/api/me/second-factor/confirm", Shows::NoGame, confirm_second_factor)
        .post("/api/me/second-factor/remove", Shows::NoGame, remove_second_factor)
        .put("/api/me/address", Shows::NoGame, change_address)
        .put("/api/me/address/notify", Shows::NoGame, choose_notices)
        .post("/api/auth/confirm", Shows::NoGame, confirm_address)
        .post("/api/auth/recover", Shows::NoGame, ask_for_recovery)
        .post("/api/auth/reset", Shows::NoGame, recover)
        .post("/api/auth/oidc/start", Shows::NoGame, leave_for_provider)
        .post("/api/me/oidc", Shows::NoGame, link_provider)
        .post("/api/auth/oidc/finish", Shows::NoGame, return_from_provider)
        .post("/api/auth/oidc/code", Shows::NoGame, add_code)
}

pub(super) fn signed_in(sign_in::SignedIn { token, person }: sign_in::SignedIn) -> Json<SignedIn> {
    Json(SignedIn { token, player: person.into() })
}

pub(super) fn proof(peer: Peer, password: Option<String>) -> Proof {
    Proof { peer, password, field: "password" }
}

async fn guest(State(app): State<App>, peer: Peer) -> Reply<(StatusCode, Json<SignedIn>)> {
    Ok((StatusCode::CREATED, signed_in(accounts::become_guest(&app, peer).await?)))
}

async fn register(
    State(app): State<App>,
    credentials: Credentials,
    newcomer: Newcomer,
    Body(body): Body<Registration>,
) -> Reply<(StatusCode, Json<SignedIn>)> {
    let arrival = newcomer.arrival(body.idle_limit_s)?;
    if body.refuse_common == Some(true) {
        check_uncommon(&body.password, "password")?;
    }
    let guest = if body.keep_guest == Some(true) { Some(credentials.player(&app).await?) } else { None };
    Ok((StatusCode::CREATED, signed_in(accounts::register(&app, arrival, body.name, &body.password, guest).await?)))
}

async fn login(State(app): State<App>, newcomer: Newcomer, Body(body): Body<Login>) -> Reply<Json<SignedIn>> {
    let arrival = newcomer.arrival(body.idle_limit_s)?;
    Ok(signed_in(sign_in::log_in(&app, arrival, &body.name, &body.password, body.code.as_deref()).await?))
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
    if body.refuse_common == Some(true) {
        check_uncommon(&body.new_password, "new_password")?;
    }
    let proof = Proof { peer, password: body.current_password, field: "current_password" };
    let sign_out = if body.revoke_tokens == Some(true) { SignOut::Everything } else { SignOut::Devices };
    sign_in::change_password(&app, &player, proof, &body.new_password, sign_out).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn begin_second_factor(
    State(app): State<App>,
    peer: Peer,
    player: Player,
    Body(body): Body<api::Proof>,
) -> Reply<Json<SecondFactorSecret>> {
    Ok(Json(second_factor::begin(&app, &player, proof(peer, body.password)).await?))
}

async fn confirm_second_factor(
    State(app): State<App>,
    player: Player,
    Body(body): Body<SecondFactorCode>,
) -> Reply<Json<RecoveryCodes>> {
    Ok(Json(RecoveryCodes { recovery_codes: second_factor::confirm(&app, &player, &body.code).await? }))
}

async fn remove_second_factor(
    State(app): State<App>,
    peer: Peer,
    player: Player,
    Body(body): Body<SecondFactorRemoval>,
) -> Reply<StatusCode> {
    second_factor::remove(&app, &player, proof(peer, body.password), &body.code).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn change_address(
    State(app): State<App>,
    peer: Peer,
    player: Player,
    Body(body): Body<AddressChange>,
) -> Reply<StatusCode> {
    mail::change_address(&app, &player, proof(peer, body.password), body.address.as_deref()).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn choose_notices(State(app): State<App>, player: Player, Body(body): Body<MailWish>) -> Reply<StatusCode> {
    mail::choose_notices(&app, &player, body.notify).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn confirm_address(State(app): State<App>, peer: Peer, Body(body): Body<MailedLink>) -> Reply<StatusCode> {
    mail::confirm_address(&app, peer, &body.token).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn ask_for_recovery(State(app): State<App>, peer: Peer, Body(body): Body<RecoveryRequest>) -> Reply<StatusCode> {
    mail::ask_for_recovery(&app, peer, &body.account).await?;
    Ok(StatusCode::NO_CONTENT)
}

async fn recover(State(app): State<App>, peer: Peer, Body(body): Body<Recovery>) -> Reply<Json<Recovered>> {
    Ok(Json(Recovered { name: mail::recover(&app, peer, &body.token, &body.new_password).await? }))
}

async fn leave_for_provider(
    State(app): State<App>,
    peer: Peer,
    Body(body): Body<ProviderStart>,
) -> Reply<Json<ProviderVisit>> {
    Ok(Json(provider::start(&app, peer, body.fresh == Some(true)).await?))
}

async fn link_provider(
    State(app): State<App>,
    peer: Peer,
    player: Player,
    Body(body): Body<api::Proof>,
) -> Reply<Json<ProviderVisit>> {
    Ok(Json(provider::start_linking(&app, &player, proof(peer, body.password)).await?))
}

async fn return_from_provider(
    State(app): State<App>,
    newcomer: Newcomer,
    Body(body): Body<ProviderReturn>,
) -> Reply<Json<SignedIn>> {
    let arrival = newcomer.arrival(body.idle_limit_s)?;
    Ok(signed_in(provider::finish(&app, arrival, body.code, &body.state, &body.binding).await?))
}

async fn add_code(
    State(app): State<App>,
    newcomer: Newcomer,
    Body(body): Body<PendingSignIn>,
) -> Reply<Json<SignedIn>> {
    Ok(signed_in(provider::add_code(&app, newcomer.arrival(body.idle_limit_s)?, &body.ticket, &body.code).await?))
}
