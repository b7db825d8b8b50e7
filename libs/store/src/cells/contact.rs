//! One cell's database, and whether it answers. A call to one that is away fails at once, so that it holds up nothing
//! in the others.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use crate::{
    cell::{Clock, identity},
    sql::{CellId, Database, Reading, Result, Standby, StoreError, Watcher},
};

const LOOK_EVERY: Duration = Duration::from_millis(500);
/// Several looks, each across an ocean.
const AWAY_AFTER: Duration = Duration::from_millis(2_500);
/// Broadcast delays and spectators' clocks would be off by the difference.
const MOST_SKEW_MS: u32 = 1_000;

pub(crate) struct Contact {
    pub id: CellId,
    pub db: Database,
    state: Mutex<State>,
}

struct State {
    answered_at: Instant,
    failure: Option<String>,
    /// Why it should get no new game, although it answers.
    flaw: Option<&'static str>,
}

impl Contact {
    pub fn new(id: CellId, db: Database) -> Arc<Self> {
        let state = State { answered_at: Instant::now(), failure: None, flaw: Some("it has not answered yet") };
        Arc::new(Self { id, db, state: Mutex::new(state) })
    }

    pub fn note(&self, reading: Result<&Reading, &StoreError>, clock: &Clock) {
        let state = &mut *self.state.lock();
        let reading = match reading {
            Ok(reading) => reading,
            Err(error) => return state.failure = Some(error.to_string()),
        };
        let now = clock.now();
        let earliest = now - reading.asked.elapsed().as_millis() as u32 - MOST_SKEW_MS;
        let flaw = if reading.standby == Some(Standby::Away) {
            Some("its standby is away")
        } else if !(earliest..=now + MOST_SKEW_MS).contains(&reading.now) {
            Some("its database's clock differs from this cell's by over a second: set both hosts by NTP")
        } else {
            (!reading.has_shard).then_some("it has no shard")
        };
        *state = State { answered_at: Instant::now(), failure: None, flaw };
    }

    /// It never returns.
    pub async fn watch(self: Arc<Self>, clock: Clock) {
        while let Err(error) = identity::check(&self.db, self.id).await {
            self.note(Err(&error), &clock);
            sleep(LOOK_EVERY).await;
        }
        let mut watcher = Watcher::of(&self.db);
        loop {
            self.note(watcher.look().await.as_ref(), &clock);
            sleep(LOOK_EVERY).await;
        }
    }

    /// Why it is taken to be away, if it is.
    pub fn failure(&self) -> Option<String> {
        let state = self.state.lock();
        state.failure.clone().or_else(|| (state.answered_at.elapsed() > AWAY_AFTER).then(|| "it is silent".into()))
    }

    /// Why it should get no new game, if it should not.
    pub fn trouble(&self) -> Option<String> {
        self.failure().or_else(|| self.state.lock().flaw.map(String::from))
    }

    pub async fn unless_away<T>(&self, call: impl Future<Output = Result<T>>) -> Result<T> {
        let away = async {
            while self.failure().is_none() {
                sleep(LOOK_EVERY / 5).await;
            }
        };
        tokio::select! {
            biased;
            () = away => Err(StoreError::Away),
            answer = call => answer,
        }
    }
}
