//! The cache that a cluster shares.

mod connection;
mod notices;

use std::sync::{
    Arc, OnceLock,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use async_trait::async_trait;
use flagfall_game::{GameId, Moment, PlayerId};
use futures::{future::BoxFuture, stream::BoxStream};
use redis::{AsyncCommands, Client, IntoConnectionInfo, io::tcp::TcpSettings};

use self::{connection::Connection, notices::Audience};
use crate::{Cache, Notice, Place, Result, Scores, Snapshot, SnapshotWrite, Snapshots, VIEWERS_LIFE, places};

/// For each player, the boards that they are on, a line each.
const BOARDS_OF: &str = "flagfall:boards-of";
const RANKED_UNTIL: &str = "flagfall:ranked-until";
/// Chosen when it is first asked for, so it changes whenever Redis has been emptied.
const GENERATION: &str = "flagfall:generation";
const FANOUTS: &str = "flagfall:fanouts";
/// A snapshot expires by itself, because a deposed owner may write one after the game's end has deleted it.
const SNAPSHOT_LIFE_S: i64 = 3_600;

pub struct RedisCache {
    client: Client,
    connection: Connection,
    audience: Arc<Audience>,
    may_address: AtomicBool,
    others: OnceLock<Box<Others>>,
}

/// The caches of the site's other cells at present.
type Others = dyn Fn() -> Vec<Arc<RedisCache>> + Send + Sync;

fn snapshot_key(game: GameId) -> String {
    format!("flagfall:log:{game}")
}

fn board_key(board: &str) -> String {
    format!("flagfall:board:{board}")
}

fn viewers_key(process: &str) -> String {
    format!("flagfall:viewers:{process}")
}

impl RedisCache {
    /// Connects in the background, and again after any failure.
    pub fn new(url: &str) -> Result<Self> {
        Self::with_password(url, None)
    }

    /// A password that is given apart needs no escaping, and replaces any in the URL.
    pub fn with_password(url: &str, password: Option<&str>) -> Result<Self> {
        Self::open(url, password, metrics::gauge!("flagfall_redis_up"))
    }

    /// One whose health is not this process's.
    pub fn of_another_cell(url: &str, password: Option<&str>) -> Result<Self> {
        Self::open(url, password, metrics::Gauge::noop())
    }

    fn open(url: &str, password: Option<&str>, is_up: metrics::Gauge) -> Result<Self> {
        let mut server = url.into_connection_info()?.set_tcp_settings(TcpSettings::default().set_nodelay(true));
        if let Some(password) = password {
            let settings = server.redis_settings().clone().set_password(password);
            server = server.set_redis_settings(settings);
        }
        let client = Client::open(server)?;
        Ok(Self {
            connection: Connection::keep(client.clone(), is_up),
            others: OnceLock::new(),
            client,
            audience: Arc::default(),
            may_address: false.into(),
        })
    }

    /// From now on a player's notices go only to their gateways. Those of release 0.1.0 would not hear them.
    pub fn address_players(&self) {
        self.may_address.store(true, Relaxed);
    }

    /// Notices and counts of viewers then go to those too, since a player or a spectator may be in any cell.
    pub fn share_with(&self, others: impl Fn() -> Vec<Arc<Self>> + Send + Sync + 'static) {
        self.others.get_or_init(|| Box::new(others));
    }

    /// Waits for this cache alone. Each of the others answers or fails within a second.
    async fn run_everywhere(&self, pipeline: redis::Pipeline) -> Result<()> {
        for other in self.others.get().map(|others| others()).unwrap_or_default() {
            let pipeline = pipeline.clone();
            tokio::spawn(async move { other.run::<()>(&pipeline).await });
        }
        self.run(&pipeline).await
    }

    async fn run<T: redis::FromRedisValue + Default>(&self, pipeline: &redis::Pipeline) -> Result<T> {
        Ok(if pipeline.is_empty() {
            T::default()
        } else {
            pipeline.query_async(&mut self.connection.get().await?).await?
        })
    }
}

#[async_trait]
impl Snapshots for RedisCache {
    async fn save(&self, writes: Vec<(GameId, SnapshotWrite)>) -> Result<Vec<GameId>> {
        let mut pipeline = redis::Pipeline::with_capacity(writes.len());
        let mut added_to = Vec::with_capacity(writes.len());
        for (game, write) in writes {
            let key = snapshot_key(game);
            match write {
                SnapshotWrite::Whole(run) => {
                    pipeline.del(&key).ignore().rpush(&key, run).ignore().expire(&key, SNAPSHOT_LIFE_S).ignore();
                }
                SnapshotWrite::More(run) => {
                    pipeline.rpush_exists(key, run);
                    added_to.push(game);
                }
                SnapshotWrite::Delete => drop(pipeline.del(key).ignore()),
            }
        }
        let lengths: Vec<u32> = self.run(&pipeline).await?;
        Ok(added_to.into_iter().zip(lengths).filter(|&(_, length)| length == 0).map(|(game, _)| game).collect())
    }

    async fn load(&self, games: &[GameId]) -> Result<Vec<Snapshot>> {
        let mut pipeline = redis::pipe();
        for &game in games {
            pipeline.lrange(snapshot_key(game), 0, -1);
        }
        self.run(&pipeline).await
    }
}

#[async_trait]
impl Cache for RedisCache {
    async fn announce(&self, notices: &[Notice]) -> Result<()> {
        self.run_everywhere(notices::publishing(notices, self.may_address.load(Relaxed))).await
    }

    fn notices(&self) -> BoxStream<'static, Vec<Notice>> {
        notices::follow(self.client.clone(), self.connection.clone(), self.audience.clone())
    }

    fn listen_for(&self, player: PlayerId) -> BoxFuture<'static, ()> {
        self.audience.add(player)
    }

    fn stop_listening_for(&self, player: PlayerId) {
        self.audience.remove(player);
    }

    async fn rank(&self, players: &[(PlayerId, Scores)]) -> Result<()> {
        let mut pipeline = redis::pipe();
        for (player, _) in players {
            pipeline.hget(BOARDS_OF, player.as_str());
        }
        let earlier: Vec<Option<String>> = self.run(&pipeline).await?;
        pipeline.clear();
        pipeline.atomic();
        for ((player, scores), earlier) in players.iter().zip(earlier) {
            let boards = Vec::from_iter(scores.iter().map(|(board, _)| board.as_str()));
            for left in earlier.unwrap_or_default().lines().filter(|board| !boards.contains(board)) {
                pipeline.zrem(board_key(left), player.as_str()).ignore();
            }
            for (board, score) in scores {
                pipeline.zadd(board_key(board), player.as_str(), score).ignore();
            }
            pipeline.hset(BOARDS_OF, player.as_str(), boards.join("\n")).ignore();
        }
        self.run(&pipeline).await
    }

    async fn ranked_until(&self) -> Result<Option<Moment>> {
        Ok(self.connection.get().await?.get::<_, Option<i64>>(RANKED_UNTIL).await?.map(Moment))
    }

    async fn begin_ranking(&self) -> Result<i64> {
        let mut pipeline = redis::pipe();
        pipeline.atomic().set_nx(GENERATION, rand::random::<u32>()).ignore().get(GENERATION);
        Ok(self.run::<(i64,)>(&pipeline).await?.0)
    }

    async fn finish_ranking(&self, round: i64, until: Moment) -> Result<()> {
        let script = "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('SET', KEYS[2], ARGV[2]) end";
        let mut pipeline = redis::pipe();
        pipeline.cmd("EVAL").arg(script).arg(2).arg(GENERATION).arg(RANKED_UNTIL).arg(round).arg(until.0).ignore();
        self.run(&pipeline).await
    }

    async fn top(&self, board: &str, limit: usize) -> Result<Vec<Place>> {
        let best: Vec<(String, i32)> =
            self.connection.get().await?.zrevrange_withscores(board_key(board), 0, limit as isize - 1).await?;
        Ok(places(best.into_iter().filter_map(|(player, score)| Some((player.parse().ok()?, score)))))
    }

    async fn place(&self, board: &str, player: PlayerId) -> Result<Option<Place>> {
        let score: Option<i32> = self.connection.get().await?.zscore(board_key(board), player.as_str()).await?;
        let Some(score) = score else { return Ok(None) };
        let better: u64 = self.connection.get().await?.zcount(board_key(board), score + 1, "+inf").await?;
        Ok(Some(Place { rank: better + 1, player, score }))
    }

    async fn report_viewers(&self, process: &str, viewers: &[(GameId, u32)]) -> Result<Vec<u32>> {
        let key = viewers_key(process);
        let mut pipeline = redis::pipe();
        pipeline.atomic().del(&key).ignore();
        if !viewers.is_empty() {
            let counts = Vec::from_iter(viewers.iter().map(|(game, count)| (game.as_str(), count)));
            pipeline.hset_multiple(&key, &counts).ignore().expire(&key, VIEWERS_LIFE.as_secs() as i64).ignore();
            pipeline.sadd(FANOUTS, process).ignore();
        }
        self.run_everywhere(pipeline).await?;
        self.viewers(&Vec::from_iter(viewers.iter().map(|&(game, _)| game))).await
    }

    async fn viewers(&self, games: &[GameId]) -> Result<Vec<u32>> {
        let mut totals = vec![0; games.len()];
        if games.is_empty() {
            return Ok(totals);
        }
        let ids = Vec::from_iter(games.iter().map(GameId::as_str));
        for process in self.connection.get().await?.smembers::<_, Vec<String>>(FANOUTS).await? {
            let key = viewers_key(&process);
            let (is_live, counts): (bool, Vec<Option<u32>>) =
                self.run(redis::pipe().exists(&key).cmd("HMGET").arg(&key).arg(&ids)).await?;
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count.unwrap_or(0));
            if !is_live {
                self.connection.get().await?.srem::<_, _, ()>(FANOUTS, process).await?;
            }
        }
        Ok(totals)
    }
}
