//! The format level on Postgres, where two releases can run at once.

use flagfall_store::{FORMAT_LEVEL, RaiseError};
use sqlx::{Connection, Executor, PgConnection};

use crate::harness::{Process, Services, eventually, flagfall};

const JOIN: &str =
    "INSERT INTO shards (id, name, address, leaving, heartbeat_at, served_until) VALUES ('old', 'old', '', 0, 0, 0)";

/// As release 0.1.0 connects.
async fn older_release(services: &Services) -> PgConnection {
    PgConnection::connect(&format!("{}?application_name=flagfall", services.database_url)).await.unwrap()
}

#[tokio::test]
async fn the_level_rises_only_when_the_older_release_has_gone_and_then_keeps_it_out() {
    let services = Services::fresh().await;
    let database = services.database();
    assert_eq!(database.format_level().await.unwrap(), FORMAT_LEVEL, "a new database has no rollout to wait for");
    services.sql().await.execute("UPDATE format SET level = 1").await.unwrap();
    database.migrate().await.unwrap();
    assert_eq!(database.format_level().await.unwrap(), 1);

    let mut old = older_release(&services).await;
    old.execute(JOIN).await.unwrap();
    old.execute("DELETE FROM shards").await.unwrap();
    assert!(matches!(database.raise_format_level(FORMAT_LEVEL).await, Err(RaiseError::RolloutUnfinished(_))));
    old.close().await.unwrap();
    eventually("the raise", async || database.raise_format_level(FORMAT_LEVEL).await.ok()).await;
    let refusal = older_release(&services).await.execute(JOIN).await.unwrap_err();
    assert!(refusal.to_string().contains("run a later release"), "{refusal}");
}

#[tokio::test]
async fn a_role_neither_starts_nor_goes_on_at_a_level_that_it_does_not_know() {
    let services = Services::fresh().await;
    let running = services.role("gateway", &[]).await;
    services.sql().await.execute("UPDATE format SET level = level + 1").await.unwrap();
    let flags = ["gateway", "--database-url", &services.database_url, "--redis-url", &services.redis_url];
    for mut process in [running, Process::spawn(&flags)] {
        assert!(!process.ended().await.success() && process.log().contains("run the release that raised it"));
    }
}

#[tokio::test]
async fn a_backup_and_its_restore_do_not_end_the_rollback() {
    let services = Services::fresh().await;
    services.sql().await.execute("UPDATE format SET level = 1").await.unwrap();
    let folder = tempfile::tempdir().unwrap();
    for command in ["backup", "restore"] {
        flagfall(folder.path(), &[command, "file", "--database-url", &services.database_url]).await.ok();
    }
    assert_eq!(services.database().format_level().await.unwrap(), 1);
}
