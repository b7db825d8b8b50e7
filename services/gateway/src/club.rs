//! What a club has decided about its site, and who may chat on it.

use flagfall_api::{ApiError, Code};
use flagfall_game::PlayerId;

use crate::Gateway;

#[derive(Debug, Clone)]
pub struct Club {
    pub name: String,
    pub sign_up: bool,
    /// Without guests, the tokens of earlier ones are refused too.
    pub guests: bool,
    pub chat: bool,
}

fn check(is_allowed: bool, refusal: &str) -> Result<(), ApiError> {
    if is_allowed { Ok(()) } else { Err(Code::Forbidden.because(refusal)) }
}

impl Club {
    pub(crate) fn check_sign_up(&self) -> Result<(), ApiError> {
        check(self.sign_up, "Sign-up is closed. Ask the site's administrator for an account.")
    }

    pub(crate) fn check_guests(&self) -> Result<(), ApiError> {
        check(self.guests, "This site is for its members. Log in to play.")
    }
}

impl Gateway {
    /// It asks the database each time, so that a mute silences the sockets that are open.
    pub(crate) async fn check_may_chat(&self, player: PlayerId) -> Result<(), ApiError> {
        check(self.config.club.chat, "Chat is switched off on this site.")?;
        check(!self.store.is_muted(player).await?, "The site's administrator has muted you.")
    }
}
