//! Holds what was seen of a game against the server's record of it.

use std::cell::RefCell;
use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use futures::{StreamExt, stream};
use reqwest::Method;
use shakmaty::Color;
use shakmaty::uci::UciMove;

use super::record::{Record, RecordedPly};
use super::sightings::{Sightings, Witness};
use super::stage::Stage;
use crate::client::{Refusal, ShownMove};
use crate::games::{Script, TimeControl};

/// Games are checked after the run, when that disturbs no measurement and every fault has had its chance. Beyond this
/// many in one process, the oldest is checked at once.
const MOST_UNCHECKED_GAMES: usize = 20_000;
const CHECKS_AT_ONCE: usize = 16;
/// Most of such a check is the way to another region.
const CHECKS_AT_ONCE_OVER_REGIONS: usize = 64;
pub const UNREADABLE: &str = "a game could not be checked";

#[derive(Default)]
pub struct PlayedGame {
    pub id: String,
    token: String,
    time_control: Option<TimeControl>,
    black_moves_first: bool,
    pub sent: Vec<UciMove>,
    /// One for each of `sent` that either player was shown.
    pub seen: Vec<SeenPly>,
    pub forked: bool,
    pub end_reason: Option<String>,
}

#[derive(Clone, Copy)]
pub struct SeenPly {
    /// Nothing during the warm-up.
    second: Option<u32>,
    fair_bill_ms: Option<u32>,
}

#[derive(Default)]
pub struct Audit {
    unchecked: RefCell<VecDeque<PlayedGame>>,
    sightings: RefCell<HashMap<String, Sightings>>,
}

impl Audit {
    pub async fn add(&self, stage: &Stage, game: PlayedGame) {
        self.unchecked.borrow_mut().push_back(game);
        if self.unchecked.borrow().len() > MOST_UNCHECKED_GAMES {
            let oldest = self.unchecked.borrow_mut().pop_front().expect("it is not empty");
            self.check(stage, oldest).await;
        }
    }

    pub fn add_sighting(&self, game_id: &str, shown: ShownMove, witness: Witness, second: Option<u32>) {
        self.sightings.borrow_mut().entry(game_id.to_owned()).or_default().add(shown, witness, second);
    }

    pub async fn finish(&self, stage: &Stage) {
        let at_once = if stage.site.regions.is_empty() { CHECKS_AT_ONCE } else { CHECKS_AT_ONCE_OVER_REGIONS };
        stream::iter(self.unchecked.take()).for_each_concurrent(at_once, |game| self.check(stage, game)).await;
    }

    async fn check(&self, stage: &Stage, game: PlayedGame) {
        let sightings = self.sightings.borrow_mut().remove(&game.id).unwrap_or_default();
        check(stage, game, sightings).await;
    }
}

async fn check(stage: &Stage, game: PlayedGame, sightings: Sightings) {
    if stage.tally.borrow().has_problem(UNREADABLE) {
        return stage.problem(UNREADABLE, game.id); // Waiting out every request to a dead server would take days.
    }
    let record = match stage.api.chess(&game.token, Method::GET, &format!("games/{}/moves", game.id), None).await {
        Ok(Record { moves }) => moves,
        // The game is gone, or even its players.
        Err(error) if matches!(Refusal::status_of(&error), Some(401 | 404)) => Vec::new(),
        Err(error) => return stage.problem(UNREADABLE, format_args!("{error:#}")),
    };
    let mut tally = stage.tally.borrow_mut();
    *tally.endings.entry(game.end_reason.clone().unwrap_or_else(|| "unfinished".to_owned())).or_default() += 1;
    let kept = game.plies_in_common(&record);
    let second_of = |ply: Option<&SeenPly>| ply.and_then(|ply| ply.second).unwrap_or(0);
    for lost in game.seen.iter().skip(kept) {
        tally.second(second_of(Some(lost))).lost_moves += 1;
    }
    sightings.check(&game.id, &record, kept..game.seen.len(), &mut tally);
    if game.forked || kept < record.len() {
        tally.second(second_of(game.seen.get(kept).or(game.seen.last()))).forked_games += 1;
    }
    if kept < game.seen.len().max(record.len()) {
        tally.problem("a record differs from its game", format_args!("game {}, from ply {}", game.id, kept + 1));
    }
    for (ply, seen) in game.seen.iter().enumerate().take(kept) {
        if let Some((second, wrong_ms)) = seen.second.zip(game.wrongly_billed_ms(&record, ply)) {
            let worst = &mut tally.second(second).worst_bill;
            if worst.as_ref().is_none_or(|(worst_ms, _)| wrong_ms > *worst_ms) {
                *worst = Some((wrong_ms, format!("game {}, ply {}", game.id, ply + 1)));
            }
        }
    }
}

impl SeenPly {
    pub fn new(second: Option<u32>, fair_bill: Option<Duration>) -> Self {
        Self { second, fair_bill_ms: fair_bill.map(|bill| bill.as_micros().div_ceil(1_000) as u32) }
    }
}

impl PlayedGame {
    pub fn new(id: String, token: String, script: &Script) -> Self {
        let black_moves_first = script.first_mover.is_black();
        Self { id, token, time_control: script.time_control, black_moves_first, ..Self::default() }
    }

    /// Of a ply, from 0.
    pub fn mover(&self, ply: usize) -> Color {
        Color::from_black(self.black_moves_first) ^ (ply % 2 == 1)
    }

    /// On its own clock, a replayed game can flag sooner than it did: recorded clocks are rounded.
    pub fn may_end_by(&self, reason: &str) -> bool {
        reason.starts_with("timeout") && self.time_control != Some(TimeControl::LONGEST)
    }

    fn plies_in_common(&self, record: &[RecordedPly]) -> usize {
        self.sent.iter().zip(record).take_while(|(sent, recorded)| **sent == recorded.uci).count()
    }

    /// What the mover's clock lost beyond the fair bill, and did not get back by their next move.
    fn wrongly_billed_ms(&self, record: &[RecordedPly], ply: usize) -> Option<u64> {
        let late_credit_ms = self.excess_ms(record, ply + 2).map_or(0, |excess_ms| -excess_ms.min(0));
        u64::try_from(self.excess_ms(record, ply)? - late_credit_ms).ok()
    }

    fn excess_ms(&self, record: &[RecordedPly], ply: usize) -> Option<i64> {
        let TimeControl { base_ms, increment_ms } = self.time_control?;
        let clock_ms = |after: &RecordedPly| after.clock_ms(self.mover(ply));
        let before_ms = if ply < 2 { base_ms.into() } else { clock_ms(record.get(ply - 2)?)? };
        let billed_ms = before_ms + i64::from(increment_ms) - clock_ms(record.get(ply)?)?;
        Some(billed_ms - i64::from(self.seen.get(ply)?.fair_bill_ms?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::generate;

    /// A game of 60 s + 1 s in which every move was fairly worth 500 ms, and White's clock read as given.
    fn whites_wrong_bills(white_ms: [i64; 3]) -> [u64; 3] {
        let time_control = Some(TimeControl { base_ms: 60_000, increment_ms: 1_000 });
        let script = Script { time_control, ..generate::game_of_length(0, 0, 6) };
        let mut game = PlayedGame::new(String::new(), String::new(), &script);
        game.seen = vec![SeenPly::new(Some(0), Some(Duration::from_millis(500))); 6];
        let record: Vec<_> = (0..6)
            .map(|ply| RecordedPly { uci: script.plies[ply].uci, white_ms: Some(white_ms[ply / 2]), black_ms: None })
            .collect();
        [0, 2, 4].map(|ply| game.wrongly_billed_ms(&record, ply).unwrap_or(0))
    }

    #[test]
    fn time_beyond_the_fair_bill_is_wrongly_billed() {
        assert_eq!(whites_wrong_bills([60_500, 61_000, 61_500]), [0, 0, 0]);
        assert_eq!(whites_wrong_bills([60_500, 59_000, 59_500]), [0, 2_000, 0]);
    }

    #[test]
    fn a_credit_just_after_the_move_makes_up_for_it_and_an_earlier_one_does_not() {
        assert_eq!(whites_wrong_bills([60_500, 59_000, 61_400]), [0, 100, 0]);
        assert_eq!(whites_wrong_bills([62_500, 61_000, 61_500]), [0, 2_000, 0]);
    }
}
