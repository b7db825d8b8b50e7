//! Which games to load and in what order, and what becomes of each when it arrives.

use std::collections::{HashMap, VecDeque};

use flagfall_api::ApiError;
use flagfall_game::{ByColor, Cause, Company, GameId, GatewayId, Moment, Outage, SocketAddress};
use flagfall_link::{Ask, Request};
use flagfall_ring::Partition;
use flagfall_store::Result;
use futures::FutureExt;
use rustc_hash::FxHashMap;

use super::{Done, Writer};
use crate::{
    loading::{Stored, load},
    partitions::{State, Waiting},
    retry::until_read,
    room::Room,
};

const LOADS_AT_ONCE: usize = 2;
const GAMES_A_LOAD: usize = 200;
/// How many games may be waiting to be loaded before requests for others are refused, and how many requests for one.
const MAX_WANTED: usize = 200_000;
const MAX_WAITING: usize = 1_024;

#[derive(Default)]
pub(super) struct Loads {
    wanted: FxHashMap<GameId, Wanted>,
    /// Games that someone waits for are loaded before the rest.
    urgent: VecDeque<GameId>,
    rest: VecDeque<GameId>,
    in_flight: usize,
    /// Numbers loads and claims.
    last_ticket: u64,
}

#[derive(Default)]
struct Wanted {
    /// Of the load that is under way. What any other brings is from before a change of owner.
    ticket: Option<u64>,
    waiting: Vec<Waiting>,
}

impl Loads {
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
    pub(super) fn wait_for_load(&mut self, gateway: GatewayId, request: Request) {
        let waiting = self.loads.wanted.get(&request.game).map(|wanted| wanted.waiting.len());
        match (&request.ask, waiting) {
            (Ask::Unsubscribe { .. }, None) => {
                self.gateways.get(gateway).map(|gateway| gateway.subscriptions.remove(&request.id));
                self.part_resting(request.game, SocketAddress { gateway, subscription: request.id });
            }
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
        if !self.tails.are_known() {
            return;
        }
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
                let inherited = self.tails.inherited_of(&ids);
                let call = async move {
                    let read = || load(&*shard.cell, shard.snapshots.as_deref(), &ids, &inherited);
                    let games = until_read("games", read).await;
                    Ok(Done::Loaded { ticket, games, ids })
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
            let company = self.resting.remove(&game).map(|resting| resting.company);
            let error = match games.remove(&game) {
                Some(Ok(stored)) => {
                    let last_seen = stored.game.last_changed_at().max(*since);
                    let company = company.unwrap_or_else(|| Company::absent_since(last_seen));
                    let room = Room::new(stored, self.shard.config.fairness, company, self.effects.now);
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
        if let Some(inherited) = self.tails.absorb(game) {
            room.checkpointed = inherited[0].seq - 1;
        }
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
        self.part_unsubscribed(game);
    }
}
