//! Who is acting.

use std::{net::IpAddr, sync::Arc};

use flagfall_api::{Code, ErrorReason};
use flagfall_game::PlayerId;
use flagfall_http::Payer;
use flagfall_link::Caller;
use flagfall_model::{Kind, StaffRole, Viewer};
use flagfall_store::{NewAuditEntry, Warrant};

use super::{error::Result, sessions::Session};

#[derive(Clone)]
pub enum Actor {
    /// Someone without a token, at this address.
    Visitor(IpAddr),
    Player(Player),
    /// A member in the console, with their roles as they are now.
    Staff(PlayerId, Vec<StaffRole>),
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
            Self::Visitor(_) | Self::Staff(..) | Self::Operator => None,
        }
    }

    /// Staff see what the public does, so that nobody can be given a way round a broadcast delay.
    pub(super) fn viewer(&self) -> Viewer {
        self.player().map_or(Viewer::Public, |player| Viewer::Player(player.id()))
    }

    pub(super) fn payer(&self) -> Option<Payer> {
        match self {
            Self::Visitor(address) => Some(Payer::Address(*address)),
            Self::Player(player) => player.payer(),
            Self::Staff(member, _) => Some(Payer::Player(*member)),
            Self::Operator => None,
        }
    }

    pub(super) fn has(&self, role: StaffRole) -> bool {
        match self {
            Self::Operator => true,
            Self::Staff(_, roles) => role.is_among(roles),
            Self::Visitor(_) | Self::Player(_) => false,
        }
    }

    pub(super) fn require(&self, role: StaffRole) -> Result<()> {
        let refusal = || ErrorReason::NeedsRole.because(format!("This needs the role {}.", <&str>::from(role))).into();
        self.has(role).then_some(()).ok_or_else(refusal)
    }

    pub(super) fn require_any_role(&self) -> Result<()> {
        self.require(StaffRole::Moderator).or_else(|_| self.require(StaffRole::Organiser))
    }

    /// Whom the audit log names.
    pub(super) fn member(&self) -> Option<PlayerId> {
        match self {
            Self::Staff(member, _) => Some(*member),
            Self::Player(player) => Some(player.id()),
            Self::Visitor(_) | Self::Operator => None,
        }
    }

    pub(super) fn entry(&self, action: &'static str, detail: impl Into<String>) -> NewAuditEntry {
        NewAuditEntry { actor: self.member(), ..NewAuditEntry::new(action, detail) }
    }

    pub(super) fn warrant(&self, reason: &str) -> Warrant {
        Warrant { actor: self.member(), spares_staff: !self.has(StaffRole::Admin), reason: reason.into() }
    }

    pub(super) fn require_operator(&self) -> Result<()> {
        match self {
            Self::Operator => Ok(()),
            Self::Visitor(_) | Self::Player(_) | Self::Staff(..) => {
                Err(Code::Forbidden.because("This needs the admin token.").into())
            }
        }
    }
}

impl Player {
    pub fn id(&self) -> PlayerId {
        self.caller.player
    }

    pub(super) fn payer(&self) -> Option<Payer> {
        (!self.session.is_synthetic()).then(|| Payer::Player(self.id()))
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
        self.require_session(to)
    }

    pub(super) fn require_session(&self, to: &str) -> Result<()> {
        match self.session.token.label {
            Some(_) => {
                Err(Code::Forbidden.because(format!("A personal token cannot {to}. Log in with your password.")).into())
            }
            None => Ok(()),
        }
    }
}
