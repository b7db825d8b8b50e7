//! How a use case fails, and what a client is told when the store does.

use flagfall_api::{ApiError, Code, ErrorReason};
use flagfall_director::Refusal;
use flagfall_game::{BrokenLog, Rejection};
use flagfall_model::ChallengeStatus;
use flagfall_store::{Denial, StoreError};
use flagfall_telemetry::warn_rarely;

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone)]
pub struct Error(pub ApiError);

impl Error {
    pub(super) fn challenge_closed(status: ChallengeStatus) -> Self {
        let status = <&str>::from(status);
        let message = format!("This challenge is {status}. Make a new one.");
        ErrorReason::ChallengeClosed.because(message).with_text("status", status).into()
    }

    pub fn code(&self) -> Code {
        self.0.code
    }
}

impl From<Error> for ApiError {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<ApiError> for Error {
    fn from(error: ApiError) -> Self {
        Self(error)
    }
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Self {
        Self(rejection.into())
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self(refusal.into())
    }
}

impl From<BrokenLog> for Error {
    fn from(error: BrokenLog) -> Self {
        StoreError::from(error).into()
    }
}

/// The cause of a failure goes to the log, not to the client.
impl From<StoreError> for Error {
    fn from(error: StoreError) -> Self {
        if let StoreError::Denied(denial) = error {
            return denial.into();
        }
        warn_rarely!(%error, "a request failed in the database");
        Self(match error {
            StoreError::Unwritable(_) => {
                ErrorReason::DiskFull.because("The server's disk is full or read-only. Tell its administrator.")
            }
            _ => ApiError::unavailable(),
        })
    }
}

impl From<Denial> for Error {
    fn from(denial: Denial) -> Self {
        Self(match denial {
            Denial::NameTaken(name) => {
                let message = format!("The name \"{name}\" is taken. Choose another.");
                ErrorReason::NameTaken.because(message).with_text("name", name).at("name")
            }
            // One answer for both, so that neither a ban nor a block can be told from it.
            Denial::NotAdmitted(_) | Denial::Blocked => {
                ErrorReason::PlayerUnavailable.because("This player is not available to you.")
            }
            Denial::FriendsOnly => ErrorReason::FriendsOnly.because("This player takes challenges from friends only."),
            Denial::NotAGuest => Code::Forbidden.because("This token is not a guest's. Leave out keep_guest."),
            Denial::IsStaff(name) => {
                ErrorReason::ProtectedAccount.because(format!("\"{name}\" has a role, so only an admin can do this."))
            }
            Denial::DeadTicket => {
                ErrorReason::DeadLink.because("This link is wrong, has been used or has expired. Start again.")
            }
            Denial::IdentityTaken => {
                ErrorReason::IdentityTaken.because("The provider signs another account in as this person.")
            }
            Denial::NoSuchSetting(name) => ApiError::invalid(&name, "there is no such setting"),
            Denial::AlreadyPlaying => Code::AlreadyPlaying.because("One of you is in another game. It must end first."),
            Denial::PartlyStarted => Code::KeyReused.because("This key has started another round. Give each its own."),
            Denial::TooMany { what, most } => {
                ApiError::too_many(most, format!("The limit is {most} {what}. There is no room for more."))
            }
        })
    }
}
