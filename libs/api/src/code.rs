//! The kinds of failure that a program tells apart.

use serde::{Deserialize, Serialize};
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
}
