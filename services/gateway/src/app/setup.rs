//! The first start: a one-time link makes the first admin.

use flagfall_api::{ApiError, Code, SetupRequest};
use flagfall_model::{InitialRating, Kind};
use flagfall_store::{FirstAdmin, Purpose, Ticket, TokenHash};

use super::{
    accounts::{check_chosen_name, new_player},
    actor::Actor,
    error::{Error, Result},
    format_level,
    gateway::App,
    passwords::check_uncommon,
    second_factor,
    sessions::new_token,
    sign_in::{Arrival, SignedIn, check_admitted, check_login, open_session},
};

/// Its path. `None` once the site has an admin.
pub async fn first_setup_link(app: &App) -> std::result::Result<Option<String>, flagfall_store::StoreError> {
    if app.directory.has_admin().await? {
        return Ok(None);
    }
    let (token, hash) = new_token();
    app.directory.issue_ticket(&hash, Purpose::Setup, Ticket::default()).await?;
    Ok(Some(format!("/setup#{token}")))
}

pub async fn link(app: &App, actor: &Actor) -> Result<String> {
    actor.require_operator()?;
    let late = || Code::TooLate.because("This site has an admin. To make another, give a member the role.");
    Ok(app.config.url(&first_setup_link(app).await?.ok_or_else(late)?))
}

pub async fn set_up(app: &App, arrival: Arrival, wanted: SetupRequest) -> Result<SignedIn> {
    let SetupRequest { token, name, password, kind, site_name, .. } = wanted;
    app.limits.login(arrival.peer)?;
    let ticket = TokenHash::of(token.trim());
    app.directory.ticket(&ticket, Purpose::Setup).await?;
    format_level::require(app).await?;
    let now = app.clock.now();
    let signed_in = if app.directory.account_named(&name).await?.is_some() {
        let taken = |refusal: Error| match refusal.code() {
            Code::Unauthorized => flagfall_store::Denial::NameTaken(name.to_string()).into(),
            _ => refusal,
        };
        let (account, stored) = check_login(app, arrival.peer, name.as_str(), &password.0).await.map_err(taken)?;
        check_admitted(&account)?;
        let has_factor = || ApiError::invalid("name", "this account has a second factor; use `flagfall admin roles`");
        second_factor::check(app, account.id, None).await.map_err(|_| has_factor())?;
        app.directory.set_up(&ticket, FirstAdmin::Existing(account.id), kind, site_name, now).await?;
        open_session(app, arrival, &account, Some(&stored)).await?
    } else {
        check_chosen_name(app, &name)?;
        check_uncommon(&password, "password")?;
        let (mut admin, token) = new_player(Some(name), Kind::Member, InitialRating::default());
        admin.password_hash = Some(app.passwords.hash(&password.0).await?);
        let signed_in = SignedIn::of(&admin, token);
        let first_token = admin.token.clone();
        app.directory.set_up(&ticket, FirstAdmin::New(admin), kind, site_name, now).await?;
        app.directory.describe_session(&first_token, arrival.device).await.map(|()| signed_in)?
    };
    app.staff.forget();
    Ok(app.settings.refresh().await.map(|()| signed_in)?)
}
