//! Which games to load and in what order, and what becomes of each when it arrives.

use std::collections::{HashMap, VecDeque};

use flagfall_api::ApiError;
use flagfall_game::{ByColor, Cause, GameId, Moment, Outage};
use flagfall_link::{Ask, Request};
use flagfall_ring::Partition;
use flagfall_store::{Result, StartedGame};
use futures::FutureExt;
use rustc_hash::FxHashMap;

use super::{Done, Writer};
use crate::{
    gateways::GatewayId,
    loading::{Stored, load},
    partitions::{State, Waiting},
    room::Room,
};

const LOADS_AT_ONCE: usize = 2;
const GAMES_A_LOAD: usize = 200;
/// How many games may be waiting to be loaded before requests for others are refused, and how many requests for one.
const MAX_WANTED: usize = 200_000;
const MAX_WAITING: usize = 1_024;
/// How often to look for new games that nobody has told us of, and how far back each look reaches: a game's
/// transaction may commit that long after the time in its row.
const SCAN_EVERY_MS: u32 = 5_000;
const SCAN_OVERLAP_MS: u32 = 10_000;

pub(super) struct Loads {
    wanted: FxHashMap<GameId, Wanted>,
    /// Games that someone waits for are loaded before the rest.
    urgent: VecDeque<GameId>,
    rest: VecDeque<GameId>,
    in_flight: usize,
    /// Numbers loads and claims.
    last_ticket: u64,
    scanned_at: Moment,
}

#[derive(Default)]
struct Wanted {
    /// Of the load that is under way. What any other brings is from before a change of owner.
    ticket: Option<u64>,
    waiting: Vec<Waiting>,
}

impl Loads {
    pub fn new(now: Moment) -> Self {
        let (urgent, rest) = Default::default();
        Self { wanted: FxHashMap::default(), urgent, rest, in_flight: 0, last_ticket: 0, scanned_at: now }
    }

    pub fn new_ticket(&mut self) -> u64 {
        self.last_ticket += 1;
        self.last_ticket
    }

    /// Forgets the other games, and the requests that wait for them.
    pub fn keep_only(&mut self, is_kept: impl Fn(GameId) -> bool) {
        self.wanted.retain(|&game, _| is_kept(game));
    }

    pub fn want(&mut self, game: GameId) {
        self.wanted.entry(game).or_insert_with(|| {
            self.rest.push_back(game);
            Wanted::default()
        });
    }
}

impl Writer<'_> {
    pub(super) fn scan_for_new_games(&mut self) {
        if self.effects.now >= self.loads.scanned_at + SCAN_EVERY_MS {
            let shard = self.shard;
            let since = std::mem::replace(&mut self.loads.scanned_at, self.effects.now);
            self.calls.push(
                async move { shard.cell.started_since(since - SCAN_OVERLAP_MS).await.map(Done::Scanned) }.boxed(),
            );
        }
    }

    pub(super) fn on_scanned(&mut self, games: Vec<StartedGame>) {
        for game in games {
            if game.timing.has_deadlines() && self.partitions.serves(game.id) && !self.rooms.contains_key(&game.id) {
                self.loads.want(game.id);
            }
        }
    }

    pub(super) fn wait_for_load(&mut self, gateway: GatewayId, request: Request) {
        let waiting = self.loads.wanted.get(&request.game).map(|wanted| wanted.waiting.len());
        match (&request.ask, waiting) {
            (Ask::Unsubscribe { .. }, None) => {}
            // It must reach the subscription that waits before it, however many wait.
            (Ask::Unsubscribe { .. }, Some(_)) | (_, Some(..MAX_WAITING)) => self.queue_for_load(gateway, request),
            (_, None) if self.loads.wanted.len() < MAX_WANTED => self.queue_for_load(gateway, request),
            _ => self.refuse(gateway, &request, ApiError::unavailable()),
        }
    }

    fn queue_for_load(&mut self, gateway: GatewayId, request: Request) {
        let wanted = self.loads.wanted.entry(request.game).or_default();
        if wanted.waiting.is_empty() {
            self.loads.urgent.push_back(request.game);
        }
        wanted.waiting.push((gateway, request));
    }

    pub(super) fn start_loads(&mut self) {
        let loads = &mut self.loads;
        while loads.in_flight < LOADS_AT_ONCE && !(loads.urgent.is_empty() && loads.rest.is_empty()) {
            let ticket = loads.new_ticket();
            let queue = if loads.urgent.is_empty() { &mut loads.rest } else { &mut loads.urgent };
            let take = |game: &GameId| {
                loads.wanted.get_mut(game).is_some_and(|wanted| *wanted.ticket.get_or_insert(ticket) == ticket)
            };
            let mut ids = Vec::from_iter(std::iter::from_fn(|| queue.pop_front()).filter(take).take(GAMES_A_LOAD));
            ids.sort_unstable();
            ids.dedup();
            if !ids.is_empty() {
                loads.in_flight += 1;
                let shard = self.shard;
                let call = async move {
                    Ok(Done::Loaded { ticket, games: load(&*shard.cell, &*shard.cache, &ids).await?, ids })
                };
                self.calls.push(call.boxed());
            }
        }
    }

    pub(super) fn on_loaded(&mut self, ticket: u64, ids: Vec<GameId>, mut games: HashMap<GameId, Result<Stored>>) {
        self.loads.in_flight -= 1;
        for game in ids {
            if self.loads.wanted.get(&game).is_none_or(|wanted| wanted.ticket != Some(ticket)) {
                continue;
            }
            let waiting = self.loads.wanted.remove(&game).expect("it was just found").waiting;
            let State::Serving { since, recovery, .. } = &mut self.partitions[Partition::of(game)] else {
                unreachable!("a drain forgets the games that it wanted")
            };
            let down_since = recovery.as_mut().map(|recovery| {
                recovery.uncredited.as_mut().map(|uncredited| uncredited.remove(&game));
                recovery.down_since
            });
            let error = match games.remove(&game) {
                Some(Ok(stored)) => {
                    let room = Room::new(stored, self.shard.config.fairness, *since, self.effects.now);
                    self.install(game, room, down_since);
                    waiting.into_iter().for_each(|(gateway, request)| self.serve(gateway, request));
                    continue;
                }
                Some(Err(error)) => {
                    flagfall_telemetry::log_rarely!(error, %game, %error, "cannot load a game");
                    ApiError::unavailable()
                }
                None => ApiError::no_such_game(),
            };
            waiting.iter().for_each(|(gateway, request)| self.refuse(*gateway, request, error.clone()));
        }
        self.finish_recoveries();
    }

    /// No alarm of a game rings, and no command reaches it, before it has been credited for its time without an owner.
    fn install(&mut self, game: GameId, mut room: Room, down_since: Option<Moment>) {
        let seq = room.table.game().seq();
        let now = self.effects.now;
        if let Some(down_since) = down_since {
            let outage = Outage {
                lost_ms: now.ms_since(down_since),
                cause: Cause::Outage,
                cut_off: ByColor::new_with(|_| true),
            };
            room.credit(outage, &mut self.effects);
        }
        if room.table.game().seq() > seq {
            self.gate.write(game, &mut room.batch, &mut self.effects);
        }
        self.rooms.insert(game, Box::new(room));
        self.enter(game, 0, Room::wake);
    }
}
