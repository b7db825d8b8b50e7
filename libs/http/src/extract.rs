//! axum's extractors, failing with the API's errors.

use axum::{
    Extension, Json, Router,
    body::{Bytes, HttpBody},
    extract::{DefaultBodyLimit, FromRequest, FromRequestParts, Path, Query, Request},
    http::{
        StatusCode,
        header::{CONNECTION, EXPECT, RETRY_AFTER},
        request::Parts,
    },
    middleware::map_request,
    response::{IntoResponse, Response},
};
use flagfall_api::{ApiError, Code, ErrorBody, from_json};
use futures::TryStreamExt;
use serde::de::DeserializeOwned;
use tokio::time::timeout;

use crate::serve::REQUEST_PATIENCE;

pub type Reply<T> = Result<T, Failure>;

#[derive(Debug)]
pub struct Failure(pub ApiError);

impl<E: Into<ApiError>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let Self(error) = self;
        metrics::counter!("flagfall_http_errors_total", "code" => <&str>::from(error.code)).increment(1);
        let status = StatusCode::from_u16(error.code.http_status()).expect("every code has a valid status");
        let retry = matches!(error.code, Code::RateLimited | Code::Unavailable).then_some([(RETRY_AFTER, "1")]);
        // The rest of the body is not read, so the client must not send its next request after it.
        let close = (error.code == Code::TooLarge).then_some([(CONNECTION, "close")]);
        // The extension is for a layer that writes errors in another shape.
        (status, retry, close, Extension(error.clone()), Json(ErrorBody { error })).into_response()
    }
}

/// Closing on a client that is still writing can cost it the refusal, so this much beyond the limit is read and dropped.
const MAX_DISCARDED_BYTES: u64 = 4 << 20;

fn too_large() -> ApiError {
    Code::TooLarge.because("Send a body of at most 64 KiB (admin routes: 4 MiB).")
}

/// Refuses a longer body, and does not wait for one whose length is announced.
pub fn limit_body<S: Clone + Send + Sync + 'static>(router: Router<S>, max_bytes: usize) -> Router<S> {
    let check = move |request: Request| async move {
        let excess = request.body().size_hint().lower().saturating_sub(max_bytes as u64);
        if excess == 0 {
            return Ok(request);
        }
        let mut refusal = Failure(too_large()).into_response();
        if excess <= MAX_DISCARDED_BYTES && !request.headers().contains_key(EXPECT) {
            refusal.headers_mut().remove(CONNECTION);
            let discard = request.into_body().into_data_stream().try_for_each(async |_| Ok(()));
            tokio::spawn(timeout(REQUEST_PATIENCE, discard));
        }
        Err(refusal)
    };
    router.layer(DefaultBodyLimit::max(max_bytes)).layer(map_request(check))
}

/// A body as it was sent.
pub struct RawBody(pub Bytes);

/// A JSON body, whatever its content type says. No body at all is read as `{}`.
pub struct Body<T>(pub T);

impl<S: Send + Sync> FromRequest<S> for RawBody {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Reply<Self> {
        let read = timeout(REQUEST_PATIENCE, Bytes::from_request(request, state)).await;
        let read = read.map_err(|_| Code::BadRequest.because("The body did not arrive in time. Send it again."))?;
        let bytes = read.map_err(|rejection| match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => too_large(),
            _ => Code::BadRequest.because(rejection.body_text()),
        })?;
        Ok(Self(bytes))
    }
}

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Failure;

    async fn from_request(request: Request, state: &S) -> Reply<Self> {
        let RawBody(bytes) = RawBody::from_request(request, state).await?;
        Ok(Self(from_json(if bytes.trim_ascii().is_empty() { b"{}" } else { &bytes })?))
    }
}

/// The parameters of a path. One that cannot be read names nothing that exists.
pub struct Segment<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Segment<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Reply<Self> {
        match Path::from_request_parts(parts, state).await {
            Ok(Path(read)) => Ok(Self(read)),
            Err(rejection) => {
                Err(Code::NotFound.because(shortened("There is nothing at this path", rejection.body_text())).into())
            }
        }
    }
}

/// The query string.
pub struct Params<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for Params<T> {
    type Rejection = Failure;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        match Query::try_from_uri(&parts.uri) {
            Ok(Query(read)) => Ok(Self(read)),
            Err(rejection) => {
                Err(Code::BadRequest.because(shortened("Correct the query", rejection.body_text())).into())
            }
        }
    }
}

fn shortened(advice: &str, cause: String) -> String {
    format!("{advice}. {}.", cause.chars().take(300).collect::<String>())
}
