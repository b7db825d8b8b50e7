//! The links to this shard, and what their timing says about their players' side of the world.

use std::collections::{BTreeMap, VecDeque};

use flagfall_game::{GameId, GatewayId, Moment};
use flagfall_link::{Answer, Answers, BEAT_MS, Reply, Requests, ShardEnd, Transit};
use futures::{
    StreamExt,
    stream::{AbortHandle, BoxStream, SelectAll},
};
use rustc_hash::FxHashMap;
use tokio::sync::mpsc;

use crate::stalls::{STALL_MS, Stalls};

/// A gateway that has sent nothing for this long is taken to be gone.
const SILENCE_MS: u32 = 2_000;
/// A link that has been quiet this long gets an empty batch. One with players gets it after a beat.
const QUIET_MS: u32 = 400;
const MAX_BATCH_BYTES: usize = 1 << 20;
/// A gateway that leaves more than this unread is dropped.
const MAX_QUEUED_BYTES: usize = 128 << 20;

pub(crate) struct Gateway {
    sender: mpsc::Sender<Answers>,
    reading: AbortHandle,
    queued: VecDeque<Answer>,
    queued_bytes: usize,
    sent_at: Moment,
    /// Since when its link has been too full to take our answers.
    clogged_since: Option<Moment>,
    pub heard_at: Moment,
    /// When it last had no subscription, and so was sent no beats.
    vacant_at: Moment,
    transit: Transit,
    /// The id of its cell, if that is not ours.
    pub far_cell: Option<i64>,
    /// Of the link, if the gateway is in another cell. Its stalls also cost what was on the way.
    pub round_trip_ms: u32,
    pub subscriptions: FxHashMap<u64, GameId>,
}

#[derive(Default)]
pub(crate) struct Gateways {
    gateways: BTreeMap<GatewayId, Gateway>,
    last_id: GatewayId,
    /// `None` is a link's end.
    pub incoming: SelectAll<BoxStream<'static, (GatewayId, Option<Requests>)>>,
}

fn size_of(answer: &Answer) -> usize {
    64 + match answer {
        Answer::Push { json, .. } => json.len(),
        Answer::Reply { reply: Reply::Done(json) | Reply::Refused { state: json, .. }, .. } => json.len(),
        _ => 0,
    }
}

impl Gateway {
    /// Notes a batch's arrival, and gives how much longer than usual it was on its way.
    pub fn hear(&mut self, id: GatewayId, batch: &Requests, now: Moment, stalls: &mut Stalls) -> u32 {
        if batch.refusing || now.ms_since(self.heard_at) > STALL_MS {
            stalls.note(self.heard_at - self.round_trip_ms, now, Some(id));
        }
        if self.subscriptions.is_empty() {
            self.vacant_at = now;
        }
        // If the link carries only this way, its players do not learn whose turn it is.
        let mut unheard_from = now - batch.unheard_ms;
        if batch.unheard_ms <= QUIET_MS + STALL_MS {
            unheard_from = unheard_from.max(self.vacant_at);
        }
        if now.ms_since(unheard_from) > STALL_MS {
            stalls.note(unheard_from - self.round_trip_ms, now, Some(id));
        }
        self.heard_at = now;
        self.far_cell = batch.from_cell;
        let delay_ms = self.transit.delay_ms(batch.sent_ms, now);
        if let Some((theirs, ours)) = batch.least_transit_ms.zip(self.transit.least_ms()) {
            self.round_trip_ms = theirs.saturating_add(ours).clamp(0, SILENCE_MS.into()) as u32;
        }
        delay_ms
    }
}

impl Gateways {
    pub fn add(&mut self, ShardEnd { sender, receiver }: ShardEnd, now: Moment) {
        self.last_id += 1;
        let id = self.last_id;
        let batches = receiver.map(Some).chain(futures::stream::iter([None])).map(move |batch| (id, batch));
        let (batches, reading) = futures::stream::abortable(batches);
        self.incoming.push(batches.boxed());
        let gateway = Gateway {
            sender,
            reading,
            queued: VecDeque::new(),
            queued_bytes: 0,
            // An empty batch goes at once, so that the gateway has a quick one to judge the first wave of answers by.
            sent_at: now - QUIET_MS,
            clogged_since: None,
            heard_at: now,
            vacant_at: now,
            transit: Transit::default(),
            far_cell: None,
            round_trip_ms: 0,
            subscriptions: FxHashMap::default(),
        };
        self.gateways.insert(id, gateway);
    }

    pub fn get(&mut self, id: GatewayId) -> Option<&mut Gateway> {
        self.gateways.get_mut(&id)
    }

    pub fn each(&mut self) -> impl Iterator<Item = (GatewayId, &mut Gateway)> {
        self.gateways.iter_mut().map(|(&id, gateway)| (id, gateway))
    }

    pub fn remove(&mut self, id: GatewayId) -> Option<Gateway> {
        self.gateways.remove(&id).inspect(|gateway| gateway.reading.abort())
    }

    pub fn queue(&mut self, id: GatewayId, answer: Answer) {
        if let Some(gateway) = self.gateways.get_mut(&id) {
            gateway.queued_bytes += size_of(&answer);
            gateway.queued.push_back(answer);
        }
    }

    pub fn queue_for_all(&mut self, answer: &Answer) {
        Vec::from_iter(self.gateways.keys().copied()).into_iter().for_each(|id| self.queue(id, answer.clone()));
    }

    /// Notes the stalls that are going on right now, and gives the gateways that are past waiting for.
    pub fn inspect(&mut self, now: Moment, stalls: &mut Stalls) -> Vec<GatewayId> {
        let mut lost = Vec::new();
        for (&id, gateway) in &self.gateways {
            let trouble_since = gateway.clogged_since.map_or(gateway.heard_at, |since| since.min(gateway.heard_at));
            if now.ms_since(trouble_since) > STALL_MS {
                stalls.note(trouble_since - gateway.round_trip_ms, now, Some(id));
            }
            if now.ms_since(trouble_since) > SILENCE_MS || gateway.queued_bytes > MAX_QUEUED_BYTES {
                lost.push(id);
            }
        }
        lost
    }

    /// After a stall of our own, which has been noted, nobody's silence is their fault.
    pub fn excuse(&mut self, now: Moment) {
        for gateway in self.gateways.values_mut() {
            (gateway.heard_at, gateway.clogged_since) = (now, None);
        }
    }

    pub fn flush(&mut self, busy: bool, now: Moment) {
        for gateway in self.gateways.values_mut() {
            let quiet_ms = if gateway.subscriptions.is_empty() { QUIET_MS } else { BEAT_MS };
            while (!gateway.queued.is_empty() || now.ms_since(gateway.sent_at) >= quiet_ms)
                && let Ok(permit) = gateway.sender.try_reserve()
            {
                let mut bytes = 0;
                let fits = |answer: &&Answer| (bytes < MAX_BATCH_BYTES).then(|| bytes += size_of(answer)).is_some();
                let count = gateway.queued.iter().take_while(fits).count();
                let answers = gateway.queued.drain(..count).collect();
                permit.send(Answers { sent_ms: now.0.try_into().ok(), busy, answers });
                (gateway.queued_bytes, gateway.sent_at) = (gateway.queued_bytes - bytes, now);
            }
            gateway.clogged_since = (!gateway.queued.is_empty()).then(|| gateway.clogged_since.unwrap_or(now));
            gateway.queued.shrink_to(4_096);
        }
    }
}
