//! What every long-running role has: logs, traces, an admin listener with probes, and a clean stop on a signal.

use std::{
    net::SocketAddr,
    sync::{Arc, OnceLock},
    time::Duration,
};

use anyhow::{Context, Result};
use axum::{Router, extract::Request, response::IntoResponse};
use flagfall_api::Code;
use flagfall_http::{Failure, Proxies};
use flagfall_telemetry::{Exporter, LogFormat, Readiness, Role};
use tokio::{
    net::{TcpListener, TcpSocket},
    runtime::Builder,
    signal::unix::{SignalKind, signal},
};
use tokio_util::sync::CancellationToken;
use tower::ServiceExt;

use crate::flags;

/// How many connections may wait to be accepted. A gateway's loss sends thousands at once.
const BACKLOG: u32 = 8_192;

pub struct Process {
    pub readiness: Readiness,
    /// Comes after the signal and the stop delay.
    pub stop: CancellationToken,
    pub admin_address: SocketAddr,
    /// The probes are served from the start. A role's admin routes join them when it has its database.
    pub admin_routes: Arc<OnceLock<Router>>,
}

pub fn run<F: Future<Output = Result<()>>>(
    role: Role,
    flags: flags::Process,
    work: impl FnOnce(Process) -> F,
) -> Result<()> {
    let format = match flags.log_format {
        flags::LogFormat::Text => LogFormat::Text,
        flags::LogFormat::Json => LogFormat::Json,
    };
    let exporter = Exporter::start(role)?;
    flagfall_telemetry::start_logging(format, &flags.log, exporter.as_ref()).context("--log is not a valid filter")?;
    // Each socket is a file, and many systems start a process with room for only a thousand.
    rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the limit on open files")?;
    // A panic is a broken invariant. Without its task the process might look healthy, so it ends and is replaced.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(101);
    }));
    let runtime = match flags.threads.get() {
        1 => Builder::new_current_thread().enable_all().build(),
        threads => Builder::new_multi_thread().worker_threads(threads).enable_all().build(),
    }?;
    let done = runtime.block_on(async { work(start(role, &flags)?).await });
    runtime.shutdown_timeout(Duration::from_secs(1));
    done
}

fn start(role: Role, flags: &flags::Process) -> Result<Process> {
    let readiness = Readiness::default();
    let stop = CancellationToken::new();
    let admin_routes = Arc::<OnceLock<Router>>::default();
    let listener = listen(flags.admin_listen, "--admin-listen")?;
    let process = Process {
        admin_address: listener.local_addr()?,
        readiness: readiness.clone(),
        stop: stop.clone(),
        admin_routes: admin_routes.clone(),
    };

    let others = async move |request: Request| match admin_routes.get() {
        Some(routes) => routes.clone().oneshot(request).await.into_response(),
        None => {
            Failure(Code::Unavailable.because("Admin routes are served by a gateway that is ready.")).into_response()
        }
    };
    let router = flagfall_telemetry::probes(role, readiness.clone())?.fallback(others);
    tokio::spawn(flagfall_http::serve(listener, router, Proxies::default(), CancellationToken::new()));

    let mut terminate = signal(SignalKind::terminate())?;
    let mut interrupt = signal(SignalKind::interrupt())?;
    let delay = Duration::from_millis(flags.stop_delay_ms);
    tokio::spawn(async move {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
        tracing::info!("stopping");
        readiness.condition("process").unmet("stopping");
        tokio::time::sleep(delay).await;
        stop.cancel();
        // Nothing acknowledged can be lost, so someone who insists need not wait.
        interrupt.recv().await;
        std::process::exit(130);
    });
    Ok(process)
}

pub fn listen(address: SocketAddr, flag: &str) -> Result<TcpListener> {
    let bind = || {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.set_reuseaddr(true)?;
        socket.bind(address)?;
        socket.listen(BACKLOG)
    };
    bind().with_context(|| format!("cannot listen on {address} (choose another address with {flag})"))
}
