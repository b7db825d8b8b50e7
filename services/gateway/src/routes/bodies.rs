//! Replies that are written out before their handler gets them, off the thread that serves moves.

use axum::{
    http::header::CONTENT_TYPE,
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use flagfall_api::media;
use serde::Serialize;

/// JSON that is already encoded.
pub(super) struct Encoded(pub Bytes);

impl IntoResponse for Encoded {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "application/json")], self.0).into_response()
    }
}

pub(super) fn encode(body: &impl Serialize) -> Bytes {
    serde_json::to_vec(body).expect("bodies have only string keys").into()
}

pub(super) struct Pgn<B>(pub B);

impl<B: IntoResponse> IntoResponse for Pgn<B> {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, media::PGN)], self.0).into_response()
    }
}
