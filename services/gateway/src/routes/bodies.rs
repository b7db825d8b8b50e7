//! Replies that are written out before their handler gets them, off the thread that serves moves.

use axum::{
    body::Body,
    http::header::CONTENT_TYPE,
    response::{IntoResponse, Response},
};
use bytes::Bytes;
use flagfall_api::{ApiError, media, to_json};
use flagfall_http::Reply;
use futures::{StreamExt, stream};
use serde::Serialize;

use crate::app;

/// JSON that is already encoded.
pub(super) struct Encoded(pub Bytes);

impl IntoResponse for Encoded {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, "application/json")], self.0).into_response()
    }
}

pub(super) fn encode(body: &impl Serialize) -> Bytes {
    to_json(body).into()
}

pub(super) struct Pgn<B>(pub B);

impl<B: IntoResponse> IntoResponse for Pgn<B> {
    fn into_response(self) -> Response {
        ([(CONTENT_TYPE, media::PGN)], self.0).into_response()
    }
}

/// `read` gives a page and where the next starts. It is called only when the client has taken the page before. A
/// failure breaks the download off visibly.
pub(super) async fn paged<P: Send + 'static, F: Future<Output = app::Result<(String, Option<P>)>> + Send + 'static>(
    start: P,
    mut read: impl FnMut(P) -> F + Send + 'static,
) -> Reply<Body> {
    let (first, next) = read(start).await?;
    let rest = stream::try_unfold(next, move |next| {
        let page = next.map(&mut read);
        async move {
            let Some(page) = page else { return Ok::<_, ApiError>(None) };
            Ok(Some(page.await?))
        }
    });
    Ok(Body::from_stream(stream::iter([Ok(first)]).chain(rest)))
}
