//! The tasks about the whole site: its first admin, its health and its backups.

use std::{io::Write, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use flagfall_api::{BackupList, Health, SetupLink};
use serde_json::json;
use tokio::time::sleep;

use super::server::Server;
use crate::output::{Style, print, time};

const LOOK_EVERY: Duration = Duration::from_millis(200);

pub async fn setup_link(server: &Server) -> Result<()> {
    let SetupLink { url } = server.post(&["setup-link"], &json!({})).await?.json().await?;
    if url.starts_with('/') {
        eprintln!("Put the site's address before this, and open it within a day:");
    }
    print(url + "\n")
}

pub async fn health(server: &Server, style: Style) -> Result<()> {
    let health: Health = server.get(&["health"], &[]).await?.json().await?;
    let counts = [
        ("Players online", health.players_online),
        ("Running games", health.running_games),
        ("Open reports", health.open_reports),
        ("Shards", health.shards),
        ("Gateways", health.gateways),
        ("Matchmakers", health.matchmakers),
        ("Waiting mails", health.waiting_mails),
    ];
    let others = [("Last backup", health.last_backup_at_ms.map_or("none".into(), time)), ("Version", health.version)];
    let rows = counts.into_iter().map(|(name, count)| (name, count.to_string())).chain(others);
    style.table(["Fact", "Value"], rows.map(|(name, value)| [name.into(), value]))?;
    let problems = Vec::from_iter(health.problems.iter().map(|problem| <&str>::from(problem).replace('_', " ")));
    ensure!(problems.is_empty(), problems.join("; "));
    Ok(())
}

pub async fn backups(server: &Server, style: Style, start: bool) -> Result<()> {
    let reply = if start { server.post(&["backups"], &json!({})).await } else { server.get(&["backups"], &[]).await };
    let mut list: BackupList = reply?.json().await?;
    while start && list.running {
        sleep(LOOK_EVERY).await;
        list = server.get(&["backups"], &[]).await?.json().await?;
    }
    let BackupList { available, running, failure, backups } = list;
    ensure!(available, "this site has no folder for backups: start its gateways with --backup-dir");
    style.table(
        ["Backup", "Time", "Bytes"],
        backups.into_iter().map(|it| [it.name, time(it.at_ms), it.bytes.to_string()]),
    )?;
    match failure {
        _ if running => eprintln!("One is being made."),
        Some(failure) if start => bail!("the backup failed: {failure}"),
        Some(failure) => eprintln!("The last attempt failed: {failure}."),
        None => {}
    }
    Ok(())
}

pub async fn download(server: &Server, name: &str) -> Result<()> {
    let mut reply = server.get(&["backups", name], &[]).await?;
    let mut file = tempfile::NamedTempFile::new_in(".").context("cannot write to the current folder")?;
    while let Some(chunk) = reply.chunk().await? {
        file.write_all(&chunk)?;
    }
    file.as_file().sync_all()?;
    file.persist_noclobber(name).with_context(|| format!("cannot save {name}"))?;
    print(format!("Saved {name}.\n"))
}
