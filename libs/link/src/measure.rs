//! What the service promises of moves, as metrics: how many are taken, and how quickly.

use std::{sync::LazyLock, time::Duration};

use flagfall_game::Action;
use metrics::{Histogram, counter, histogram};

use crate::Reply;

/// From a move's arrival at the gateway until its answer is back there, committed.
static MOVE_SECONDS: LazyLock<Histogram> = LazyLock::new(|| histogram!("flagfall_move_seconds"));

pub(crate) fn command(action: Action, reply: &Reply, took: Duration) {
    match (action, reply) {
        (Action::Move(_), Reply::Refused { error, .. }) => {
            counter!("flagfall_moves_refused_total", "code" => <&str>::from(error.code)).increment(1);
        }
        (Action::Move(_), _) => MOVE_SECONDS.record(took),
        _ => {}
    }
}
