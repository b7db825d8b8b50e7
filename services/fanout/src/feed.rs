//! One watched game: its events in order, each shown once when its delay has passed, encoded once for all viewers.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use bytes::Bytes;
use flagfall_api::{GameView, SYNC_EVERY_MS, ServerMessage};
use flagfall_game::{Color, Event, GameId, Moment, PlayerId, Seq};
use flagfall_model::{VisibleGame, is_public};
use flagfall_store::Clock;
use futures::Stream;
use parking_lot::Mutex;
use tokio::sync::broadcast::{self, error::RecvError};

/// A viewer who falls further behind than this many messages gets a fresh state instead.
const QUEUED_MESSAGES: usize = 64;
/// How many events may wait beyond a gap. The log has any that are dropped.
const MAX_AHEAD: usize = 1_024;
/// Viewers who arrive within this time of each other share one encoded state.
const STATE_KEPT_MS: u32 = 20;

pub(crate) struct Feed {
    pub game: GameId,
    pub opened_at: Moment,
    messages: broadcast::Sender<Bytes>,
    inner: Mutex<Inner>,
}

#[derive(Default)]
struct Inner {
    /// The game as shown so far. `None` while it loads, and events from the bus collect meanwhile.
    visible: Option<VisibleGame>,
    unshown: BTreeMap<Seq, Event>,
    /// Every event up to here is shown or in `unshown`.
    complete_until: Seq,
    state: Option<(Moment, Bytes)>,
    clock_sent_at: Moment,
    /// The count that viewers were last told, and when.
    viewers: Option<(u32, Moment)>,
}

impl Inner {
    fn note_complete(&mut self) {
        while self.visible.is_some() && self.unshown.contains_key(&(self.complete_until + 1)) {
            self.complete_until += 1;
        }
    }
}

impl Feed {
    pub fn new(game: GameId, opened_at: Moment) -> Self {
        Self { game, opened_at, messages: broadcast::Sender::new(QUEUED_MESSAGES), inner: Mutex::default() }
    }

    /// `events` are all that the log had, shown or not.
    pub fn load(&self, visible: VisibleGame, events: &[Event], now: Moment) {
        {
            let inner = &mut *self.inner.lock();
            inner.complete_until = visible.game.seq();
            inner.unshown = inner.unshown.split_off(&(visible.game.seq() + 1));
            (inner.visible, inner.clock_sent_at) = (Some(visible), now);
            inner.note_complete();
        }
        self.receive(events);
    }

    /// Takes committed events in any order and any number of times. Says whether one is missing before them.
    pub fn receive(&self, events: &[Event]) -> bool {
        let inner = &mut *self.inner.lock();
        for event in events {
            if event.seq > inner.complete_until && (event.seq - inner.complete_until) as usize <= MAX_AHEAD {
                inner.unshown.insert(event.seq, *event);
            }
            inner.note_complete();
        }
        inner.visible.is_some() && events.last().is_some_and(|last| last.seq > inner.complete_until)
    }

    /// The first event that we lack, unless the game is known to have no more.
    pub fn lacks_from(&self) -> Option<Seq> {
        let inner = self.inner.lock();
        let last = inner.unshown.get(&inner.complete_until).or(inner.visible.as_ref()?.game.log().last());
        last.is_none_or(|last| last.outcome().is_none()).then_some(inner.complete_until + 1)
    }

    /// Shows what may be shown by now, and says when the next event will be due.
    pub fn show(&self, now: Moment) -> Option<Moment> {
        let inner = &mut *self.inner.lock();
        let visible = inner.visible.as_mut()?;
        loop {
            let next = inner.unshown.first_entry().filter(|next| *next.key() == visible.game.seq() + 1)?;
            let public_at = visible.game.setup().public_at(next.get().at);
            if !is_public(visible.game.setup(), next.get().at, now) {
                return Some(public_at);
            }
            let event = next.remove();
            if let Err(error) = visible.game.apply(event) {
                flagfall_telemetry::warn_rarely!(game = %self.game, %error, "dropped an event; the log will be asked for it");
                (inner.unshown, inner.complete_until) = (BTreeMap::new(), visible.game.seq());
                return None;
            }
            for message in
                ServerMessage::of_event(&visible.game, &event, visible.game.clock_at(visible.shown_moment(now)), now)
            {
                inner.clock_sent_at = now;
                self.send(&message);
            }
            inner.state = None;
            metrics::histogram!("flagfall_fanout_lag_seconds").record(f64::from(now.ms_since(public_at)) / 1e3);
        }
    }

    /// Sends the clock during a long think.
    pub fn sync(&self, now: Moment) {
        let inner = &mut *self.inner.lock();
        if let Some(visible) = inner.visible.as_ref().filter(|_| now >= inner.clock_sent_at + SYNC_EVERY_MS)
            && let Some(clock) =
                visible.game.clock_at(visible.shown_moment(now)).filter(|clock| clock.running.is_some())
        {
            inner.clock_sent_at = now;
            self.send(&ServerMessage::clock_sync(&visible.game, clock, now));
        }
    }

    pub fn rename(&self, names: &HashMap<PlayerId, String>, now: Moment) {
        let inner = &mut *self.inner.lock();
        let Some(visible) = &mut inner.visible else { return };
        for color in Color::ALL {
            let name = names.get(&visible.game.setup().seats[color].player);
            if name.is_some_and(|name| visible.game.rename(color, name)) {
                inner.state = None;
                self.send(&ServerMessage::state(GameView::of(visible, now)));
            }
        }
    }

    pub fn viewers_here(&self) -> u32 {
        self.messages.receiver_count() as u32
    }

    /// Telling a crowd its size costs as much as a move, so the larger it is the more seldom it is told.
    pub fn tell_viewers(&self, viewers: u32, now: Moment) {
        let told = &mut self.inner.lock().viewers;
        if told.is_none_or(|(count, at)| count != viewers && now >= at + self.viewers_here().min(30_000) * 2) {
            *told = Some((viewers, now));
            self.send(&self.viewers_message(viewers));
        }
    }

    fn viewers_message(&self, viewers: u32) -> ServerMessage {
        ServerMessage::Viewers { game_id: self.game.into(), viewers }
    }

    /// Whether there is anything to see yet.
    pub fn has_begun(&self) -> bool {
        self.inner.lock().visible.as_ref().is_some_and(|visible| !visible.game.plies().is_empty())
    }

    fn send(&self, message: &ServerMessage) {
        // It fails only if nobody watches.
        self.messages.send(message.to_json().into()).ok();
    }

    /// The state, and all messages after it. Both are taken under the lock that showing holds, so nothing falls between.
    fn join(&self, now: Moment) -> (Bytes, broadcast::Receiver<Bytes>) {
        let inner = &mut *self.inner.lock();
        inner.state.take_if(|(at, _)| now > *at + STATE_KEPT_MS);
        let (_, state) = inner.state.get_or_insert_with(|| {
            let game = GameView::of(inner.visible.as_ref().expect("viewers are given only loaded feeds"), now);
            (now, ServerMessage::state(GameView { viewers: inner.viewers.map(|told| told.0), ..game }).to_json().into())
        });
        (state.clone(), self.messages.subscribe())
    }

    /// What one viewer is sent.
    pub fn stream(self: Arc<Self>, clock: Clock) -> impl Stream<Item = Bytes> {
        futures::stream::unfold((self, clock, None::<broadcast::Receiver<Bytes>>), async |(feed, clock, joined)| {
            if let Some(mut messages) = joined {
                match messages.recv().await {
                    Ok(message) => return Some((message, (feed, clock, Some(messages)))),
                    Err(RecvError::Lagged(_)) => metrics::counter!("flagfall_fanout_resyncs_total").increment(1),
                    Err(RecvError::Closed) => return None,
                }
            }
            let (state, messages) = feed.join(clock.now());
            Some((state, (feed, clock, Some(messages))))
        })
    }
}

#[cfg(test)]
mod tests {
    use flagfall_model::{Record, Viewer, example::fools_mate};

    use super::*;

    #[test]
    fn a_first_move_that_comes_while_an_empty_game_loads_leaves_no_gap() {
        let (Record { setup, events, .. }, now) = (fools_mate(0), Moment(9_000));
        let feed = Feed::new(setup.id, now);
        let empty = Record { setup, events: Vec::new(), rating_changes: None };
        feed.receive(&events[..1]);
        feed.load(empty.seen_by(Viewer::Public, now).unwrap(), &[], now);
        feed.show(now);
        assert_eq!(feed.lacks_from(), Some(2));
        assert!(!feed.receive(&events[1..2]));
    }
}
