//! Who may watch. On a members-only site that takes a member's token, in the request or in the socket's first message.

use std::time::Duration;

use axum::http::{HeaderMap, header::AUTHORIZATION};
use flagfall_api::{ApiError, ClientMessage};
use flagfall_http::{Heard, Socket};
use flagfall_model::Kind;
use flagfall_store::TokenHash;
use serde::Deserialize;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use crate::Fanout;

const AUTH_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Deserialize)]
pub(crate) struct Credentials {
    token: Option<String>,
    auth: Option<String>,
}

pub(crate) enum Admitted {
    Anyone,
    Member(TokenHash),
    /// Only if its first message has a member's token.
    OnItsWord,
}

impl Fanout {
    pub(crate) async fn admit(&self, credentials: Credentials, headers: &HeaderMap) -> Result<Admitted, ApiError> {
        let site = self.settings.get();
        let header = || Some(headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?.1.trim().to_owned());
        match credentials.token.or_else(header) {
            _ if site.admits_visitors() => Ok(Admitted::Anyone),
            Some(token) => self.check_member(TokenHash::of(&token)).await.map(Admitted::Member),
            None if credentials.auth.is_some() => Ok(Admitted::OnItsWord),
            None if site.is_known() => Err(ApiError::sign_in_first()),
            None => Err(ApiError::unavailable()),
        }
    }

    pub(crate) async fn check_member(&self, token: TokenHash) -> Result<TokenHash, ApiError> {
        let holders = self.bridge.authenticate(std::slice::from_ref(&token)).await.or(Err(ApiError::unavailable()))?;
        match holders.found.get(&token) {
            Some((_, account)) if account.kind != Kind::Guest => Ok(token),
            None if !holders.is_complete => Err(ApiError::unavailable()),
            _ => Err(ApiError::sign_in_first()),
        }
    }

    pub(crate) async fn hear_token(&self, socket: &mut Socket) -> Result<TokenHash, ApiError> {
        if let Ok(Heard::Text(text)) = timeout(AUTH_PATIENCE, socket.hear()).await
            && let Ok(ClientMessage::Auth { token, .. }) = ClientMessage::read(&text)
        {
            return self.check_member(TokenHash::of(&token)).await;
        }
        Err(ApiError::sign_in_first())
    }

    /// It is cancelled when those who are watching now must connect again. Take it before [`Self::admit`].
    pub(crate) fn dismissal(&self) -> CancellationToken {
        // A token of its own, so that a crowd does not share one lock each time that it is polled.
        self.audience.lock().child_token()
    }

    /// Sends everyone away when the site becomes members-only. It never ends.
    pub(crate) async fn follow_visibility(&self) {
        let mut changes = self.settings.changes();
        loop {
            changes.wait_for(|site| site.admits_visitors()).await.ok();
            changes.wait_for(|site| !site.admits_visitors()).await.ok();
            std::mem::replace(&mut *self.audience.lock(), self.stopping.child_token()).cancel();
        }
    }
}
