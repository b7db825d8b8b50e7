//! Personal tokens, signed-in devices, and signing out.

use std::collections::BTreeSet;

use flagfall_api::Code;
use flagfall_model::{Label, TokenScope};
use flagfall_store::TokenHash;
pub use flagfall_store::{SessionRow, Token};

use super::{actor::Player, error::Result, format_level, gateway::App, notices, sessions::new_token};

pub async fn list(app: &App, player: &Player) -> Result<Vec<Token>> {
    Ok(app.directory.personal_tokens(player.id()).await?)
}

pub async fn sessions(app: &App, player: &Player) -> Result<Vec<SessionRow>> {
    player.require_session("list sessions")?;
    Ok(app.directory.sessions(player.id()).await?)
}

/// Also gives the secret, which is not kept.
pub async fn make(
    app: &App,
    player: &Player,
    label: &Label,
    scopes: Option<Vec<TokenScope>>,
) -> Result<(Token, String)> {
    player.require_login("make a token")?;
    // A gateway of an older release would let it do anything.
    if scopes.is_some() {
        format_level::require(app).await?;
    }
    let scopes = scopes.map(|scopes| Vec::from_iter(BTreeSet::from_iter(scopes)));
    let (secret, hash) = new_token();
    let token = Token { hash, label: Some(label.to_string()), scopes, created_at: app.clock.now() };
    app.directory.add_personal_token(player.id(), &token).await?;
    notices::token_made(app, player.id());
    Ok((token, secret))
}

pub async fn revoke(app: &App, player: &Player, id: &str) -> Result<()> {
    player.require_login("revoke a token")?;
    if end(app, player, TokenHash(id.into())).await? {
        Ok(())
    } else {
        Err(Code::NotFound.because("You have no token with this id.").into())
    }
}

pub async fn log_out(app: &App, player: &Player) -> Result<()> {
    end(app, player, player.session.token.hash.clone()).await.map(drop)
}

/// Says whether the player had such a token.
async fn end(app: &App, player: &Player, token: TokenHash) -> Result<bool> {
    let was_valid = app.directory.revoke(player.id(), &token).await?;
    if was_valid {
        notices::revoked(app, player.id(), vec![token]).await;
    }
    Ok(was_valid)
}
