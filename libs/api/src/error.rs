//! Every way in which a request can fail.

use flagfall_game::Rejection;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use utoipa::ToSchema;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::IntoStaticStr, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Code {
    BadRequest,
    Unauthorized,
    NotAPlayer,
    Forbidden,
    NotFound,
    KeyReused,
    GameOver,
    NotLeaseHolder,
    StaleEpoch,
    WrongMoveNumber,
    NotYourTurn,
    NoOffer,
    TooLate,
    TooEarly,
    AlreadyQueued,
    AlreadyPlaying,
    AlreadyMatched,
    SeatTaken,
    NameTaken,
    TooLarge,
    IllegalMove,
    RateLimited,
    Unavailable,
}

impl Code {
    pub fn http_status(self) -> u16 {
        match self {
            Code::BadRequest => 400,
            Code::Unauthorized => 401,
            Code::NotAPlayer | Code::Forbidden => 403,
            Code::NotFound => 404,
            Code::KeyReused
            | Code::GameOver
            | Code::NotLeaseHolder
            | Code::StaleEpoch
            | Code::WrongMoveNumber
            | Code::NotYourTurn
            | Code::NoOffer
            | Code::TooLate
            | Code::TooEarly
            | Code::AlreadyQueued
            | Code::AlreadyPlaying
            | Code::AlreadyMatched
            | Code::SeatTaken
            | Code::NameTaken => 409,
            Code::TooLarge => 413,
            Code::IllegalMove => 422,
            Code::RateLimited => 429,
            Code::Unavailable => 503,
        }
    }

    /// An error with this code. The message says what to do differently.
    pub fn because(self, message: impl Into<String>) -> ApiError {
        ApiError { code: self, message: message.into() }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, ToSchema, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub code: Code,
    pub message: String,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct ErrorBody {
    pub error: ApiError,
}

impl ApiError {
    pub fn message_too_large() -> Self {
        Code::TooLarge.because("Send messages of at most 64 KiB.")
    }

    pub fn no_such_event() -> Self {
        Code::NotFound.because("No game has this tag. Check its spelling and letter case.")
    }

    pub fn no_such_game() -> Self {
        Code::NotFound.because("There is no game with this id.")
    }

    pub fn unavailable() -> Self {
        Code::Unavailable.because("The server cannot do this right now. Send the same request again in a moment.")
    }
}

impl From<Rejection> for ApiError {
    fn from(rejection: Rejection) -> Self {
        let code = match rejection {
            Rejection::NotAPlayer => Code::NotAPlayer,
            Rejection::KeyReused => Code::KeyReused,
            Rejection::GameOver => Code::GameOver,
            Rejection::StaleEpoch { .. } => Code::StaleEpoch,
            Rejection::NotLeaseHolder => Code::NotLeaseHolder,
            Rejection::WrongMoveNumber { .. } | Rejection::TakenBack => Code::WrongMoveNumber,
            Rejection::NotYourTurn => Code::NotYourTurn,
            Rejection::IllegalMove(_) => Code::IllegalMove,
            Rejection::NoOffer => Code::NoOffer,
            Rejection::TooLateToAbort => Code::TooLate,
            Rejection::NothingToTakeBack | Rejection::TooEarlyToClaim | Rejection::TooEarlyForRematch => Code::TooEarly,
            Rejection::RatedTakeback | Rejection::TooManyCommands => Code::Forbidden,
        };
        code.because(rejection.to_string())
    }
}

/// Reads a request. A failure names the field.
pub fn from_json<T: DeserializeOwned>(json: &[u8]) -> Result<T, ApiError> {
    let mut reader = serde_json::Deserializer::from_slice(json);
    let read = serde_path_to_error::deserialize(&mut reader).map_err(bad_json)?;
    reader.end().map_err(bad_json)?;
    Ok(read)
}

pub(crate) fn bad_json(error: impl std::fmt::Display) -> ApiError {
    // serde quotes the value that it dislikes, which may be the whole body.
    let cause: String = error.to_string().chars().take(300).collect();
    Code::BadRequest.because(format!("Correct the JSON: {cause}."))
}
