//! What the service promises of moves, as metrics and as the root of a trace: how many are taken, and how quickly.

use std::{sync::LazyLock, time::Duration};

use flagfall_api::Code;
use flagfall_game::{Action, Command, GameId};
use flagfall_telemetry::{is_sampled, warn_rarely};
use metrics::{Histogram, counter, histogram};
use tracing::{Span, field::Empty, info_span};

use crate::{Ask, Cargo, Reply};

/// From a move's arrival at the gateway until its answer is back there, committed.
static MOVE_SECONDS: LazyLock<Histogram> = LazyLock::new(|| histogram!("flagfall_move_seconds"));
/// These include an ocean, so the objective is not for them.
static FAR_MOVE_SECONDS: LazyLock<Histogram> = LazyLock::new(|| histogram!("flagfall_far_move_seconds"));

/// A span that lasts until the answer, if this is a move and is sampled.
pub(crate) fn span(game: GameId, ask: &Ask) -> Span {
    match ask {
        Ask::Command(Command { action: Action::Move(played), .. }) if is_sampled() => info_span!(
            parent: None,
            "move",
            otel.kind = "server",
            otel.status_code = Empty,
            %game,
            ply = i64::from(played.ply),
            refused = Empty
        ),
        _ => Span::none(),
    }
}

pub(crate) fn command(game: GameId, action: Action, reply: &Reply, took: Duration, cargo: Cargo, span: &Span) {
    let _entered = span.enter();
    match (action, reply) {
        (Action::Move(_), Reply::Refused { error, .. }) => {
            let code = <&str>::from(error.code);
            counter!("flagfall_moves_refused_total", "code" => code).increment(1);
            span.record("refused", code);
            if error.code == Code::Unavailable {
                span.record("otel.status_code", "error");
                warn_rarely!(%game, waited_ms = took.as_millis() as u64, "no shard took a move");
            }
        }
        (Action::Move(_), _) => {
            if matches!(cargo, Cargo::FarMoves { .. }) { &FAR_MOVE_SECONDS } else { &MOVE_SECONDS }.record(took);
            tracing::debug!(%game, took_us = took.as_micros() as u64, "a move was accepted");
        }
        _ => {}
    }
}
