//! Checking a socket's pongs against its moves. A move that answers the opponent's has made the whole round trip too, so
//! the link is no slower than that took, whatever the pongs say.

use std::time::Duration;

use flagfall_game::GameId;
use serde::Deserialize;
use tokio::time::Instant;

/// Two trips over one honest link differ by this much. Below it there is nothing to gain, either.
const JITTER_MS: u32 = 40;
/// A link may really have become slower since.
const HOLDS_FOR: Duration = Duration::from_secs(120);
/// So many quick answers with a slow pong between each two are no accident.
const CONTRADICTIONS: u8 = 3;
const MOVE: &[u8] = br#"{"type":"game.move""#;

#[derive(Deserialize)]
struct Pushed {
    game_id: GameId,
    move_number: u32,
}

/// How long a socket's recent pongs took.
#[derive(Clone, Copy)]
pub(super) struct Pongs {
    pub median_ms: u32,
    pub least_ms: u32,
}

#[derive(Default)]
pub(super) struct Answers {
    /// The last move that was written to the socket, and when.
    asked: Option<(Pushed, Instant)>,
    /// The quickest answer that beat most recent pongs, and when one last did.
    quickest: Option<(u32, Instant)>,
    has_pong_since: bool,
    contradictions: u8,
}

impl Answers {
    pub fn are_worth_checking(pongs: Pongs) -> bool {
        pongs.median_ms > JITTER_MS
    }

    pub fn note_message(&mut self, json: &[u8], now: Instant) {
        if json.starts_with(MOVE) {
            self.asked = serde_json::from_slice(json).ok().map(|pushed| (pushed, now));
        }
    }

    pub fn note_pong(&mut self, pongs: Pongs) {
        self.has_pong_since = true;
        // The link has become quicker, and its pongs were only old.
        if self.quickest.take_if(|(ms, _)| pongs.median_ms <= *ms + JITTER_MS).is_some() {
            self.contradictions = 0;
        }
    }

    /// Says whether this move shows that the pongs are faked. That takes more than it does to bound their credit.
    pub fn note_move(&mut self, game: GameId, ply: u32, pongs: Pongs, now: Instant) -> bool {
        let answers = |(pushed, _): &mut (Pushed, _)| pushed.game_id == game && pushed.move_number + 1 == ply;
        let Some((_, at)) = self.asked.take_if(answers) else { return false };
        let answer_ms = (now - at).as_millis().try_into().unwrap_or(u32::MAX);
        let beats = |pong_ms| answer_ms.saturating_add(JITTER_MS) < pong_ms;
        if !beats(pongs.median_ms) {
            return false;
        }
        if self.most_ms(now) == u32::MAX {
            self.contradictions = 0;
        }
        self.quickest = Some((self.most_ms(now).min(answer_ms), now));
        self.contradictions += u8::from(beats(pongs.least_ms) && std::mem::take(&mut self.has_pong_since));
        let is_faked = self.contradictions == CONTRADICTIONS;
        self.contradictions %= CONTRADICTIONS;
        is_faked
    }

    /// The longest that the round trip can be.
    pub fn most_ms(&self, now: Instant) -> u32 {
        self.quickest.filter(|&(_, at)| now < at + HOLDS_FOR).map_or(u32::MAX, |(ms, _)| ms)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GAME: &str = "aaaaaaaaaaaa";

    fn steady(ms: u32) -> Pongs {
        Pongs { median_ms: ms, least_ms: ms }
    }

    /// A pong, and then the opponent's move in `pushed_game` and an answer that takes `answer_ms`.
    fn turn(answers: &mut Answers, now: Instant, pushed_game: &str, pongs: Pongs, answer_ms: u64) -> bool {
        answers.note_pong(pongs);
        answers.note_message(
            format!(r#"{{"type":"game.move","game_id":"{pushed_game}","move_number":4}}"#).as_bytes(),
            now,
        );
        answers.note_move(GAME.parse().unwrap(), 5, pongs, now + Duration::from_millis(answer_ms))
    }

    #[test]
    fn delayed_pongs_earn_no_more_than_the_quickest_move_and_the_third_contradiction_tells() {
        let mut answers = Answers::default();
        let now = Instant::now();
        assert_eq!(
            [90, 900, 20, 60].map(|ms| turn(&mut answers, now, GAME, steady(300), ms)),
            [false, false, false, true]
        );
        assert_eq!([answers.most_ms(now), answers.most_ms(now + 2 * HOLDS_FOR)], [20, u32::MAX]);
    }

    #[test]
    fn one_quick_pong_among_slow_ones_buys_no_credit_and_rare_quick_answers_accuse_nobody() {
        let mut answers = Answers::default();
        let now = Instant::now();
        for _ in 0..5 {
            assert!(!turn(&mut answers, now, GAME, Pongs { median_ms: 300, least_ms: 10 }, 20));
        }
        assert_eq!(answers.most_ms(now), 20);
        assert!((1..9).all(|later| !turn(&mut answers, now + 2 * later * HOLDS_FOR, GAME, steady(300), 20)));
    }

    #[test]
    fn an_honest_link_loses_nothing_by_jitter_another_game_or_having_been_slow() {
        let mut answers = Answers::default();
        let now = Instant::now();
        for _ in 0..5 {
            assert!(
                !turn(&mut answers, now, GAME, steady(300), 270)
                    && !turn(&mut answers, now, "bbbbbbbbbbbb", steady(300), 5)
            );
            assert_eq!(answers.most_ms(now), u32::MAX);
            assert!(!turn(&mut answers, now, GAME, steady(300), 50));
            answers.note_pong(steady(45));
        }
    }
}
