//! The accept loop. It differs from `axum::serve` in putting a time limit on clients that connect and say nothing.

use std::{io::Write, sync::Arc, time::Duration};

use axum::{
    Router,
    http::{HeaderMap, Request, StatusCode, header::CONNECTION},
    response::IntoResponse,
};
use flagfall_api::{ApiError, ErrorBody};
use flagfall_telemetry::warn_rarely;
use futures::future::{Either, ok};
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::{
    net::{TcpListener, TcpStream},
    time::{sleep, timeout},
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tower::ServiceExt;

use crate::{address::Proxies, capacity::SocketLimits};

/// How long a connection may wait for a request's head, the next one's too, and then for its body. It is longer
/// than the minute for which most proxies keep a connection, so that they are the ones to close it.
pub(crate) const REQUEST_PATIENCE: Duration = Duration::from_secs(65);
/// How long a client may take nothing of a reply. Then the kernel ends the connection, and so frees its buffers.
#[cfg(target_os = "linux")]
const READER_PATIENCE: Duration = Duration::from_secs(65);
const MAX_HEAD_BYTES: usize = 32 * 1024;
/// Connections that are not yet WebSockets. Without this limit, one silent client could take every descriptor.
const MAX_CONNECTIONS_AN_ADDRESS: usize = 2_000;
const MAX_CONNECTIONS: usize = 100_000;
/// How long requests may take to finish after a stop.
const GRACE: Duration = Duration::from_secs(6);

/// Serves until `stop`, and then until the requests under way are answered. Upgraded sockets outlive it.
pub async fn serve(listener: TcpListener, router: Router, proxies: Proxies, stop: CancellationToken) {
    let proxies = Arc::new(proxies);
    let connections = TaskTracker::new();
    let limits = SocketLimits::shown_on(metrics::Gauge::noop(), MAX_CONNECTIONS_AN_ADDRESS, MAX_CONNECTIONS);
    while let Some(accepted) = stop.run_until_cancelled(listener.accept()).await {
        let (stream, connected) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                warn_rarely!(%error, "cannot accept a connection; is the limit on open files too low?");
                sleep(Duration::from_millis(50)).await;
                continue;
            }
        };
        let direct = proxies.peer(connected.ip(), &HeaderMap::new());
        let permit = match limits.admit((!direct.is_proxied).then_some(direct.address)) {
            Ok(permit) => permit,
            Err(error) => {
                refuse(stream, error);
                continue;
            }
        };
        // These fail only if the client has already gone.
        stream.set_nodelay(true).ok();
        #[cfg(target_os = "linux")]
        socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(READER_PATIENCE)).ok();
        let router = router.clone();
        let proxies = proxies.clone();
        let stop = stop.clone();
        let service = service_fn(move |mut request: Request<Incoming>| {
            // hyper refuses a head only while it is incomplete, so one that arrives in a single read can be longer.
            if head_bytes(&request) > MAX_HEAD_BYTES {
                return Either::Left(ok(
                    (StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, [(CONNECTION, "close")]).into_response()
                ));
            }
            let peer = proxies.peer(connected.ip(), request.headers());
            request.extensions_mut().insert(peer);
            Either::Right(router.clone().oneshot(request))
        });
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(REQUEST_PATIENCE)
            .max_buf_size(MAX_HEAD_BYTES)
            .serve_connection(TokioIo::new(stream), service)
            .with_upgrades();
        connections.spawn(async move {
            let mut connection = std::pin::pin!(connection);
            let _permit = permit;
            if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
                connection.as_mut().graceful_shutdown();
                connection.await.ok();
            }
        });
    }
    drop(listener);
    connections.close();
    timeout(GRACE, connections.wait()).await.ok();
}

fn head_bytes(request: &Request<Incoming>) -> usize {
    let target = request.uri().path_and_query().map_or(0, |target| target.as_str().len());
    let headers = request.headers().iter().map(|(name, value)| name.as_str().len() + value.len() + ": \r\n".len());
    request.method().as_str().len() + target + "  HTTP/1.1\r\n\r\n".len() + headers.sum::<usize>()
}

/// Answers without waiting for a request, which may never come.
fn refuse(stream: TcpStream, error: ApiError) {
    let status = error.code.http_status();
    let body = serde_json::to_string(&ErrorBody { error }).expect("an error has only string keys");
    let head = format!("HTTP/1.1 {status} \r\ncontent-type: application/json\r\nretry-after: 1\r\nconnection: close");
    stream.into_std().and_then(|mut stream| stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes())).ok();
}
