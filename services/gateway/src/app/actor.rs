//! Who is acting.

use std::{net::IpAddr, sync::Arc};

use flagfall_api::{Code, ErrorReason};
use flagfall_game::PlayerId;
use flagfall_http::Payer;
use flagfall_link::Caller;
use flagfall_model::{Kind, Viewer};

use super::{error::Result, sessions::Session};

#[derive(Clone)]
pub enum Actor {
    /// Someone without a token, at this address.
    Visitor(IpAddr),
    Player(Player),
    /// Whoever has the admin token.
    Operator,
}

/// What only a player can do takes this, in place of an [`Actor`].
#[derive(Clone)]
pub struct Player {
    pub session: Arc<Session>,
    pub caller: Caller,
}

impl Actor {
    pub(super) fn player(&self) -> Option<&Player> {
        match self {
            Self::Player(player) => Some(player),
            Self::Visitor(_) | Self::Operator => None,
        }
    }

    /// An operator sees what the public does, so that nobody can be given a way round a broadcast delay.
    pub(super) fn viewer(&self) -> Viewer {
        self.player().map_or(Viewer::Public, |player| Viewer::Player(player.id()))
    }

    pub(super) fn payer(&self) -> Option<Payer> {
        match self {
            Self::Visitor(address) => Some(Payer::Address(*address)),
            Self::Player(player) => (!player.session.is_synthetic()).then(|| Payer::Player(player.id())),
            Self::Operator => None,
        }
    }

    pub(super) fn require_operator(&self) -> Result<()> {
        match self {
            Self::Operator => Ok(()),
            Self::Visitor(_) | Self::Player(_) => {
                Err(Code::Forbidden.because("Only the site's administrator can do this.").into())
            }
        }
    }
}

impl Player {
    pub fn id(&self) -> PlayerId {
        self.caller.player
    }

    pub(super) fn require_account(&self, to: &str) -> Result<()> {
        match self.session.account.kind {
            Kind::Guest => {
                Err(ErrorReason::NeedsAccount.because(format!("Guests cannot {to}. Register first.")).into())
            }
            Kind::Member | Kind::Synthetic => Ok(()),
        }
    }

    /// A leaked personal token must not be able to take the account over.
    pub(super) fn require_login(&self, to: &str) -> Result<()> {
        self.require_account(to)?;
        match self.session.token.label {
            Some(_) => {
                Err(Code::Forbidden.because(format!("A personal token cannot {to}. Log in with your password.")).into())
            }
            None => Ok(()),
        }
    }
}
