//! The players who have a socket on this gateway, and what they and the database have been told.

use flagfall_api::{ApiError, Code};
use flagfall_game::{GameId, Moment, PlayerId};
use flagfall_link::Client;
use flagfall_store::{Activity, PresenceChanges, TokenHash};
use parking_lot::Mutex;
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_SOCKETS_A_PLAYER: usize = 32;
/// How far the clock that stamped a new game may be ahead of ours.
const SKEW_MS: u32 = 2_000;

#[derive(Default)]
pub struct Hub(Mutex<Inner>);

#[derive(Default)]
struct Inner {
    sockets: FxHashMap<PlayerId, Vec<(Client, TokenHash)>>,
    /// Since the last report: whose first socket has opened or last has closed, and everyone's latest activity.
    changed: FxHashSet<PlayerId>,
    activities: FxHashMap<PlayerId, Activity>,
    /// The new games that sockets have been told of, and when. One that opens later finds the game in its `hello`.
    starts: FxHashMap<GameId, Moment>,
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

    /// Says whether the client had entered.
    pub fn leave(&self, player: PlayerId, client: &Client, now: Moment) -> bool {
        let inner = &mut *self.0.lock();
        let Some(sockets) = inner.sockets.get_mut(&player) else { return false };
        let had_entered = sockets.extract_if(.., |(each, _)| each.id() == client.id()).count() > 0;
        if sockets.is_empty() {
            inner.sockets.remove(&player);
            inner.changed.insert(player);
            inner.activities.insert(player, Activity::Departure(now));
        }
        had_entered
    }

    /// A socket here already shows that the player is there, and its closing will be later activity.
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

    /// Says whether the game is news here.
    pub fn note_start(&self, game: GameId, now: Moment) -> bool {
        self.0.lock().starts.insert(game, now).is_none()
    }

    /// No poll will find a game that began before this again.
    pub fn forget_starts(&self, before: Moment) {
        self.0.lock().starts.retain(|_, at| *at + SKEW_MS > before);
    }

    pub fn all_clients(&self) -> Vec<Client> {
        self.0.lock().sockets.values().flatten().map(|(client, _)| client.clone()).collect()
    }

    pub fn take_changes(&self) -> PresenceChanges {
        let inner = &mut *self.0.lock();
        let (arrived, departed) =
            std::mem::take(&mut inner.changed).into_iter().partition(|player| inner.sockets.contains_key(player));
        PresenceChanges { arrived, departed, activities: std::mem::take(&mut inner.activities).into_iter().collect() }
    }

    /// Has these reported again, unless something newer has come.
    pub fn put_back(&self, changes: PresenceChanges) {
        let inner = &mut *self.0.lock();
        inner.changed.extend(changes.arrived.into_iter().chain(changes.departed));
        for (player, activity) in changes.activities {
            inner.activities.entry(player).or_insert(activity);
        }
    }

    pub fn report_everyone(&self) {
        let inner = &mut *self.0.lock();
        inner.changed.extend(inner.sockets.keys());
    }
}
