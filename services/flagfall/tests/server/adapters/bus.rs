use std::{collections::HashSet, sync::Arc, time::Duration};

use flagfall_bus::{Framing, Kafka, MemoryBus, Published, Publisher, Subscriber, Topic};
use flagfall_game::{Change, Event, GameId, Moment};
use flagfall_telemetry::TraceParent;
use futures::{FutureExt, StreamExt};
use tokio::{sync::watch, time::timeout};

use crate::harness::{PATIENCE, Services, eventually, unique};

type Bus = (Arc<dyn Publisher>, Arc<dyn Subscriber>);

conformance! { [memory, kafka]: every_follower_gets_the_games_that_it_wants_however_they_are_framed }

async fn memory() -> (Bus, ()) {
    let bus = Arc::new(MemoryBus::default());
    ((bus.clone(), bus), ())
}

async fn kafka() -> (Bus, ()) {
    let brokers = Services::fresh().await.kafka_brokers;
    let kafka = Kafka { brokers, topic: unique("test"), settings: Default::default() };
    let topic = Topic { partitions: 5, replicas: 1, retention: Duration::from_secs(60) };
    kafka.create_topic(topic).await.unwrap();
    kafka.create_topic(topic).await.expect("a topic that exists is left as it is");
    ((kafka.publisher().unwrap(), Arc::new(kafka.subscriber().unwrap())), ())
}

fn published(game: u128, seq: u32) -> Published {
    let event = |seq| Event { seq, at: Moment(seq.into()), receipt: None, change: Change::Noted };
    // Some records are of sampled moves, and carry their trace.
    let trace = TraceParent::read(format!("00-{:032x}-{seq:016x}-0{}", game + 1, game % 2).as_bytes());
    Published { game: GameId::from_entropy(game), events: vec![event(seq), event(seq + 1)], trace }
}

async fn every_follower_gets_the_games_that_it_wants_however_they_are_framed((publisher, subscriber): Bus) {
    const GAMES: u128 = 24;
    let wanted = [(); 2].map(|()| watch::Sender::new(HashSet::new()));
    let mut followers =
        wanted.each_ref().map(|each| subscriber.follow(each.subscribe()).flat_map(futures::stream::iter));
    // One wants a single game, and so reads one partition. The other first wants that game, and then all the rest.
    for (follower, games) in [(0, 0..1), (1, 0..1), (1, 1..GAMES)] {
        wanted[follower].send_replace(games.clone().map(GameId::from_entropy).collect());
        let mut unheard = HashSet::<_>::from_iter(games.clone().map(GameId::from_entropy));
        eventually("a follower to have joined", async || {
            publisher.publish(games.clone().map(|game| published(game, 0)).collect(), Framing::ByGame);
            while let Some(heard) = followers[follower].next().now_or_never().flatten() {
                unheard.remove(&heard.game);
            }
            unheard.is_empty().then_some(())
        })
        .await;
    }

    let commits = Vec::from_iter((0..10).map(|at| Vec::from_iter((0..GAMES).map(|game| published(game, 2 * at + 1)))));
    for (commit, framing) in commits.iter().zip([Framing::ByGame, Framing::ByPartition].into_iter().cycle()) {
        publisher.publish(commit.clone(), framing);
    }
    for (follower, wanted) in followers.into_iter().zip(&wanted) {
        let mut sent = commits.concat();
        sent.retain(|published| wanted.borrow().contains(&published.game));
        sent.sort_by_key(|published| published.game);
        let news = follower.filter(|heard| std::future::ready(heard.events[0].seq > 0)).take(sent.len());
        let mut heard: Vec<_> = timeout(PATIENCE, news.collect()).await.unwrap();
        heard.sort_by_key(|published| published.game);
        assert_eq!(heard, sent);
    }
}
