//! A socket's round trip, as the server measures it with WebSocket pings. No time that a client reports is used.

use std::{mem::take, time::Duration};

use flagfall_game::GameId;
use tokio::time::Instant;

use super::answers::{Answers, Pongs};
use crate::app::play::Lag;

const SAMPLES: usize = 5;
/// A new socket is pinged this many times in a row, so that its first move already has a median.
const FIRST_SAMPLES: usize = 3;
/// A process sends about this many pings a second at most, but pings each socket within this range. With the wait
/// for company, that stays under the minute after which most proxies cut an idle socket.
const PINGS_A_SECOND: usize = 300;
const INTERVAL_S: (usize, usize) = (5, 45);
/// How long a due ping waits to share a write with a message, before it goes alone.
const COMPANY_WAIT: Duration = Duration::from_secs(10);
/// A socket that leaves a ping unanswered this long is dead.
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct RoundTrip {
    samples_ms: [u16; SAMPLES],
    taken: usize,
    /// Since the last move: the longest trip of an escort, and the longest that a message took from its shard to here.
    escort_ms: u32,
    late: Lag,
    /// Only a slow socket has any, so that others keep no room for them.
    answers: Option<Box<Answers>>,
    state: State,
}

enum State {
    Resting {
        due: Instant,
    },
    /// The payload is random, so a client cannot answer before it has been asked.
    Asked {
        at: Instant,
        payload: [u8; 4],
        /// It went with a message during a storm, so it meets the queues that the answering move will meet.
        is_escort: bool,
    },
}

impl RoundTrip {
    pub fn new() -> Self {
        let state = State::Resting { due: Instant::now() };
        Self { samples_ms: [0; SAMPLES], taken: 0, escort_ms: 0, late: Lag::default(), answers: None, state }
    }

    /// Of the recent samples; with an even number, the lower one.
    pub fn median_ms(&self) -> u32 {
        let mut samples = self.samples_ms;
        let recent = &mut samples[..self.taken.min(SAMPLES)];
        recent.sort_unstable();
        recent.get(recent.len().saturating_sub(1) / 2).map_or(0, |&ms| ms.into())
    }

    /// The median, unless the socket's moves have shown that it is quicker.
    pub fn credited_ms(&self, now: Instant) -> u32 {
        self.median_ms().min(self.answers.as_ref().map_or(u32::MAX, |answers| answers.most_ms(now)))
    }

    fn pongs(&self) -> Pongs {
        let least_ms = self.samples_ms[..self.taken.min(SAMPLES)].iter().min().map_or(0, |&ms| ms.into());
        Pongs { median_ms: self.median_ms(), least_ms }
    }

    pub fn note_message(&mut self, json: &[u8], now: Instant) {
        if let Some(answers) = &mut self.answers {
            answers.note_message(json, now);
        }
    }

    /// Says whether this move shows that the socket's pongs are faked.
    pub fn note_move(&mut self, game: GameId, ply: u32, now: Instant) -> bool {
        let pongs = self.pongs();
        self.answers.as_mut().is_some_and(|answers| answers.note_move(game, ply, pongs, now))
    }

    /// What a move that arrives now is to be credited.
    pub fn take_lag(&mut self, now: Instant) -> Lag {
        if let State::Asked { at, is_escort: true, .. } = self.state {
            self.escort_ms = self.escort_ms.max((now - at).as_millis() as u32);
        }
        let late = take(&mut self.late);
        Lag { players_ms: self.credited_ms(now).max(take(&mut self.escort_ms)).saturating_add(late.players_ms), ..late }
    }

    /// A clock may have been running while the news of its turn was still inside the service, `since` it left its shard.
    /// Until the socket was `free`, it may have been the player who held that up, by not reading.
    pub fn note_late(&mut self, since: Instant, free: Instant, now: Instant) {
        self.late.players_ms = self.late.players_ms.max((free - since).as_millis() as u32);
        self.late.services_ms = self.late.services_ms.max((now - since.max(free)).as_millis() as u32);
    }

    /// The payload of a ping to send ahead of a message. It replaces one that is out, and is timed from that one.
    pub fn escort(&mut self, now: Instant) -> [u8; 4] {
        self.ask(if let State::Asked { at, .. } = self.state { at } else { now }, true)
    }

    /// The payload of a ping to send now, if one is due.
    pub fn ping(&mut self, now: Instant) -> Option<[u8; 4]> {
        matches!(self.state, State::Resting { due } if due <= now).then(|| self.ask(now, false))
    }

    fn ask(&mut self, at: Instant, is_escort: bool) -> [u8; 4] {
        let payload = rand::random();
        self.state = State::Asked { at, payload, is_escort };
        payload
    }

    /// Says whether this answers the ping that is out.
    pub fn pong(&mut self, answer: &[u8], open_sockets: usize, now: Instant) -> bool {
        let State::Asked { at, payload, is_escort } = self.state else { return false };
        if answer != payload {
            return false;
        }
        let trip_ms = (now - at).as_millis().try_into().unwrap_or(u16::MAX);
        self.escort_ms = self.escort_ms.max(if is_escort { trip_ms.into() } else { 0 });
        self.samples_ms[self.taken % SAMPLES] = trip_ms;
        self.taken += 1;
        let pongs = self.pongs();
        if Answers::are_worth_checking(pongs) {
            self.answers.get_or_insert_default().note_pong(pongs);
        } else {
            self.answers = None;
        }
        let interval_s = (open_sockets / PINGS_A_SECOND).clamp(INTERVAL_S.0, INTERVAL_S.1);
        let rest = if self.taken < FIRST_SAMPLES { Duration::ZERO } else { Duration::from_secs(interval_s as u64) };
        self.state = State::Resting { due: now + rest };
        true
    }

    /// When a quiet socket must be pinged, or found dead.
    pub fn deadline(&self) -> Instant {
        match self.state {
            State::Resting { due } => due + COMPANY_WAIT,
            State::Asked { at, .. } => at + PATIENCE,
        }
    }

    pub fn is_dead(&self, now: Instant) -> bool {
        matches!(self.state, State::Asked { .. }) && now >= self.deadline()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_round_trip_is_the_median_of_the_last_five_true_answers() {
        let mut trip = RoundTrip::new();
        let mut now = Instant::now();
        let medians = [40, 900, 50, 60, 70, 80, 90].map(|ms| {
            let payload = trip.ping(now).expect("a ping is due");
            assert!(!trip.pong(b"guess", 1, now));
            assert!(trip.pong(&payload, 1, now + Duration::from_millis(ms)));
            now += Duration::from_secs(6);
            trip.median_ms()
        });
        assert_eq!(medians, [40, 40, 50, 50, 60, 70, 70]);
    }

    #[test]
    fn the_slowest_message_before_a_move_is_credited_once_and_in_full_only_while_the_socket_was_free() {
        let mut trip = RoundTrip::new();
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        for [since, free, now] in [[100, 0, 780], [800, 790, 803], [1_000, 9_000, 9_010]] {
            trip.note_late(at(since), at(free), at(now));
        }
        assert_eq!(
            [(); 2].map(|()| trip.take_lag(at(9_100))),
            [Lag { players_ms: 8_000, services_ms: 680 }, Lag::default()]
        );
    }

    #[test]
    fn in_a_storm_a_move_is_credited_the_trip_of_the_messages_that_it_answers() {
        let mut trip = RoundTrip::new();
        let start = Instant::now();
        let at = |ms| start + Duration::from_millis(ms);
        let first = trip.escort(at(100));
        let second = trip.escort(at(150));
        trip.pong(&first, 1, at(160));
        trip.pong(&second, 1, at(400));
        for ms in [400, 410] {
            let payload = trip.ping(at(ms)).expect("a new socket is pinged again at once");
            trip.pong(&payload, 1, at(ms + 10));
        }
        assert_eq!([500, 600].map(|ms| trip.take_lag(at(ms)).players_ms), [300, 10]);
        trip.escort(at(1_000));
        assert_eq!(trip.take_lag(at(1_150)).players_ms, 150, "its pong is still on its way");
    }
}
