use std::{sync::Arc, time::Duration};

use flagfall_bus::{Kafka, MemoryBus, Published, Publisher, Subscriber, Topic};
use flagfall_game::{Change, Event, GameId, Moment};
use flagfall_telemetry::TraceParent;
use futures::{FutureExt, StreamExt};
use tokio::time::timeout;

use crate::harness::{PATIENCE, Services, eventually, unique};

type Bus = (Arc<dyn Publisher>, Arc<dyn Subscriber>);

conformance! { [memory, kafka]: every_follower_gets_each_games_events_in_order }

async fn memory() -> (Bus, ()) {
    let bus = Arc::new(MemoryBus::default());
    ((bus.clone(), bus), ())
}

async fn kafka() -> (Bus, ()) {
    let brokers = Services::fresh().await.kafka_brokers;
    let kafka = Kafka { brokers, topic: unique("test"), settings: Default::default() };
    let topic = Topic { partitions: 2, replicas: 1, retention: Duration::from_secs(60) };
    kafka.create_topic(topic).await.unwrap();
    kafka.create_topic(topic).await.expect("a topic that exists is left as it is");
    ((Arc::new(kafka.publisher().unwrap()), Arc::new(kafka.subscriber().unwrap())), ())
}

fn published(game: u128, seq: u32) -> Published {
    let event = |seq| Event { seq, at: Moment(seq.into()), receipt: None, change: Change::Noted };
    // Some records are of sampled moves, and carry their trace.
    let trace = TraceParent::read(format!("00-{:032x}-{seq:016x}-0{}", game + 1, game % 2).as_bytes());
    Published { game: GameId::from_entropy(game), events: vec![event(seq), event(seq + 1)], trace }
}

async fn every_follower_gets_each_games_events_in_order((publisher, subscriber): Bus) {
    let mut followers = [(); 2].map(|()| subscriber.follow().flat_map(futures::stream::iter));
    // A follower hears a game from about when it began to follow, so each game is tried until it is heard.
    for (follower, game) in [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2)] {
        eventually("a follower to have joined", async || {
            publisher.publish(vec![published(game, 0)]);
            let mut heard = std::iter::from_fn(|| followers[follower].next().now_or_never().flatten());
            heard.find(|heard| *heard == published(game, 0))
        })
        .await;
    }

    let commits =
        Vec::from_iter((0..10).map(|commit| Vec::from_iter((0..3).map(|game| published(game, 2 * commit + 1)))));
    commits.iter().for_each(|commit| publisher.publish(commit.clone()));
    let mut sent = commits.concat();
    sent.sort_by_key(|published| published.game);
    for follower in followers {
        let news = follower.filter(|heard| std::future::ready(heard.events[0].seq > 0)).take(sent.len());
        let mut heard: Vec<_> = timeout(PATIENCE, news.collect()).await.unwrap();
        heard.sort_by_key(|published| published.game);
        assert_eq!(heard, sent);
    }
}
