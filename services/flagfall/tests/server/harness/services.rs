//! The local cluster's Postgres, Redis and broker, with a database of the test's own in each store.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use flagfall_store::Database;
use serde_json::Value;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection};
use tokio::sync::OnceCell;

use super::{Process, Site, unique};

#[derive(Clone)]
pub struct Services {
    pub database_url: String,
    pub redis_url: String,
    pub kafka_brokers: String,
}

/// A field of the shared cluster's `cluster.json`.
pub fn cluster_setting(name: &str) -> String {
    let folder = std::env::var("FLAGFALL_TEST_CLUSTER").expect("run this test through deploy/with-cluster");
    let cluster: Value = serde_json::from_slice(&std::fs::read(format!("{folder}/cluster.json")).unwrap()).unwrap();
    cluster[name].as_str().unwrap().into()
}

impl Services {
    /// Postgres has the schema and no data.
    pub async fn fresh() -> Self {
        // Copying a database is quicker than migrating one.
        static MIGRATED: OnceCell<String> = OnceCell::const_new();
        let migrate = async || {
            let services = Self::blank().await;
            let database = services.database();
            database.migrate().await.unwrap();
            database.close().await;
            services.database_name().to_owned()
        };
        Self::copy_of(MIGRATED.get_or_init(migrate).await).await
    }

    pub async fn blank() -> Self {
        Self::copy_of("template1").await
    }

    async fn copy_of(template: &str) -> Self {
        // Redis has the databases 0 to 255, and the shared cluster uses the first.
        static REDIS_DATABASES: AtomicU8 = AtomicU8::new(1);
        let shared_url = cluster_setting("database_url");
        let name = unique("test_");
        let mut connection = PgConnection::connect(&shared_url).await.unwrap();
        connection.execute(AssertSqlSafe(format!("CREATE DATABASE {name} TEMPLATE {template}"))).await.unwrap();
        let services = Self {
            database_url: format!("{}/{name}", shared_url.rsplit_once('/').unwrap().0),
            redis_url: format!("{}/{}", cluster_setting("redis_url"), REDIS_DATABASES.fetch_add(1, Relaxed)),
            kafka_brokers: cluster_setting("kafka_brokers"),
        };
        services.flush_redis().await;
        services
    }

    pub fn database(&self) -> Database {
        Database::postgres(&self.database_url, None, 6, flagfall_store::Access::Write).unwrap()
    }

    fn database_name(&self) -> &str {
        self.database_url.rsplit_once('/').unwrap().1
    }

    pub async fn sql(&self) -> PgConnection {
        PgConnection::connect(&self.database_url).await.unwrap()
    }

    /// Without it, the database refuses every connection, as one whose host is down does.
    pub async fn set_reachable(&self, is_reachable: bool) {
        let name = self.database_name();
        let mut connection = PgConnection::connect(&cluster_setting("database_url")).await.unwrap();
        connection
            .execute(AssertSqlSafe(format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {is_reachable}")))
            .await
            .unwrap();
        if !is_reachable {
            let end = format!("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'");
            connection.execute(AssertSqlSafe(end)).await.unwrap();
        }
    }

    pub async fn flush_redis(&self) {
        let flush = tokio::process::Command::new("redis-cli").args(["-u", &self.redis_url, "flushdb"]).output();
        assert_eq!(flush.await.unwrap().stdout, b"OK\n");
    }

    /// A cluster of the test's own, whose settings it may change. Its other roles last while they are kept.
    pub async fn site(&self, gateway_flags: &[&str]) -> (Site, [Process; 2]) {
        let (shard, matchmaker, gateway) =
            tokio::join!(self.role("shard", &[]), self.role("matchmaker", &[]), self.role("gateway", gateway_flags));
        (Site::served_by(gateway), [shard, matchmaker])
    }

    /// Starts a role on these stores and without a broker, since nothing listens at the address that it is given.
    pub async fn role(&self, role: &str, flags: &[&str]) -> Process {
        let stores = ["--database-url", &self.database_url, "--redis-url", &self.redis_url];
        let rest = ["--database-connections", "6", "--kafka-brokers", "127.99.0.1:19092"];
        Process::start(&[&[role], &stores[..], &rest, flags].concat()).await
    }
}
