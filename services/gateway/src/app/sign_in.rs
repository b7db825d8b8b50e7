//! Signing in with a password, and changing it.

use std::time::Duration;

use flagfall_api::{ApiError, ErrorReason};
use flagfall_http::Peer;
use flagfall_model::{Account, Admission, Name, NewPassword, Person};
pub use flagfall_store::SignOut;
use flagfall_store::{Device, NewPlayer};
use tokio::time::{Instant, sleep_until};

use super::{
    actor::Player,
    error::Result,
    gateway::App,
    notices,
    proof::{Proof, prove},
    second_factor,
    sessions::new_token,
};

/// An answer that must not tell whether an account exists takes this long, whichever it is.
pub(super) const EVEN_TIME: Duration = Duration::from_millis(400);
const MAX_AGENT_CHARS: usize = 300;

/// Someone who is about to get a session.
pub struct Arrival {
    pub peer: Peer,
    pub device: Device,
}

impl Arrival {
    pub fn new(peer: Peer, agent: Option<&str>, idle_limit_s: Option<u32>) -> Result<Self> {
        if idle_limit_s == Some(0) {
            return Err(ApiError::invalid("idle_limit_s", "it is at least a second").into());
        }
        let agent = agent.map(|agent| agent.chars().take(MAX_AGENT_CHARS).collect());
        Ok(Self { peer, device: Device { agent, idle_limit_ms: idle_limit_s.map(|s| 1_000 * i64::from(s)) } })
    }
}

pub struct SignedIn {
    pub token: String,
    pub person: Person,
}

impl SignedIn {
    pub(super) fn of(player: &NewPlayer, token: String) -> Self {
        Self {
            token,
            person: Person { id: player.id, name: player.name.to_string(), kind: player.kind, is_bot: false },
        }
    }
}

fn wrong_login() -> ApiError {
    ErrorReason::WrongLogin.because("The name or the password is wrong.")
}

/// Gives the account, and the hash that the password fits.
pub(super) async fn check_login(app: &App, peer: Peer, name: &str, password: &str) -> Result<(Account, String)> {
    app.limits.login(peer)?;
    let name: Name = name.parse().map_err(|_| wrong_login())?;
    app.limits.password_attempt(peer, name.as_str())?;
    let account = app.directory.account_meant(&name).await?;
    let stored = match &account {
        Some(account) => app.directory.password_hash(account.id).await?,
        None => None,
    };
    let Some((account, stored)) = account.zip(stored) else {
        // It waits in the same line as a real account's check.
        if !app.settings.get().admits_visitors() {
            app.passwords.hash(password).await?;
        }
        return Err(wrong_login().into());
    };
    if app.passwords.verify(password, &stored).await? { Ok((account, stored)) } else { Err(wrong_login().into()) }
}

pub(super) fn check_admitted(account: &Account) -> Result<()> {
    match account.admission {
        Admission::Admitted => Ok(()),
        _ => Err(ErrorReason::Banned.because("This account is banned. Talk to the site's administrator.").into()),
    }
}

/// With a `password_hash`, only if that is still the account's.
pub(super) async fn open_session(
    app: &App,
    arrival: Arrival,
    account: &Account,
    password_hash: Option<&str>,
) -> Result<SignedIn> {
    let (token, hash) = new_token();
    if !app.directory.open_session(account.id, password_hash, &hash).await? {
        return Err(wrong_login().into());
    }
    app.directory.describe_session(&hash, arrival.device).await?;
    notices::token_made(app, account.id);
    Ok(SignedIn { token, person: account.person() })
}

pub async fn log_in(app: &App, arrival: Arrival, name: &str, password: &str, code: Option<&str>) -> Result<SignedIn> {
    let began = Instant::now();
    let checked = check_login(app, arrival.peer, name, password).await;
    // Elsewhere names are public, so answering sooner for an unknown one gives nothing away.
    if checked.is_err() && !app.settings.get().admits_visitors() {
        sleep_until(began + EVEN_TIME).await;
    }
    let (account, stored) = checked?;
    check_admitted(&account)?;
    second_factor::check(app, account.id, code).await?;
    open_session(app, arrival, &account, Some(&stored)).await
}

pub async fn change_password(
    app: &App,
    player: &Player,
    proof: Proof,
    new: &NewPassword,
    sign_out: SignOut,
) -> Result<()> {
    player.require_account("change a password")?;
    prove(app, player, proof, "change a password").await?;
    let hash = app.passwords.hash(&new.0).await?;
    let revoked = app.directory.set_password(player.id(), &hash, &player.session.token.hash, sign_out).await?;
    notices::revoked(app, player.id(), revoked).await;
    Ok(())
}
