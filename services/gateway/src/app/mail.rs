//! Confirmed addresses, and recovering a password through one. No request waits for the mail server: see [`super::outbox`].

use flagfall_api::{ApiError, Code};
use flagfall_http::Peer;
use flagfall_model::NewPassword;
use flagfall_store::{Purpose, TokenHash};
use tokio::time::{Instant, sleep_until};

use super::{
    actor::Player,
    error::Result,
    gateway::App,
    mailer::Mailer,
    notices,
    passwords::check_uncommon,
    players,
    proof::{Proof, prove},
    sign_in::EVEN_TIME,
};

const MAX_ADDRESS_BYTES: usize = 254;

fn mailer(app: &App) -> Result<&Mailer> {
    Ok(app.mailer.as_ref().ok_or_else(|| Code::NotFound.because("This site sends no mail."))?)
}

/// A new address counts once its link has been opened.
pub async fn change_address(app: &App, player: &Player, proof: Proof, address: Option<&str>) -> Result<()> {
    player.require_account("have an address")?;
    prove(app, player, proof, "change an address").await?;
    let Some(address) = address.map(str::trim) else { return Ok(app.directory.remove_address(player.id()).await?) };
    let mailer = mailer(app)?;
    if address.len() > MAX_ADDRESS_BYTES || address.parse::<lettre::Address>().is_err() {
        return Err(ApiError::invalid("address", "write it as name@example.org").into());
    }
    app.limits.contact(player.id())?;
    app.directory.propose_address(player.id(), address).await?;
    mailer.wake();
    Ok(())
}

pub async fn confirm_address(app: &App, peer: Peer, token: &str) -> Result<()> {
    app.limits.login(peer)?;
    Ok(app.directory.confirm_address(&TokenHash::of(token.trim())).await?)
}

pub async fn choose_notices(app: &App, player: &Player, notify: bool) -> Result<()> {
    player.require_login("change what is mailed")?;
    Ok(app.directory.set_notify(player.id(), notify).await?)
}

/// It says the same, after the same time, whether or not this is anyone's name or address.
pub async fn ask_for_recovery(app: &App, peer: Peer, account: &str) -> Result<()> {
    let mailer = mailer(app)?;
    app.limits.recovery(peer)?;
    let began = Instant::now();
    let named = match account.parse() {
        Ok(name) => app.directory.account_meant(&name).await?,
        Err(_) => None,
    };
    app.directory.queue_recovery(named.map(|account| account.id), account.trim()).await?;
    sleep_until(began + EVEN_TIME).await;
    mailer.wake();
    Ok(())
}

/// Gives the account's name. It signs nobody in, so a second factor is still asked for.
pub async fn recover(app: &App, peer: Peer, token: &str, password: &NewPassword) -> Result<String> {
    app.limits.login(peer)?;
    let ticket = TokenHash::of(token.trim());
    // Before the costly hash.
    app.directory.ticket(&ticket, Purpose::Recover).await?;
    check_uncommon(password, "new_password")?;
    let (player, revoked) = app.directory.recover(&ticket, &app.passwords.hash(&password.0).await?).await?;
    notices::revoked(app, player, revoked).await;
    Ok(players::rated(app, player).await?.0.name)
}
