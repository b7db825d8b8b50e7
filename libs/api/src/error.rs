//! A failure, as a client is told of it.

use std::collections::BTreeMap;

use flagfall_game::Rejection;
use flagfall_model::{InvalidText, PASSWORD_LEAST};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Code, ErrorReason};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub code: Code,
    /// In English. It says what to do differently.
    pub message: String,
    // Text, so that a reason from a later release passes through this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(value_type = Option<ErrorReason>, nullable = false)]
    pub reason: Option<Box<str>>,
    /// What a message for the reason needs.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub args: BTreeMap<String, Argument>,
    /// The request's field that is at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false)]
    pub field: Option<Box<str>>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(untagged)]
pub enum Argument {
    Count(usize),
    Text(String),
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct ErrorBody {
    pub error: ApiError,
}

impl Code {
    /// An error that only a program can cause, or whose code says it all. The message says what to do differently.
    pub fn because(self, message: impl Into<String>) -> ApiError {
        ApiError { code: self, message: message.into(), reason: None, args: BTreeMap::new(), field: None }
    }
}

impl ErrorReason {
    /// An error that a person can meet. The message says what to do differently.
    pub fn because(self, message: impl Into<String>) -> ApiError {
        ApiError { reason: Some(<&str>::from(self).into()), ..self.code().because(message) }
    }
}

impl ApiError {
    pub fn with_count(mut self, name: &str, count: usize) -> Self {
        self.args.insert(name.into(), Argument::Count(count));
        self
    }

    pub fn with_text(mut self, name: &str, text: impl ToString) -> Self {
        self.args.insert(name.into(), Argument::Text(text.to_string()));
        self
    }

    pub fn at(self, field: &str) -> Self {
        Self { field: Some(field.into()), ..self }
    }

    /// A field's value cannot be used, for this cause.
    pub fn invalid(field: &str, cause: &str) -> Self {
        // serde quotes the value that it dislikes, which may be the whole body.
        let message = format!("Correct the {field}: {}.", String::from_iter(cause.chars().take(300)));
        let error = match InvalidText::with_message(cause) {
            Some(InvalidText::Length(length)) => ErrorReason::TextLength
                .because(message)
                .with_count("least", length.least)
                .with_count("most", length.most),
            Some(InvalidText::Control(_)) => ErrorReason::ControlCharacters.because(message),
            Some(InvalidText::ShortPassword) => {
                ErrorReason::PasswordTooShort.because(message).with_count("least", PASSWORD_LEAST)
            }
            Some(InvalidText::Dots | InvalidText::Id | InvalidText::LongPassword) | None => {
                ErrorReason::InvalidField.because(message)
            }
        };
        error.at(field)
    }

    pub fn too_many(most: usize, message: impl Into<String>) -> Self {
        ErrorReason::TooMany.because(message).with_count("most", most)
    }

    pub fn message_too_large() -> Self {
        Code::TooLarge.because("Send messages of at most 64 KiB.")
    }

    pub fn no_such_event() -> Self {
        ErrorReason::NoSuchEvent
            .because("No game has this tag or event name. Check its spelling. A tournament goes by the id in its link.")
    }

    pub fn no_such_tournament() -> Self {
        ErrorReason::NoSuchTournament.because("There is no tournament with this id. Check the link.")
    }

    pub fn no_such_group() -> Self {
        ErrorReason::NoSuchGroup.because("There is no group of this name. Check the spelling.")
    }

    pub fn sign_in_first() -> Self {
        ErrorReason::SignInFirst.because("This site is for its members. Sign in, and send the token.")
    }

    pub fn no_such_game() -> Self {
        ErrorReason::NoSuchGame.because("There is no game with this id.")
    }

    pub fn unavailable() -> Self {
        Code::Unavailable.because("The server cannot do this right now. Send the same request again in a moment.")
    }
}

impl From<Rejection> for ApiError {
    fn from(rejection: Rejection) -> Self {
        let message = rejection.to_string();
        match rejection {
            Rejection::NotAPlayer => Code::NotAPlayer.because(message),
            Rejection::KeyReused => Code::KeyReused.because(message),
            Rejection::GameOver => Code::GameOver.because(message),
            Rejection::StaleEpoch { .. } => Code::StaleEpoch.because(message),
            Rejection::NotLeaseHolder => Code::NotLeaseHolder.because(message),
            Rejection::WrongMoveNumber { .. } | Rejection::TakenBack => Code::WrongMoveNumber.because(message),
            Rejection::NotYourTurn => Code::NotYourTurn.because(message),
            Rejection::IllegalMove(_) | Rejection::EmptyPocket(_) => Code::IllegalMove.because(message),
            Rejection::Strict => ErrorReason::TournamentGame.because(message),
            Rejection::Paused => ErrorReason::GamePaused.because(message),
            Rejection::NotBerserkable => Code::Forbidden.because(message),
            Rejection::TooLateToBerserk => Code::TooLate.because(message),
            Rejection::NoOffer => Code::NoOffer.because(message),
            Rejection::TooEarlyForRematch | Rejection::TooEarlyForConditional => Code::TooEarly.because(message),
            Rejection::NotCorrespondence | Rejection::MisshapenLines | Rejection::TwoReplies(_) => {
                Code::BadRequest.because(message)
            }
            Rejection::TooLateToAbort => ErrorReason::TooLateToAbort.because(message),
            Rejection::NothingToTakeBack => ErrorReason::NothingToTakeBack.because(message),
            Rejection::TooEarlyToClaim => ErrorReason::TooEarlyToClaim.because(message),
            Rejection::RatedTakeback => ErrorReason::RatedTakeback.because(message),
            Rejection::TooManyCommands => ErrorReason::OffersUsedUp.because(message),
        }
    }
}
