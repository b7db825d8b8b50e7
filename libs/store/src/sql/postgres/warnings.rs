//! Hearing Postgres's warnings. A commit whose wait for the standby was cancelled reports success, with only a warning,
//! and sqlx passes warnings to `tracing` and nowhere else.

use std::{cell::Cell, fmt::Debug, sync::LazyLock};

use tracing::{
    Dispatch, Event, Level, Metadata, Subscriber,
    field::Field,
    instrument::WithSubscriber,
    level_filters::LevelFilter,
    span::{Attributes, Id, Record},
};

tokio::task_local! {
    static HEARD: Cell<Option<String>>;
}

static LISTENER: LazyLock<Dispatch> = LazyLock::new(|| Dispatch::new(Listener));

/// What `call` gives, and the last warning that the server sent meanwhile.
pub(super) async fn listen<T>(call: impl Future<Output = T>) -> (T, Option<String>) {
    let listening = async { (call.with_subscriber(LISTENER.clone()).await, HEARD.with(Cell::take)) };
    HEARD.scope(Cell::new(None), listening).await
}

struct Listener;

impl Subscriber for Listener {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target() == "sqlx::postgres::notice" && *metadata.level() <= Level::WARN
    }

    fn max_level_hint(&self) -> Option<LevelFilter> {
        Some(LevelFilter::WARN)
    }

    fn event(&self, event: &Event<'_>) {
        event.record(&mut |_: &Field, text: &dyn Debug| HEARD.with(|heard| heard.set(Some(format!("{text:?}")))));
    }

    fn new_span(&self, _: &Attributes<'_>) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}
