//! Mutual TLS between the roles.

use std::{fs, path::Path};

use serde_json::json;
use tempfile::TempDir;
use tokio::process::Command;

use crate::harness::{Process, Ran, Services, Site};

/// A folder with `cert`, `key` and `ca`, in which the certificate is its own authority.
async fn identity(name: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let mut openssl = Command::new("openssl");
    openssl.current_dir(&folder).args(["req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=test"]);
    Ran::of(openssl.args(["-keyout", "key", "-out", "cert", "-addext", &format!("subjectAltName=DNS:{name}")]))
        .await
        .ok();
    fs::copy(folder.path().join("cert"), folder.path().join("ca")).unwrap();
    folder
}

fn copy(files: &[&str], from: &TempDir, to: &TempDir) {
    for file in files {
        fs::copy(from.path().join(file), to.path().join(file)).unwrap();
    }
}

fn flags(folder: &Path) -> [String; 3] {
    ["cert", "key", "ca"].map(|file| format!("--cluster-tls-{file}={}", folder.join(file).display()))
}

async fn role(services: &Services, role: &str, identity: &TempDir) -> Process {
    services.role(role, &flags(identity.path()).each_ref().map(String::as_str)).await
}

#[tokio::test]
async fn a_wrong_certificate_is_named_and_the_right_one_is_taken_up_without_a_restart() {
    let services = Services::fresh().await;
    let (ours, theirs) = tokio::join!(identity("flagfall"), identity("flagfall"));
    let gateway = role(&services, "gateway", &ours).await;
    let _shard = role(&services, "shard", &theirs).await;
    assert_eq!(gateway.complains_of("its certificate is refused").await, 503);

    copy(&["cert", "key", "ca"], &ours, &theirs);
    let mut site = Site::served_by(gateway);
    site.process().ready().await;
    site.game(json!({})).await.play("e2e4 e7e5").await;
}

#[tokio::test]
async fn a_shard_takes_no_link_from_a_stranger_or_without_tls() {
    let services = Services::fresh().await;
    let (ours, strangers) = tokio::join!(identity("flagfall"), identity("flagfall"));
    copy(&["ca"], &ours, &strangers);
    let gateways = tokio::join!(role(&services, "gateway", &strangers), services.role("gateway", &[]));
    let shard = role(&services, "shard", &ours).await;
    for gateway in <[_; 2]>::from(gateways) {
        assert_eq!(gateway.complains_of("--cluster-tls-*").await, 503);
    }
    assert!(shard.metric("flagfall_link_refused_total").await >= 2.0 && shard.log().contains("refused a link"));
}

#[tokio::test]
async fn a_certificate_for_another_name_is_refused() {
    let services = Services::fresh().await;
    let other = identity("another-service").await;
    let gateway = role(&services, "gateway", &other).await;
    let _shard = role(&services, "shard", &other).await;
    gateway.complains_of("mismatch").await;
}

#[tokio::test]
async fn a_key_that_does_not_fit_stops_the_start() {
    let (ours, other) = tokio::join!(identity("flagfall"), identity("flagfall"));
    copy(&["key"], &other, &ours);
    let [cert, key, ca] = flags(ours.path());
    let mut shard = Process::spawn(&["shard", "--database-url=postgres://127.99.0.1:15432/db", &cert, &key, &ca]);
    assert!(!shard.ended().await.success() && shard.log().contains("cannot use --cluster-tls-key"), "{}", shard.log());
}
