//! The players who have a socket on this gateway, and telling the database who they are.

use std::time::Duration;

use flagfall_api::{ApiError, Code};
use flagfall_game::{Moment, PlayerId};
use flagfall_link::Client;
use flagfall_store::{Activity, PresenceChanges, Role, TokenHash};
use flagfall_telemetry::warn_rarely;
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Gateway;

const MAX_SOCKETS_A_PLAYER: usize = 32;
const REPORT_EVERY: Duration = Duration::from_millis(250);
const REPORTS_A_HEARTBEAT: u64 = 4;

#[derive(Default)]
pub(crate) struct Hub(Mutex<Inner>);

#[derive(Default)]
struct Inner {
    sockets: FxHashMap<PlayerId, Vec<(Client, TokenHash)>>,
    /// Since the last report: whose first socket has opened or last has closed, and everyone's latest sign.
    changed: FxHashSet<PlayerId>,
    activities: FxHashMap<PlayerId, Activity>,
}

impl Hub {
    pub fn enter(&self, player: PlayerId, client: Client, token: TokenHash) -> Result<(), ApiError> {
        let inner = &mut *self.0.lock();
        let sockets = inner.sockets.entry(player).or_default();
        if sockets.len() >= MAX_SOCKETS_A_PLAYER {
            return Err(
                Code::RateLimited.because(format!("A player may have {MAX_SOCKETS_A_PLAYER} sockets. Close some."))
            );
        }
        sockets.reserve_exact(1);
        sockets.push((client, token));
        inner.changed.extend((sockets.len() == 1).then_some(player));
        Ok(())
    }

    pub fn leave(&self, player: PlayerId, client: &Client, now: Moment) {
        let inner = &mut *self.0.lock();
        let Some(sockets) = inner.sockets.get_mut(&player) else { return };
        sockets.retain(|(each, _)| each.id() != client.id());
        if sockets.is_empty() {
            inner.sockets.remove(&player);
            inner.changed.insert(player);
            inner.activities.insert(player, Activity::Departure(now));
        }
    }

    /// A socket here already shows that the player is there, and its closing will be a later sign.
    pub fn note(&self, player: PlayerId, activity: Activity) {
        let inner = &mut *self.0.lock();
        if !inner.sockets.contains_key(&player) {
            inner.activities.insert(player, activity);
        }
    }

    /// A player's sockets, or only those that signed in with this token.
    pub fn clients(&self, player: PlayerId, token: Option<&TokenHash>) -> Vec<Client> {
        let inner = self.0.lock();
        let sockets = inner.sockets.get(&player).into_iter().flatten();
        sockets.filter(|(_, used)| token.is_none_or(|token| token == used)).map(|(client, _)| client.clone()).collect()
    }

    pub fn all_clients(&self) -> Vec<Client> {
        self.0.lock().sockets.values().flatten().map(|(client, _)| client.clone()).collect()
    }

    fn take_changes(&self) -> PresenceChanges {
        let inner = &mut *self.0.lock();
        let (arrived, departed) =
            std::mem::take(&mut inner.changed).into_iter().partition(|player| inner.sockets.contains_key(player));
        PresenceChanges { arrived, departed, activities: std::mem::take(&mut inner.activities).into_iter().collect() }
    }

    /// Has these reported again, unless something newer has come.
    fn put_back(&self, changes: PresenceChanges) {
        let inner = &mut *self.0.lock();
        inner.changed.extend(changes.arrived.into_iter().chain(changes.departed));
        for (player, activity) in changes.activities {
            inner.activities.entry(player).or_insert(activity);
        }
    }

    fn report_everyone(&self) {
        let inner = &mut *self.0.lock();
        inner.changed.extend(inner.sockets.keys());
    }
}

impl Gateway {
    /// It never ends.
    pub(crate) async fn report_presence(&self) {
        for round in 0.. {
            if let Err(error) = self.report_once(round % REPORTS_A_HEARTBEAT == 0).await {
                warn_rarely!(%error, "cannot report who is online");
            }
            tokio::time::sleep(REPORT_EVERY).await;
        }
    }

    async fn report_once(&self, with_heartbeat: bool) -> flagfall_store::Result<()> {
        if with_heartbeat && !self.store.beat(&self.run, Role::Gateway).await? {
            self.hub.report_everyone();
        }
        let changes = self.hub.take_changes();
        if changes.arrived.is_empty() && changes.departed.is_empty() && changes.activities.is_empty() {
            return Ok(());
        }
        self.store.report_presence(&self.run, &changes).await.inspect_err(|_| self.hub.put_back(changes))
    }
}
