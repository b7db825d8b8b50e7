//! All watched games, kept current from the bus and repaired from the log.

use std::{
    collections::{BTreeSet, HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use flagfall_api::ApiError;
use flagfall_bus::{Published, Subscriber};
use flagfall_game::{Event, GameId, Moment};
use flagfall_http::Payer;
use flagfall_model::Viewer;
use flagfall_store::{Bookmark, CellId, RunId};
use flagfall_telemetry::warn_rarely;
use futures::StreamExt;
use parking_lot::Mutex;
use tokio::{
    sync::{Notify, OnceCell, watch},
    time::{sleep, timeout},
};

use crate::{Fanout, bus_lag::BusLag, feed::Feed};

/// One query this often catches a lost last event and a dead broker alike.
const REPAIR_EVERY: Duration = Duration::from_secs(2);
/// After a gap, the log is asked at once, but no more often than this.
const REPAIR_AT_MOST_EVERY: Duration = Duration::from_millis(100);
const COUNT_EVERY: Duration = Duration::from_secs(2);

/// Everyone who comes while a game loads shares that load, and its failure.
type Loaded = Arc<OnceCell<Result<(), ApiError>>>;

#[derive(Default)]
pub(crate) struct Feeds {
    by_game: Mutex<HashMap<GameId, (Arc<Feed>, Loaded)>>,
    sources: Mutex<HashMap<CellId, Arc<Source>>>,
    /// When each delayed game's next event is to be shown.
    due: Mutex<BTreeSet<(Moment, GameId)>>,
    due_changed: Notify,
}

/// The watched games of one cell.
#[derive(Default)]
struct Source {
    wanted: watch::Sender<HashSet<GameId>>,
    gap: Notify,
}

/// The cause goes to the log, not to the spectator.
pub(crate) fn unavailable(error: impl std::fmt::Display) -> ApiError {
    warn_rarely!(%error, "cannot load what a spectator has asked for");
    ApiError::unavailable()
}

impl Feeds {
    fn find(&self, game: GameId) -> Option<Arc<Feed>> {
        self.by_game.lock().get(&game).map(|(feed, _)| feed.clone())
    }

    fn source(&self, cell: CellId) -> Arc<Source> {
        self.sources.lock().entry(cell).or_default().clone()
    }

    /// Also drops those that nobody holds any more.
    fn watched(&self) -> Vec<Arc<Feed>> {
        let mut by_game = self.by_game.lock();
        by_game.retain(|_, (feed, _)| Arc::strong_count(feed) > 1);
        for source in self.sources.lock().values() {
            source.wanted.send_if_modified(|wanted| wanted.extract_if(|game| !by_game.contains_key(game)).count() > 0);
        }
        by_game.values().map(|(feed, _)| feed.clone()).collect()
    }
}

impl Fanout {
    /// Whoever first asks for a game pays for its load.
    pub(crate) async fn feed(&self, game: GameId, payer: Option<Payer>) -> Result<Arc<Feed>, ApiError> {
        let (feed, loaded) = self
            .feeds
            .by_game
            .lock()
            .entry(game)
            .or_insert_with(|| (Arc::new(Feed::new(game, self.clock.now())), Loaded::default()))
            .clone();
        let load = async || {
            let cell = self.bridge.cell_of(game).await.map_err(unavailable)?;
            self.feeds.source(cell).wanted.send_modify(|wanted| wanted.extend([game]));
            metrics::counter!("flagfall_fanout_loads_total").increment(1);
            let bridge = self.bridge.clone();
            let clock = self.clock.clone();
            let read = self.readers.run(payer, async move |cost| {
                let record = bridge.record(game).await.map_err(unavailable)?.ok_or_else(ApiError::no_such_game)?;
                cost.add(record.events.len());
                Ok::<_, ApiError>((record.seen_by(Viewer::Public, clock.now()).map_err(unavailable)?, record.events))
            });
            let (visible, events) = read.await??;
            // It may have been made, in another cell, since it was looked for.
            if self.bridge.cell_of(game).await.map_err(unavailable)? != cell {
                return Err(ApiError::unavailable());
            }
            feed.load(visible, &events, self.clock.now());
            self.show(&feed);
            Ok(())
        };
        if let Err(error) = loaded.get_or_init(load).await {
            // The game may exist in a moment: a challenge's link is known before it is accepted.
            let mut by_game = self.feeds.by_game.lock();
            if by_game.get(&game).is_some_and(|(current, _)| Arc::ptr_eq(current, &feed)) {
                by_game.remove(&game);
            }
            return Err(error.clone());
        }
        Ok(feed)
    }

    fn show(&self, feed: &Feed) {
        if let Some(next) = feed.show(self.clock.now())
            && self.feeds.due.lock().insert((next, feed.game))
        {
            self.feeds.due_changed.notify_one();
        }
    }

    /// Says whether the game lacks something before these events.
    fn receive(&self, source: &Source, game: GameId, events: &[Event]) -> bool {
        let Some(feed) = self.feeds.find(game) else { return false };
        let has_gap = feed.receive(events);
        if has_gap {
            source.gap.notify_one();
        }
        self.show(&feed);
        has_gap
    }

    /// Keeps the watched games of one cell current. It never ends.
    pub async fn keep_cell(self: Arc<Self>, cell: CellId, bus: Arc<dyn Subscriber>) {
        let source = self.feeds.source(cell);
        tokio::join!(self.follow(&source, &*bus), self.repair(cell, &source));
    }

    /// Follows the bus, and starts again from its end whenever it has fallen behind for good. The log has what that
    /// skips.
    async fn follow(&self, source: &Source, bus: &dyn Subscriber) {
        let mut batches = bus.follow(source.wanted.subscribe());
        let mut bus_lag = BusLag::default();
        while let Some(batch) = batches.next().await {
            // For a game that has just been opened, the bus also brings old news on purpose.
            let awaited_at = |published: &Published| {
                let opened_at = self.feeds.find(published.game).map(|feed| feed.opened_at);
                Some(published.events.last()?.at).filter(|&at| Some(at) >= opened_at)
            };
            let oldest = batch.iter().filter_map(awaited_at).min();
            batch.into_iter().for_each(|published| self.receive_published(source, published));
            if oldest.is_some_and(|oldest| bus_lag.note(oldest, self.clock.now())) {
                warn_rarely!("the bus has stayed behind, so this fanout skips to its end");
                metrics::counter!("flagfall_fanout_skips_total").increment(1);
                (batches, bus_lag) = (bus.follow(source.wanted.subscribe()), BusLag::default());
            }
        }
    }

    fn receive_published(&self, source: &Source, Published { game, events, trace }: Published) {
        let _span = trace.map(|parent| {
            let viewers = i64::from(self.feeds.find(game).map_or(0, |feed| feed.viewers_here()));
            parent.adopt(tracing::info_span!("fanout", otel.kind = "consumer", %game, viewers)).entered()
        });
        self.receive(source, game, &events);
    }

    pub(crate) async fn show_when_due(&self) {
        loop {
            let first = self.feeds.due.lock().first().copied();
            let now = self.clock.now();
            match first {
                Some((at, game)) if at <= now => {
                    self.feeds.due.lock().remove(&(at, game));
                    self.feeds.find(game).inspect(|feed| self.show(feed));
                }
                _ => {
                    // The clock is corrected as it runs, so even a long wait is looked at again.
                    let wait_ms = first.map_or(u32::MAX, |(at, _)| at.ms_since(now)).min(1_000);
                    timeout(Duration::from_millis(wait_ms.into()), self.feeds.due_changed.notified()).await.ok();
                }
            }
        }
    }

    async fn repair(&self, cell: CellId, source: &Source) {
        let mut bookmark = Bookmark::default();
        loop {
            sleep(REPAIR_AT_MOST_EVERY).await;
            timeout(REPAIR_EVERY - REPAIR_AT_MOST_EVERY, source.gap.notified()).await.ok();
            let mut feeds = self.feeds.watched();
            metrics::gauge!("flagfall_fanout_games").set(feeds.len() as f64);
            feeds.retain(|feed| source.wanted.borrow().contains(&feed.game));
            let wanted = Vec::from_iter(feeds.iter().filter_map(|feed| Some((feed.game, feed.lacks_from()?))));
            match self.bridge.news(cell, &wanted, |game| source.wanted.borrow().contains(&game), &bookmark).await {
                Ok((logs, next)) => {
                    let gaps =
                        logs.into_iter().map(|(game, events)| self.receive(source, game, &events.unwrap_or_default()));
                    // What is still missing lies before the bookmark.
                    bookmark = if gaps.filter(|&has_gap| has_gap).count() > 0 { Bookmark::default() } else { next };
                }
                Err(error) => warn_rarely!(%error, "cannot compare the watched games with the log"),
            }
            feeds.iter().for_each(|feed| feed.sync(self.clock.now()));
        }
    }

    /// An account that is closed or renamed changes no log, so the bus says nothing of it.
    pub(crate) async fn follow_names(&self) {
        let mut since = self.clock.now();
        loop {
            sleep(REPAIR_EVERY).await;
            let read = async {
                let horizon = self.directory.horizon().await?;
                self.bridge.renamed_since(since.min(horizon)).await.map(|renamed| (horizon, renamed))
            };
            match read.await {
                Ok((horizon, renamed)) => {
                    since = horizon;
                    let names = HashMap::from_iter(renamed.into_iter().map(|each| (each.player, each.name)));
                    self.feeds.watched().iter().for_each(|feed| feed.rename(&names, self.clock.now()));
                }
                Err(error) => warn_rarely!(%error, "cannot look for changed names"),
            }
        }
    }

    pub(crate) async fn count_viewers(&self) {
        let process = RunId::from_entropy(rand::random()).0;
        loop {
            sleep(COUNT_EVERY).await;
            let feeds = self.feeds.watched();
            let here = Vec::from_iter(feeds.iter().map(|feed| (feed.game, feed.viewers_here())));
            // Without the cache, our own viewers are the best that we know.
            let totals = self.cache.report_viewers(&process, &here).await;
            let totals = totals.unwrap_or_else(|_| here.iter().map(|&(_, count)| count).collect());
            feeds.iter().zip(totals).for_each(|(feed, total)| feed.tell_viewers(total, self.clock.now()));
        }
    }
}
