//! A socket's round trip, as the server measures it with WebSocket pings. No time that a client reports is used.

use std::time::Duration;

use bytes::Bytes;
use tokio::time::Instant;

const SAMPLES: usize = 5;
/// A new socket is pinged this many times in a row, so that its first move already has a median.
const FIRST_SAMPLES: usize = 3;
/// A process sends about this many pings a second at most, but pings each socket within this range.
const PINGS_A_SECOND: usize = 300;
const INTERVAL_S: (usize, usize) = (5, 25);
/// How long a due ping waits to share a write with a message, before it goes alone.
const COMPANY_WAIT: Duration = Duration::from_secs(10);
/// A socket that leaves a ping unanswered this long is dead.
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct RoundTrip {
    samples_ms: [u16; SAMPLES],
    taken: usize,
    /// The latest ping went with a message during a storm, so it met the queues that the answering move will meet.
    is_escort: bool,
    /// The longest that a message has taken from its shard to this socket, since the last move.
    late_ms: u32,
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
    },
}

impl RoundTrip {
    pub fn new() -> Self {
        let state = State::Resting { due: Instant::now() };
        Self { samples_ms: [0; SAMPLES], taken: 0, is_escort: false, late_ms: 0, state }
    }

    /// Of the recent samples; with an even number, the lower one.
    pub fn median_ms(&self) -> u32 {
        let mut samples = self.samples_ms;
        let recent = &mut samples[..self.taken.min(SAMPLES)];
        recent.sort_unstable();
        recent.get(recent.len().saturating_sub(1) / 2).map_or(0, |&ms| ms.into())
    }

    /// What a move that arrives now is to be credited, before the cap.
    pub fn lag_ms(&self, now: Instant) -> u32 {
        let escort_ms = match self.state {
            _ if !self.is_escort => 0,
            State::Asked { at, .. } => (now - at).as_millis() as u32,
            State::Resting { .. } => self.samples_ms[(self.taken - 1) % SAMPLES].into(),
        };
        self.median_ms().max(escort_ms)
    }

    pub fn note_late(&mut self, by: Duration) {
        self.late_ms = self.late_ms.max(by.as_millis() as u32);
    }

    /// What a move is owed on top: its clock ran while the news of its turn was still inside the service.
    pub fn take_late_ms(&mut self) -> u32 {
        std::mem::take(&mut self.late_ms)
    }

    /// The payload of a ping to send ahead of a message, unless one is out.
    pub fn escort(&mut self, is_stormy: bool, now: Instant) -> Option<Bytes> {
        if let (State::Resting { due }, true) = (&mut self.state, is_stormy) {
            *due = now;
        }
        self.is_escort = is_stormy;
        is_stormy.then(|| self.ping(now))?
    }

    /// The payload of a ping to send now, if one is due.
    pub fn ping(&mut self, now: Instant) -> Option<Bytes> {
        matches!(self.state, State::Resting { due } if due <= now).then(|| {
            let payload = rand::random();
            self.state = State::Asked { at: now, payload };
            Bytes::copy_from_slice(&payload)
        })
    }

    pub fn pong(&mut self, answer: &[u8], open_sockets: usize, now: Instant) {
        let State::Asked { at, payload } = self.state else { return };
        if answer == payload {
            self.samples_ms[self.taken % SAMPLES] = (now - at).as_millis().try_into().unwrap_or(u16::MAX);
            self.taken += 1;
            let interval_s = (open_sockets / PINGS_A_SECOND).clamp(INTERVAL_S.0, INTERVAL_S.1);
            let rest = if self.taken < FIRST_SAMPLES { Duration::ZERO } else { Duration::from_secs(interval_s as u64) };
            self.state = State::Resting { due: now + rest };
        }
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
        let (mut trip, mut now) = (RoundTrip::new(), Instant::now());
        let medians = [40, 900, 50, 60, 70, 80, 90].map(|ms| {
            let payload = trip.ping(now).expect("a ping is due");
            trip.pong(b"guess", 1, now);
            trip.pong(&payload, 1, now + Duration::from_millis(ms));
            now += Duration::from_secs(6);
            trip.median_ms()
        });
        assert_eq!(medians, [40, 40, 50, 50, 60, 70, 70]);
    }

    #[test]
    fn the_slowest_message_before_a_move_is_credited_once() {
        let mut trip = RoundTrip::new();
        [180, 3].into_iter().for_each(|ms| trip.note_late(Duration::from_millis(ms)));
        assert_eq!([trip.take_late_ms(), trip.take_late_ms()], [180, 0]);
    }

    #[test]
    fn in_a_storm_a_move_is_credited_the_trip_of_the_message_that_it_answers() {
        let (mut trip, start) = (RoundTrip::new(), Instant::now());
        let at = |ms| start + Duration::from_millis(ms);
        for ms in [0, 10, 20] {
            let payload = trip.ping(at(ms)).expect("a ping is due");
            trip.pong(&payload, 1, at(ms + 10));
        }
        assert_eq!(trip.escort(false, at(100)), None);
        let payload = trip.escort(true, at(100)).expect("a storm needs no due ping");
        assert_eq!(trip.lag_ms(at(250)), 150);
        trip.pong(&payload, 1, at(400));
        assert_eq!(trip.lag_ms(at(2_000)), 300);
        trip.escort(false, at(4_000));
        assert_eq!(trip.lag_ms(at(4_000)), 10);
    }
}
