//! Showing once more that one is the account's owner.

use flagfall_api::ErrorReason;
use flagfall_http::Peer;

use super::{actor::Player, error::Result, gateway::App};

/// How recent a sign-in through the provider must be to stand in for a password.
const FRESH_MS: u32 = 300_000;

/// What a session must add before it changes how the account is signed in to, or closes it.
pub struct Proof {
    pub peer: Peer,
    pub password: Option<String>,
    /// Where the request has the password.
    pub field: &'static str,
}

/// An account that the admin token made without a password has nothing to show but the token that it was given.
pub(super) async fn prove(app: &App, player: &Player, proof: Proof, to: &str) -> Result<()> {
    player.require_session(to)?;
    app.limits.password_attempt(proof.peer, &player.session.account.name)?;
    if let Some(stored) = app.directory.password_hash(player.id()).await? {
        if !app.passwords.verify(&proof.password.unwrap_or_default(), &stored).await? {
            return Err(ErrorReason::WrongPassword.because("The current password is wrong.").at(proof.field).into());
        }
    } else if player.session.token.created_at + FRESH_MS < app.clock.now()
        && app.directory.particulars(player.id()).await?.has_identity
    {
        return Err(ErrorReason::SignInAgain.because(format!("Sign in through the provider again to {to}.")).into());
    }
    Ok(())
}
