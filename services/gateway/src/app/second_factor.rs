//! A second factor: an authenticator app's codes (TOTP), or a recovery code in their place. Each works once.

use flagfall_api::{ApiError, Code, ErrorReason, SecondFactorSecret};
use flagfall_game::PlayerId;
use flagfall_model::folded;
use flagfall_store::TokenHash;
use totp_rs::Builder;

use super::{
    actor::Player,
    error::Result,
    format_level,
    gateway::App,
    notices,
    passwords::made_up,
    proof::{Proof, prove},
};

const RECOVERY_CODES: usize = 10;

fn wrong_code() -> ApiError {
    ErrorReason::WrongCode.because("This code is wrong, or has been used. Wait for the app's next.").at("code")
}

fn as_meant(code: &str) -> String {
    folded(code).replace('-', "")
}

fn recovery_hash(player: PlayerId, code: &str) -> TokenHash {
    TokenHash::of(&format!("{player} {}", as_meant(code)))
}

/// The step that this is the code of: the present one, or one beside it.
fn step_of(app: &App, secret: &[u8], code: &str) -> Option<u64> {
    let totp = Builder::new().with_secret(secret).build().ok()?;
    totp.check(&as_meant(code), app.clock.now().0.cast_unsigned() / 1_000)
}

/// It passes an account that has no second factor.
pub(super) async fn check(app: &App, player: PlayerId, code: Option<&str>) -> Result<()> {
    let Some(factor) = app.directory.second_factor(player).await?.filter(|factor| factor.is_confirmed) else {
        return Ok(());
    };
    let needed = || ErrorReason::CodeNeeded.because("Add the code from your app, or a recovery code.").at("code");
    let code = code.filter(|code| !code.trim().is_empty()).ok_or_else(needed)?;
    app.limits.code_attempt(player)?;
    let is_right = match step_of(app, &factor.secret, code) {
        Some(step) => app.directory.use_step(player, step).await?,
        None => app.directory.use_recovery_code(player, &recovery_hash(player, code)).await?,
    };
    Ok(is_right.then_some(()).ok_or_else(wrong_code)?)
}

pub async fn begin(app: &App, player: &Player, proof: Proof) -> Result<SecondFactorSecret> {
    player.require_account("have a second factor")?;
    prove(app, player, proof, "set up a second factor").await?;
    // An older release would sign the account in without it.
    format_level::require(app).await?;
    let secret: [u8; 20] = rand::random();
    if !app.directory.propose_second_factor(player.id(), &secret).await? {
        return Err(Code::TooLate.because("This account has a second factor. Remove that first.").into());
    }
    // A colon parts the two in the address.
    let [site, name] =
        [app.settings.get().settings.name.as_str(), &player.session.account.name].map(|it| it.replace(':', " "));
    let totp = Builder::new().with_secret(secret).with_issuer(Some(site)).with_account_name(name).build();
    let totp = totp.expect("the secret is long enough, and no name has a colon");
    Ok(SecondFactorSecret { secret: totp.secret().to_base32(), uri: totp.to_url().expect("it has a name") })
}

/// Gives the recovery codes.
pub async fn confirm(app: &App, player: &Player, code: &str) -> Result<Vec<String>> {
    player.require_login("set up a second factor")?;
    let none = || Code::TooEarly.because("No second factor waits to be confirmed. Ask for a secret first.");
    let factor = app.directory.second_factor(player.id()).await?.filter(|it| !it.is_confirmed).ok_or_else(none)?;
    app.limits.code_attempt(player.id())?;
    let step = step_of(app, &factor.secret, code).ok_or_else(wrong_code)?;
    let codes = Vec::from_iter((0..RECOVERY_CODES).map(|_| made_up()));
    let hashes = Vec::from_iter(codes.iter().map(|code| recovery_hash(player.id(), code)));
    let keep = &player.session.token.hash;
    let revoked = app.directory.confirm_second_factor(player.id(), (&factor.secret, step), &hashes, keep).await?;
    notices::revoked(app, player.id(), revoked.ok_or_else(none)?).await;
    Ok(codes)
}

pub async fn remove(app: &App, player: &Player, proof: Proof, code: &str) -> Result<()> {
    prove(app, player, proof, "remove a second factor").await?;
    // `code_needed` would read as a session that has ended.
    check(app, player.id(), Some(if code.trim().is_empty() { "-" } else { code })).await?;
    Ok(app.directory.remove_second_factor(player.id()).await?)
}
