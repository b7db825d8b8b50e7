//! Keeping one connection to Redis alive, without ever making a caller pay for it.
//!
//! The client library's own manager reconnects on the caller's thread whenever a call fails. With TLS each attempt
//! first parses every trusted certificate, so a dead Redis would stall a shard at each commit.

use std::time::Duration;

use metrics::Gauge;
use redis::{AsyncCommands, AsyncConnectionConfig, Client, RedisResult, aio::MultiplexedConnection};
use tokio::{runtime::Handle, sync::watch, task::spawn_blocking, time::sleep};

pub(crate) const PATIENCE: Duration = Duration::from_secs(1);
const CHECK_EVERY: Duration = Duration::from_millis(250);
const RETRY_AFTER: Duration = Duration::from_millis(500);

/// `None` until the first attempt has ended.
type State = Option<RedisResult<MultiplexedConnection>>;

#[derive(Clone)]
pub(crate) struct Connection(watch::Receiver<State>);

impl Connection {
    pub fn keep(client: Client, is_up: Gauge) -> Self {
        let (state, watcher) = watch::channel(None);
        tokio::spawn(async move {
            tokio::select! { () = state.closed() => {}, () = keep(&client, &state, is_up) => {} }
        });
        Self(watcher)
    }

    /// Fails at once while Redis is down.
    pub async fn get(&self) -> RedisResult<MultiplexedConnection> {
        let mut state = self.0.clone();
        let known = state.wait_for(Option::is_some).await.map_err(std::io::Error::other)?;
        known.clone().expect("it was waited for")
    }
}

async fn keep(client: &Client, state: &watch::Sender<State>, is_up: Gauge) {
    let mut said = String::new();
    loop {
        let serve = async {
            let mut connection = connect(client.clone()).await?;
            check(&mut connection).await?;
            warn_of_eviction(&mut connection).await;
            state.send_replace(Some(Ok(connection.clone())));
            is_up.set(1);
            if !std::mem::take(&mut said).is_empty() {
                tracing::info!("Redis is back");
            }
            loop {
                sleep(CHECK_EVERY).await;
                check(&mut connection).await?;
            }
        };
        let Err(error): RedisResult<std::convert::Infallible> = serve.await;
        is_up.set(0);
        if std::mem::replace(&mut said, error.to_string()) != said {
            tracing::warn!(%error, at = %client.get_connection_info().addr(), "cannot use Redis; games go on without it");
        }
        state.send_replace(Some(Err(error)));
        sleep(RETRY_AFTER).await;
    }
}

async fn connect(client: Client) -> RedisResult<MultiplexedConnection> {
    let config =
        AsyncConnectionConfig::new().set_connection_timeout(Some(PATIENCE * 3)).set_response_timeout(Some(PATIENCE));
    off_thread(async move { client.get_multiplexed_async_connection_with_config(&config).await }).await
}

/// A write, because after a failover this server may be a replica. Deleting works even when it is full.
async fn check(connection: &mut MultiplexedConnection) -> RedisResult<()> {
    connection.del("flagfall:nothing").await
}

/// Leaderboards have no expiry, and are rebuilt only when all of them have gone.
async fn warn_of_eviction(connection: &mut MultiplexedConnection) {
    let memory = redis::cmd("INFO").arg("memory").query_async::<String>(connection).await;
    if memory.is_ok_and(|memory| memory.contains("maxmemory_policy:allkeys")) {
        tracing::warn!("Redis may evict part of a leaderboard: set its maxmemory-policy to volatile-lru or noeviction");
    }
}

/// The sockets and tasks that the work makes still belong to this runtime.
pub(crate) async fn off_thread<T: Send + 'static>(
    work: impl Future<Output = RedisResult<T>> + Send + 'static,
) -> RedisResult<T> {
    let runtime = Handle::current();
    let (mut sender, done) = tokio::sync::oneshot::channel();
    spawn_blocking(move || {
        // It gives up with its caller, so that a runtime which is stopping need not wait.
        let result = runtime.block_on(async {
            tokio::select! { biased; () = sender.closed() => None, result = work => Some(result) }
        });
        result.map(|result| sender.send(result).is_ok())
    });
    done.await.map_err(std::io::Error::other)?
}
