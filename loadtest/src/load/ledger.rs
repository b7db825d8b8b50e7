//! Holds each player's finished games against the results on their profile, which only settlement changes.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;
use futures::{StreamExt, TryStreamExt, stream};
use tokio::time::{Instant, sleep};

use super::stage::Stage;
use crate::client::Player;
use crate::results::Settlement;

/// Many, because each may have to cross to the directory.
const READS_AT_ONCE: usize = 64;
const PAUSE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Ledger(RefCell<HashMap<Player, Owed>>);

/// The games that should be among a player's results.
#[derive(Clone, Copy, Default)]
struct Owed {
    surely: u64,
    /// Their end was never seen.
    perhaps: u64,
}

impl Ledger {
    pub fn add(&self, players: [Player; 2], end_reason: Option<&str>) {
        for player in players {
            self.0.borrow_mut().entry(player).or_default().add(end_reason);
        }
    }

    pub async fn check(&self, stage: &Stage) {
        match settle(stage, &self.0.take()).await {
            Ok(settlement) => stage.tally.borrow_mut().settlement = Some(settlement),
            Err(error) => stage.problem("a profile could not be read", format_args!("{error:#}")),
        }
    }
}

/// Reads every profile until none lacks a game, and then once more, since a second settlement would come later.
async fn settle(stage: &Stage, ledger: &HashMap<Player, Owed>) -> Result<Settlement> {
    let read = async || {
        let judge = async |(player, owed): (&Player, &Owed)| anyhow::Ok(owed.judge(stage.api.results(player).await?));
        let judged = stream::iter(ledger).map(judge).buffer_unordered(READS_AT_ONCE);
        judged.try_fold(Settlement::default(), async |sum, one| Ok(sum.plus(one))).await
    };
    let began = Instant::now();
    while read().await?.unsettled > 0 && began.elapsed() < stage.patience {
        sleep(PAUSE).await;
    }
    sleep(PAUSE).await;
    read().await
}

impl Owed {
    fn add(&mut self, end_reason: Option<&str>) {
        match end_reason {
            Some("aborted" | "no_first_move") => {}
            Some(_) => self.surely += 1,
            None => self.perhaps += 1,
        }
    }

    fn judge(self, results: u64) -> Settlement {
        Settlement {
            checked: self.surely,
            twice: results.saturating_sub(self.surely + self.perhaps),
            unsettled: self.surely.saturating_sub(results),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_too_many_or_too_few_is_found() {
        let mut owed = Owed::default();
        [Some("resign"), Some("aborted"), Some("agreement"), None].into_iter().for_each(|end| owed.add(end));
        let found = [1, 2, 3, 4].map(|results| owed.judge(results)).map(|found| (found.unsettled, found.twice));
        assert_eq!(found, [(1, 0), (0, 0), (0, 0), (0, 1)]);
    }
}
