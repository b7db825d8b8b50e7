//! Servers to test, and players to test them with.

mod caller;
mod cells;
mod command;
mod game;
mod postgres;
mod process;
mod routes;
mod services;
mod site;
mod socket;
mod stream;
mod tournament;

use std::time::Duration;

pub use caller::{Caller, Response};
pub use cells::TwoCells;
pub use command::{Ran, engine_of, flagfall};
pub use game::{FOOLS_MATE, Game};
pub use postgres::Postgres;
pub use process::Process;
pub use routes::{Scene, declared};
pub use services::Services;
pub use site::Site;
pub use socket::Socket;
pub use stream::Stream;
use tokio::time::{sleep, timeout};
pub use tournament::Tournament;

/// How long a test waits for what should happen at once. Only a failing test waits so long.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Makes each `async fn(Site)` two tests: one on a standalone server of its own, and one on the shared cluster.
macro_rules! in_both_modes {
    ($($test:ident),+ $(,)?) => {$(
        mod $test {
            #[tokio::test]
            async fn standalone() {
                super::$test(crate::harness::Site::standalone(&[]).await).await;
            }

            #[tokio::test]
            async fn cluster() {
                super::$test(crate::harness::Site::shared_cluster()).await;
            }
        }
    )+};
}

/// Looks again and again until it finds something.
pub async fn eventually<T>(what: &str, mut look: impl AsyncFnMut() -> Option<T>) -> T {
    let looking = async {
        loop {
            match look().await {
                Some(found) => return found,
                None => sleep(Duration::from_millis(50)).await,
            }
        }
    };
    timeout(PATIENCE, looking).await.unwrap_or_else(|_| panic!("waited in vain for {what}"))
}

/// A name that no other test uses.
pub fn unique(prefix: &str) -> String {
    format!("{prefix}{:010x}", rand::random::<u64>() >> 24)
}

/// The string in this field of each item of a JSON array.
pub fn each<'a>(items: &'a serde_json::Value, pointer: &str) -> Vec<&'a str> {
    let items = items.as_array().unwrap_or_else(|| panic!("{items} is no list"));
    items.iter().map(|item| item.pointer(pointer).and_then(|field| field.as_str()).unwrap()).collect()
}
