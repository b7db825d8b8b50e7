//! The router's sockets and what each has subscribed to.

use std::collections::VecDeque;

use bytes::Bytes;
use flagfall_api::{ApiError, Code};
use flagfall_game::{Action, Command, GameId};
use rustc_hash::FxHashMap;
use tokio::time::Instant;

use crate::{Ask, Caller, Delivery, Echo, Greeting, Reply, Request, Via};

/// More than the games that a player may have running.
const MAX_SUBSCRIPTIONS: usize = 128;
/// How many finished games a socket stays subscribed to, for their chat and rematch.
const MAX_FINISHED: usize = 4;
/// How many of one socket's commands may wait for their answers. Moves may go beyond it, one for each game.
const MAX_UNANSWERED: usize = 256;

#[derive(Default)]
pub(super) struct Clients {
    clients: FxHashMap<u64, Client>,
    /// Each subscription's client.
    subscribers: FxHashMap<u64, u64>,
    follow_ups: Vec<Request>,
    /// The subscriptions that were put off, oldest first. Some have been renewed or ended since.
    put_off: VecDeque<u64>,
}

struct Client {
    caller: Caller,
    outbox: flume::Sender<Delivery>,
    /// Oldest first.
    subscriptions: Vec<Subscription>,
    unanswered: usize,
}

#[derive(Clone, Copy)]
struct Subscription {
    id: u64,
    game: GameId,
    greeting: Greeting,
    is_over: bool,
    /// Its game has a new owner, who has not been told of it yet.
    is_put_off: bool,
    /// How often it is yet to be greeted. A greeting can be thousands of times the size of the message that asks for
    /// it, so only one is on its way at a time.
    greetings_owed: u16,
}

impl Subscription {
    fn request(self, ask: Ask) -> Request {
        Request { id: self.id, game: self.game, waited_ms: 0, via: Via::Socket, ask, trace: None }
    }
}

impl Clients {
    pub fn open(&mut self, id: u64, caller: Caller, outbox: flume::Sender<Delivery>) {
        self.clients.insert(id, Client { caller, outbox, subscriptions: Vec::new(), unanswered: 0 });
    }

    pub fn count(&self) -> usize {
        self.clients.len()
    }

    pub fn close(&mut self, id: u64, evicted: bool) {
        for subscription in self.clients.remove(&id).map(|client| client.subscriptions).unwrap_or_default() {
            self.end(subscription, evicted);
        }
    }

    /// Ends a subscription that its client no longer lists.
    fn end(&mut self, subscription: Subscription, evicted: bool) {
        self.subscribers.remove(&subscription.id);
        self.follow_ups.push(subscription.request(Ask::Unsubscribe { evicted }));
    }

    /// What the shards must be told of subscriptions that have ended, or that wait to be greeted again.
    pub fn next_follow_up(&mut self) -> Option<Request> {
        self.follow_ups.pop()
    }

    /// The request to send, if any. `new_id` is used if the client has no subscription to this game.
    pub fn subscribe(&mut self, id: u64, game: GameId, greeting: Greeting, new_id: u64) -> Option<Request> {
        let client = self.clients.get_mut(&id)?;
        let is_full = client.subscriptions.len() >= MAX_SUBSCRIPTIONS;
        let subscription = match client.subscriptions.iter_mut().find(|subscription| subscription.game == game) {
            Some(known) if known.greeting == Greeting::Silent && greeting != Greeting::Silent => {
                known.greeting = greeting;
                *known
            }
            Some(known) if greeting == Greeting::State => {
                known.is_put_off = false;
                known.greetings_owed = known.greetings_owed.saturating_add(1);
                (known.greetings_owed == 1).then_some(*known)?
            }
            Some(_) => return None,
            None if is_full => {
                let error = Code::RateLimited.because(format!("A socket follows at most {MAX_SUBSCRIPTIONS} games."));
                self.deliver(id, Delivery::Refusal(Box::new((game, Echo::Nothing, error))));
                return None;
            }
            None => {
                self.subscribers.insert(new_id, id);
                client.subscriptions.reserve_exact(1);
                client.subscriptions.push(Subscription {
                    id: new_id,
                    game,
                    greeting,
                    is_over: false,
                    is_put_off: false,
                    greetings_owed: 1,
                });
                *client.subscriptions.last()?
            }
        };
        Some(subscription.request(Ask::Subscribe(client.caller, greeting)))
    }

    /// Gives the subscriptions of these games new ids, so that nothing more is heard from their former owner.
    ///
    /// Each would have its game loaded, and most are of games that their players have left for the next. Those are put
    /// off, so that running games resume first.
    pub fn resubscribe(&mut self, has_moved: impl Fn(GameId) -> bool, last_id: &mut u64) -> Vec<Request> {
        let mut requests = Vec::new();
        for (&id, client) in &mut self.clients {
            let is_playing = client.subscriptions.iter().any(|each| !each.is_over);
            let in_view = client.subscriptions.last().filter(|_| !is_playing).map(|each| each.game);
            for subscription in client.subscriptions.iter_mut().filter(|subscription| has_moved(subscription.game)) {
                *last_id += 1;
                self.subscribers.remove(&subscription.id);
                self.subscribers.insert(*last_id, id);
                subscription.id = *last_id;
                subscription.is_put_off =
                    subscription.is_over && subscription.greetings_owed == 0 && in_view != Some(subscription.game);
                if subscription.is_put_off {
                    self.put_off.push_back(subscription.id);
                } else {
                    requests.push(subscription.request(Ask::Subscribe(client.caller, subscription.greeting)));
                }
            }
        }
        self.put_off.retain(|id| self.subscribers.contains_key(id));
        requests
    }

    /// The request that renews this subscription, if it was put off.
    pub fn renew(&mut self, id: u64, game: GameId) -> Option<Request> {
        let client = self.clients.get_mut(&id)?;
        let subscription = client.subscriptions.iter_mut().find(|each| each.is_put_off && each.game == game)?;
        subscription.is_put_off = false;
        Some(subscription.request(Ask::Subscribe(client.caller, subscription.greeting)))
    }

    pub fn renew_next(&mut self) -> Option<Request> {
        while let Some(subscription) = self.put_off.pop_front() {
            let found = self.find(subscription).map(|(id, subscriptions, index)| (id, subscriptions[index].game));
            if let Some(request) = found.and_then(|(id, game)| self.renew(id, game)) {
                return Some(request);
            }
        }
        None
    }

    /// Asks the sockets that play one of these games to reconnect.
    pub fn evict(&self, is_stranded: impl Fn(GameId) -> bool) {
        let is_stuck = |each: &Subscription| !each.is_over && is_stranded(each.game);
        for client in self.clients.values().filter(|client| client.subscriptions.iter().any(is_stuck)) {
            client.outbox.try_send(Delivery::Evicted).ok();
        }
    }

    pub fn has(&self, id: u64) -> bool {
        self.clients.contains_key(&id)
    }

    pub fn is_subscribed(&self, id: u64, game: GameId) -> bool {
        self.clients.get(&id).is_some_and(|client| client.subscriptions.iter().any(|each| each.game == game))
    }

    pub fn is_listening(&self, id: u64, game: GameId) -> bool {
        let listens =
            |subscription: &Subscription| subscription.game == game && subscription.greeting != Greeting::Silent;
        self.clients.get(&id).is_some_and(|client| client.subscriptions.iter().any(listens))
    }

    /// Counts a command until its reply, and says whether it is within the limit.
    pub fn admit(&mut self, id: u64, ask: &Ask) -> bool {
        let is_move = matches!(ask, Ask::Command(Command { action: Action::Move(_), .. }));
        // A socket's last command counts even if the socket has closed since.
        self.clients.get_mut(&id).is_none_or(|client| {
            client.unanswered += 1;
            client.unanswered <= MAX_UNANSWERED + if is_move { MAX_SUBSCRIPTIONS } else { 0 }
        })
    }

    pub fn reply(&mut self, id: u64, game: GameId, echo: Echo, reply: Reply) {
        let Some(client) = self.clients.get_mut(&id) else { return };
        client.unanswered = client.unanswered.saturating_sub(1);
        let json = match reply {
            Reply::Done(json) => json,
            Reply::Refused { error, state } => {
                self.deliver(id, Delivery::Refusal(Box::new((game, echo, error))));
                state
            }
            // A rematch is asked for by whoever can start it, never by a socket itself.
            Reply::Rematch(_) => return,
        };
        if !json.is_empty() {
            self.deliver(id, Delivery::Message(json, Instant::now()));
        }
    }

    pub fn push(&mut self, subscription: u64, json: Bytes, since: Instant) {
        if let Some(&id) = self.subscribers.get(&subscription) {
            self.deliver(id, Delivery::Message(json, since));
        }
    }

    fn deliver(&mut self, id: u64, delivery: Delivery) {
        if self.clients.get(&id).is_some_and(|client| client.outbox.try_send(delivery).is_err()) {
            self.close(id, false);
        }
    }

    fn find(&mut self, subscription: u64) -> Option<(u64, &mut Vec<Subscription>, usize)> {
        let id = *self.subscribers.get(&subscription)?;
        let subscriptions = &mut self.clients.get_mut(&id)?.subscriptions;
        let index = subscriptions.iter().position(|each| each.id == subscription)?;
        Some((id, subscriptions, index))
    }

    /// Says whether the subscription is still wanted.
    pub fn note_subscribed(&mut self, subscription: u64) -> bool {
        let Some((id, subscriptions, index)) = self.find(subscription) else { return false };
        let greeted = &mut subscriptions[index];
        if greeted.greeting == Greeting::Matched {
            greeted.greeting = Greeting::State;
        }
        greeted.greetings_owed = greeted.greetings_owed.saturating_sub(1);
        if let again @ Subscription { greetings_owed: 1.., .. } = *greeted {
            self.follow_ups.push(again.request(Ask::Subscribe(self.clients[&id].caller, again.greeting)));
        }
        true
    }

    pub fn note_refused(&mut self, subscription: u64, error: ApiError) {
        let Some((id, subscriptions, index)) = self.find(subscription) else { return };
        let refused = subscriptions.remove(index);
        self.end(refused, false);
        if refused.greeting != Greeting::Silent {
            self.deliver(id, Delivery::Refusal(Box::new((refused.game, Echo::Nothing, error))));
        }
    }

    pub fn note_over(&mut self, subscription: u64) {
        let Some((_, subscriptions, index)) = self.find(subscription) else { return };
        let over = Subscription { is_over: true, ..subscriptions.remove(index) };
        let surplus = if over.greeting == Greeting::Silent {
            Some(over)
        } else {
            subscriptions.push(over);
            let is_surplus = subscriptions.iter().filter(|each| each.is_over).count() > MAX_FINISHED;
            subscriptions.iter().position(|each| is_surplus && each.is_over).map(|oldest| subscriptions.remove(oldest))
        };
        if let Some(surplus) = surplus {
            self.end(surplus, false);
        }
    }
}
