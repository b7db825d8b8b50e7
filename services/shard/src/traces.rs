//! The spans of sampled moves. A batch serves many traces, so each of its sampled moves gets a span for it.

use flagfall_bus::Published;
use flagfall_game::GameId;
use flagfall_link::Request;
use flagfall_telemetry::TraceParent;
use tracing::{Span, info_span};

/// Like the gate, it has an open batch and a sealed one.
#[derive(Default)]
pub(crate) struct Traces {
    open: Vec<(GameId, Span)>,
    sealed: Vec<(GameId, Span)>,
}

/// From a sampled move's arrival until its release or refusal.
pub(crate) fn span(request: &Request) -> Option<Span> {
    let Request { game, waited_ms, trace, .. } = *request;
    Some(trace?.adopt(info_span!("shard", otel.kind = "server", %game, waited_ms = i64::from(waited_ms))))
}

impl Traces {
    /// The move has been written to the open batch.
    pub fn keep(&mut self, game: GameId, span: Span) {
        self.open.push((game, span));
    }

    /// Gives the spans to drop when the database has answered.
    pub fn seal(&mut self, events: usize) -> Vec<Span> {
        self.sealed = std::mem::take(&mut self.open);
        let commit = |(_, parent): &(_, Span)| info_span!(parent: parent, "commit", otel.kind = "client", batch_events = events as i64);
        self.sealed.iter().map(commit).collect()
    }

    /// Ends the sealed batch's spans, and sends their traces on with the events.
    pub fn release(&mut self, committed: &mut [Published]) {
        if self.sealed.is_empty() {
            return;
        }
        self.sealed.sort_by_key(|&(game, _)| game);
        for published in committed {
            let found = self.sealed.binary_search_by_key(&published.game, |&(game, _)| game);
            published.trace = found.ok().and_then(|index| TraceParent::of(&self.sealed[index].1));
        }
        self.sealed.clear();
    }
}
