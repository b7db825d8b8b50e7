//! The cache of a single process.

use std::collections::{BTreeSet, HashMap};

use async_trait::async_trait;
use flagfall_game::{GameId, Moment, PlayerId};
use futures::{StreamExt, future::BoxFuture, stream::BoxStream};
use parking_lot::Mutex;
use tokio::{sync::broadcast, time::Instant};
use tokio_stream::wrappers::BroadcastStream;

use crate::{Cache, Notice, Place, Result, Scores, VIEWERS_LIFE, places};

const QUEUED_NOTICES: usize = 1_024;

type ViewerReport = (Instant, HashMap<GameId, u32>);

pub struct MemoryCache {
    notices: broadcast::Sender<Vec<Notice>>,
    boards: Mutex<Boards>,
    viewers: Mutex<HashMap<String, ViewerReport>>,
}

#[derive(Default)]
struct Boards {
    by_name: HashMap<String, BTreeSet<(i32, PlayerId)>>,
    scores: HashMap<PlayerId, Scores>,
    ranked_until: Option<Moment>,
}

impl Default for MemoryCache {
    fn default() -> Self {
        Self { notices: broadcast::Sender::new(QUEUED_NOTICES), boards: Mutex::default(), viewers: Mutex::default() }
    }
}

#[async_trait]
impl Cache for MemoryCache {
    async fn announce(&self, notices: &[Notice]) -> Result<()> {
        // It fails only if nobody listens.
        self.notices.send(notices.to_vec()).ok();
        Ok(())
    }

    fn notices(&self) -> BoxStream<'static, Vec<Notice>> {
        BroadcastStream::new(self.notices.subscribe()).map(|notices| notices.unwrap_or_default()).boxed()
    }

    fn listen_for(&self, _: PlayerId) -> BoxFuture<'static, ()> {
        Box::pin(std::future::ready(()))
    }

    fn stop_listening_for(&self, _: PlayerId) {}

    async fn rank(&self, players: &[(PlayerId, Scores)]) -> Result<()> {
        let boards = &mut *self.boards.lock();
        for (player, scores) in players {
            for (board, score) in boards.scores.insert(*player, scores.clone()).unwrap_or_default() {
                if boards.by_name.get_mut(&board).is_some_and(|set| set.remove(&(score, *player)) && set.is_empty()) {
                    boards.by_name.remove(&board);
                }
            }
            for (board, score) in scores {
                boards.by_name.entry(board.clone()).or_default().insert((*score, *player));
            }
        }
        Ok(())
    }

    async fn ranked_until(&self) -> Result<Option<Moment>> {
        Ok(self.boards.lock().ranked_until)
    }

    async fn begin_ranking(&self) -> Result<i64> {
        // Nothing empties this cache while its process lives, so all rounds are alike.
        Ok(0)
    }

    async fn finish_ranking(&self, _round: i64, until: Moment) -> Result<()> {
        self.boards.lock().ranked_until = Some(until);
        Ok(())
    }

    async fn top(&self, board: &str, limit: usize) -> Result<Vec<Place>> {
        let boards = self.boards.lock();
        let best_first = boards.by_name.get(board).into_iter().flat_map(|set| set.iter().rev());
        Ok(places(best_first.take(limit).map(|&(score, player)| (player, score))))
    }

    async fn place(&self, board: &str, player: PlayerId) -> Result<Option<Place>> {
        let boards = self.boards.lock();
        let score = boards.scores.get(&player).and_then(|scores| scores.iter().find(|(name, _)| name == board));
        Ok(score.map(|&(_, score)| {
            let better = boards.by_name[board].iter().rev().take_while(|other| other.0 > score).count();
            Place { rank: better as u64 + 1, player, score }
        }))
    }

    async fn report_viewers(&self, process: &str, viewers: &[(GameId, u32)]) -> Result<Vec<u32>> {
        self.viewers.lock().insert(process.into(), (Instant::now(), viewers.iter().copied().collect()));
        self.viewers(&Vec::from_iter(viewers.iter().map(|&(game, _)| game))).await
    }

    async fn viewers(&self, games: &[GameId]) -> Result<Vec<u32>> {
        let mut reports = self.viewers.lock();
        reports.retain(|_, (at, _)| at.elapsed() < VIEWERS_LIFE);
        Ok(games.iter().map(|game| reports.values().filter_map(|(_, counts)| counts.get(game)).sum()).collect())
    }
}
