//! A site of two cells, `europe` and `oceania`, each in the region of its name.

use serde_json::{Value, json};

use super::{Caller, Game, Process, Ran, Services, Site, eventually, flagfall, unique};

pub struct TwoCells {
    /// The first cell's, and so the directory's.
    pub first: Services,
    pub second: Services,
    /// Through each cell's gateway. Spectators of both go to the first cell's fanout.
    pub europe: Site,
    pub oceania: Site,
    _others: Vec<Process>,
}

impl Services {
    /// `flags` name the cell. It gets a topic of its own.
    pub async fn migrate(&self, redis_url: &str, flags: &[&str]) -> Ran {
        let topic = unique("topic-");
        let stores = ["migrate", "--database-url", &self.database_url, "--redis-url", redis_url];
        let kafka = ["--kafka-brokers", &self.kafka_brokers, "--kafka-topic", &topic, "--kafka-partitions", "1"];
        flagfall(&std::env::temp_dir(), &[&stores[..], &kafka, flags].concat()).await
    }
}

impl TwoCells {
    /// The second cell is added while the first runs.
    pub async fn start() -> Self {
        let (first, second) = tokio::join!(Services::fresh(), Services::blank());
        let (gateway, shard, matchmaker, fanout) = tokio::join!(
            first.role("gateway", &["--region", "europe"]),
            first.role("shard", &[]),
            first.role("matchmaker", &[]),
            first.role("fanout", &[]),
        );
        let named = ["--cell", "europe", "--region", "europe", "--cell-url", "https://europe.example"];
        first.migrate(&first.redis_url, &named).await.ok();
        let cell = ["--cell", "oceania", "--cell-database-url", &second.database_url];
        let region = ["--region", "oceania"];
        first
            .migrate(&second.redis_url, &[&cell[..], &region, &["--cell-url", "https://oceania.example"]].concat())
            .await
            .ok();

        let far = Services { database_url: first.database_url.clone(), ..second.clone() };
        let gateways_flags = [&cell[..], &region].concat();
        let (far_gateway, far_shard) = tokio::join!(far.role("gateway", &gateways_flags), far.role("shard", &cell));
        for process in [&gateway, &far_gateway, &matchmaker, &fanout] {
            eventually("two open cells", async || (process.metric("flagfall_cell_open").await == 2.0).then_some(()))
                .await;
        }
        let site = |gateway| Site { watch_address: fanout.address.clone(), ..Site::served_by(gateway) };
        Self {
            europe: site(gateway),
            oceania: site(far_gateway),
            first,
            second,
            _others: vec![shard, matchmaker, fanout, far_shard],
        }
    }

    /// A rated game between two new players, who both use the second cell's gateway.
    pub async fn game_in(&self, region: &str) -> Game {
        self.oceania.game(json!({"region": region, "mode": "rated"})).await
    }

    pub fn in_europe(&self, player: &Caller) -> Caller {
        player.through(&self.europe.visitor.address)
    }

    pub async fn is_in_oceania(&self, game: &str) -> bool {
        let select = sqlx::query("SELECT FROM placements WHERE game_id = $1").bind(game);
        select.fetch_optional(&mut self.first.sql().await).await.unwrap().is_some()
    }

    /// `flagfall cells`.
    pub async fn command(&self, arguments: &[&str]) -> Ran {
        flagfall(&std::env::temp_dir(), &[&["cells", "--database-url", &self.first.database_url], arguments].concat())
            .await
    }

    pub async fn list(&self) -> Value {
        serde_json::from_str(&self.command(&["--json"]).await.ok()).unwrap()
    }
}
