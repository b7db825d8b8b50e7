use std::{sync::Arc, time::Duration};

use flagfall_cache::{Cache, MemoryCache, Notice, Place, RedisCache, SnapshotWrite, Snapshots};
use flagfall_game::{GameId, Moment, PlayerId};
use futures::{FutureExt, StreamExt};

use crate::harness::{Services, eventually, unique};

type Shared = Arc<dyn Cache>;

conformance! { [memory, redis]:
    a_notice_reaches_the_follower,
    a_player_is_on_exactly_the_boards_last_given_and_ties_share_a_rank,
    boards_are_complete_only_once_a_round_has_finished,
    viewers_add_up_over_processes,
}

async fn memory() -> (Shared, ()) {
    (Arc::new(MemoryCache::default()), ())
}

async fn redis() -> (Shared, ()) {
    let cache = Arc::new(RedisCache::new(&Services::fresh().await.redis_url).unwrap());
    eventually("a connection", async || cache.ranked_until().await.ok()).await;
    (cache, ())
}

#[tokio::test]
async fn a_snapshot_grows_by_what_is_added_and_only_a_whole_one_begins_it() {
    use SnapshotWrite::{Delete, More, Whole};
    let cache = RedisCache::new(&Services::fresh().await.redis_url).unwrap();
    let [a, b, c] = [1, 2, 3].map(GameId::from_entropy);
    eventually("a connection", async || cache.save(vec![(a, Whole(vec![9])), (b, Whole(vec![2]))]).await.ok()).await;
    let writes = vec![(a, Whole(vec![1])), (c, More(vec![3])), (a, More(vec![0, 255])), (b, Delete)];
    assert_eq!(cache.save(writes).await.unwrap(), [c]);
    assert_eq!(cache.load(&[c, b, a]).await.unwrap(), [vec![], vec![], vec![vec![1], vec![0, 255]]]);
    assert_eq!(cache.load(&[a]).await.unwrap(), [vec![vec![1], vec![0, 255]]]);
    assert_eq!(cache.save(vec![(b, More(vec![4]))]).await.unwrap(), [b]);
    assert!(cache.load(&[]).await.unwrap().is_empty());
}

async fn a_notice_reaches_the_follower(cache: Shared) {
    let notice = Notice::Message { player: PlayerId::from_entropy(1), json: unique("♞") };
    let mut follower = cache.notices().flat_map(futures::stream::iter);
    eventually("the notice", async || {
        cache.announce(std::slice::from_ref(&notice)).await.unwrap();
        std::iter::from_fn(|| follower.next().now_or_never().flatten()).find(|heard| *heard == notice)
    })
    .await;
}

#[tokio::test]
async fn an_addressed_notice_reaches_a_gateway_only_while_it_listens_for_that_player() {
    let cache = RedisCache::new(&Services::fresh().await.redis_url).unwrap();
    cache.address_players();
    let players = [(); 3].map(|()| PlayerId::from_entropy(rand::random()));
    let [early, late, stranger] = players;
    let (sender, mut heard) = tokio::sync::mpsc::unbounded_channel();
    cache.listen_for(early).await;
    tokio::spawn(cache.notices().flat_map(futures::stream::iter).for_each(move |notice| {
        sender.send(notice).ok();
        std::future::ready(())
    }));
    // The last notice is for everyone, so all that reach us come before it.
    let mut reached = async || {
        let end = Notice::Stale { token_hash: unique("end") };
        let notices = players.map(|player| Notice::Message { player, json: String::new() });
        cache.announce(&[&notices[..], std::slice::from_ref(&end)].concat()).await.ok()?;
        let mut reached = Vec::new();
        loop {
            match tokio::time::timeout(Duration::from_secs(1), heard.recv()).await.ok()?? {
                Notice::Message { player, .. } if players.contains(&player) => reached.push(player),
                notice if notice == end => return Some(reached),
                _ => {}
            }
        }
    };
    eventually("the subscription", async || reached().await.filter(|reached| *reached == [early])).await;
    tokio::join!(cache.listen_for(late), cache.listen_for(late));
    [early, late, stranger].into_iter().for_each(|player| cache.stop_listening_for(player));
    eventually("the change", async || reached().await.filter(|reached| *reached == [late])).await;
}

async fn a_player_is_on_exactly_the_boards_last_given_and_ties_share_a_rank(cache: Shared) {
    let [a, b, c] = [1, 2, 3].map(PlayerId::from_entropy);
    let on = |region: &str, score| vec![("all".to_owned(), score), (region.to_owned(), score)];
    cache.rank(&[(a, on("east", 1_500)), (b, on("east", 1_700)), (c, on("east", -5))]).await.unwrap();
    cache.rank(&[(a, on("west", 1_700))]).await.unwrap();

    let ranks = async |board, limit| {
        Vec::from_iter(cache.top(board, limit).await.unwrap().iter().map(|place| (place.rank, place.score)))
    };
    assert_eq!(ranks("all", 10).await, [(1, 1_700), (1, 1_700), (3, -5)]);
    assert_eq!(ranks("all", 1).await, [(1, 1_700)]);
    assert_eq!(ranks("north", 10).await, []);
    assert_eq!(cache.place("east", a).await.unwrap(), None);
    assert_eq!(cache.place("east", c).await.unwrap(), Some(Place { rank: 2, player: c, score: -5 }));
    for player in [a, b] {
        assert_eq!(cache.place("all", player).await.unwrap().unwrap().rank, 1);
    }
}

async fn boards_are_complete_only_once_a_round_has_finished(cache: Shared) {
    let round = cache.begin_ranking().await.unwrap();
    assert_eq!(cache.ranked_until().await.unwrap(), None);
    cache.finish_ranking(round, Moment(7)).await.unwrap();
    assert_eq!(cache.ranked_until().await.unwrap(), Some(Moment(7)));
}

async fn viewers_add_up_over_processes(cache: Shared) {
    let [a, b] = [1, 2].map(GameId::from_entropy);
    cache.report_viewers("one", &[(a, 9)]).await.unwrap();
    cache.report_viewers("one", &[(a, 3)]).await.unwrap();
    assert_eq!(cache.report_viewers("two", &[(a, 4)]).await.unwrap(), [7]);
    assert_eq!(cache.viewers(&[b, a]).await.unwrap(), [0, 7]);
}

#[tokio::test]
async fn a_round_of_ranking_that_redis_has_forgotten_completes_nothing() {
    let services = Services::fresh().await;
    let cache = RedisCache::new(&services.redis_url).unwrap();
    let round = eventually("a connection", async || cache.begin_ranking().await.ok()).await;
    services.flush_redis().await;
    cache.finish_ranking(round, Moment(7)).await.unwrap();
    assert_eq!(cache.ranked_until().await.unwrap(), None);
}
