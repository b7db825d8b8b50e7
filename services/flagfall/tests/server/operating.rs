//! What an operator meets: settings that are wrong, secrets in files, the cluster's token and `flagfall status`.

use flagfall_link::{Credentials, Dialer, GrpcDialer};
use serde_json::Value;
use tokio::process::Command;

use crate::harness::{Process, Services, eventually};

/// Nothing listens there.
const NO_DATABASE: &str = "postgres://flagfall@127.99.0.1:15432/flagfall";

/// Whether it succeeded, its stdout and its stderr.
async fn flagfall(arguments: &str, variables: &[(&str, &str)]) -> (bool, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_flagfall"));
    command.args(arguments.split(' ')).env_clear().env("FLAGFALL_ADMIN_LISTEN", "127.0.0.1:0");
    let ended = command.envs(variables.iter().copied()).kill_on_drop(true).output();
    let output = tokio::time::timeout(std::time::Duration::from_secs(60), ended).await.expect(arguments).unwrap();
    (output.status.success(), String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[tokio::test]
async fn a_wrong_setting_stops_the_start_with_its_name_and_without_its_secret() {
    for (role, variable, value, named) in [
        ("gateway", "FLAGFALL_DATABASE_URL", "mysql://flagfall:sesame@127.99.0.1/flagfall", "--database-url"),
        ("gateway", "FLAGFALL_DATABASE_URL", "postgres://flagfall:sesame@127.99.0.1:port", "--database-url"),
        ("gateway", "FLAGFALL_REDIS_URL", "http://:sesame@127.99.0.1", "--redis-url"),
        ("gateway", "FLAGFALL_CLUSTER_TOKEN", "sesame", "--cluster-token"),
        ("gateway", "FLAGFALL_ADMIN_TOKEN_FILE", "/no/such/file", "FLAGFALL_ADMIN_TOKEN_FILE"),
        ("gateway", "FLAGFALL_ADMIN_TOKEN_FILE", "/dev/null", "it is empty"),
        ("gateway", "FLAGFALL_DATABASE_URL_FILE", "/dev/null", "keep one"),
        ("gateway", "SSL_CERT_FILE", "/no/such/file", "SSL_CERT_FILE"),
        ("gateway", "OTEL_EXPORTER_OTLP_ENDPOINT", "127.99.0.1:4318", "OTEL_EXPORTER_OTLP_ENDPOINT"),
        ("shard", "FLAGFALL_LISTEN", "0.0.0.0:0", "--cluster-token"),
        ("shard", "FLAGFALL_ADVERTISE", "shard-1", "--advertise"),
        ("shard", "FLAGFALL_KAFKA_BROKERS", "127.99.0.1", "--kafka-brokers"),
        ("fanout", "FLAGFALL_KAFKA_TOPIC", "two words", "--kafka-topic"),
        ("fanout", "FLAGFALL_KAFKA_PASSWORD", "sesame", "--kafka-username"),
        ("fanout", "FLAGFALL_KAFKA_SETTINGS", "sasl.pasword=sesame", "sasl.pasword"),
    ] {
        let good = [("FLAGFALL_DATABASE_URL", NO_DATABASE), ("FLAGFALL_LISTEN", "127.0.0.1:0")];
        let (started, _, said) = flagfall(role, &[good[0], good[1], (variable, value)]).await;
        assert!(!started && said.contains(named) && !said.contains("sesame"), "{variable}={value}: {said}");
    }
}

#[tokio::test]
async fn status_shows_the_shards_and_fails_until_every_role_runs() {
    let services = Services::fresh().await;
    let folder = tempfile::tempdir().unwrap();
    // As an editor on Windows saves it.
    let file = folder.path().join("url");
    std::fs::write(&file, format!("\u{feff}{}\r\n", services.database_url)).unwrap();
    let variables = [("FLAGFALL_DATABASE_URL_FILE", file.to_str().unwrap())];

    let (is_well, table, problems) = flagfall("status", &variables).await;
    assert!(!is_well && table.contains("(none)") && problems.contains("256 partitions"), "{table}{problems}");
    assert!(!flagfall("status --help", &variables).await.1.contains(&services.database_url));

    let mut shard = services.role("shard", &["--name", "only"]).await;
    let _others: [Process; 2] = [services.role("gateway", &[]).await, services.role("matchmaker", &[]).await];
    let status: Value = eventually("a healthy cluster", async || {
        let (is_well, json, _) = flagfall("status --json", &variables).await;
        is_well.then(|| serde_json::from_str(&json).unwrap())
    })
    .await;
    assert_eq!((&status["shards"][0]["name"], &status["shards"][0]["partitions"]), (&"only".into(), &256.into()));

    shard.kill();
    eventually("a silent shard", async || {
        flagfall("status", &variables).await.2.contains("only sends no heartbeat").then_some(())
    })
    .await;
}

#[tokio::test]
async fn a_shard_takes_links_only_with_one_of_its_tokens() {
    let services = Services::fresh().await;
    let shard = services.role("shard", &["--cluster-token", "the-first-token-01,the-second-token-02"]).await;
    let dial = async |token: Option<&str>| {
        GrpcDialer(Credentials { tokens: token.map(|token| token.parse().unwrap()), tls: None })
            .dial(&shard.address)
            .await
            .map(drop)
    };
    assert_eq!(dial(Some("the-second-token-02")).await, Ok(()));
    for token in [None, Some("the-first-token-0123")] {
        assert!(dial(token).await.unwrap_err().contains("--cluster-token"));
    }
    assert_eq!(shard.metric("flagfall_link_refused_total").await, 2.0);
}
