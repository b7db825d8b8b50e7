//! The tasks about the whole site: its settings, word list, health and backups.

use std::{fs, io::Write};

use anyhow::{Context, Result, ensure};
use flagfall_api::{BackupList, Health, Label, SettingsView, SetupLink, SiteSettings, Words};
use flagfall_model::folded;
use serde_json::{Map, Value, json};

use super::server::Server;
use crate::output::{Style, count, print, time};

pub async fn setup_link(server: &Server) -> Result<()> {
    let SetupLink { url } = server.post(&["setup-link"], &json!({})).await?.json().await?;
    if url.starts_with('/') {
        eprintln!("Put the site's address before this, and open it within a day:");
    }
    print(url + "\n")
}

/// What is typed means what the setting's kind asks for. The server says if it is not valid.
fn change(text: &str) -> Result<(String, Value)> {
    let (name, value) = text.split_once('=').with_context(|| format!("write {text} as NAME=VALUE"))?;
    let name = name.trim().replace('-', "_");
    let value = match (&json!(SiteSettings::default())[&name], value.trim()) {
        (Value::String(_), file) if file.starts_with('@') => {
            fs::read_to_string(&file[1..]).with_context(|| format!("cannot read {}", &file[1..]))?.into()
        }
        (Value::String(_), text) => text.into(),
        (_, "on") => true.into(),
        (_, "off") => false.into(),
        (_, "none") => Value::Null,
        (_, other) => serde_json::from_str(other).unwrap_or(other.into()),
    };
    Ok((name, value))
}

pub async fn settings(server: &Server, style: Style, changes: &[String]) -> Result<()> {
    let changes = changes.iter().map(|text| change(text)).collect::<Result<Map<_, _>>>()?;
    let SettingsView { settings, fixed } = server.put(&["settings"], &changes).await?.json().await?;
    let all: Map<String, Value> = serde_json::from_value(json!(settings))?;
    let rows = all.into_iter().map(|(name, value)| {
        let shown = match value {
            Value::Null => "none".into(),
            Value::Bool(is_on) => if is_on { "on" } else { "off" }.into(),
            Value::Array(words) => count(words.len(), "word"),
            Value::String(text) if matches!(&*name, "privacy" | "terms") => count(text.chars().count(), "character"),
            Value::String(text) => text,
            other => other.to_string(),
        };
        let note = if fixed.contains(&name) { "set by a flag" } else { "" };
        [name, shown, note.into()]
    });
    style.table(["Setting", "Value", "Note"], rows)
}

pub async fn words(server: &Server, add: Vec<Label>, remove: &[Label]) -> Result<()> {
    let mut list: Words = server.get(&["words"], &[]).await?.json().await?;
    if !add.is_empty() || !remove.is_empty() {
        list.words
            .retain(|word| !add.iter().chain(remove).any(|named| folded(named.as_str()) == folded(word.as_str())));
        list.words.extend(add);
        server.put(&["words"], &list).await?;
    }
    print(String::from_iter(list.words.iter().map(|word| format!("{word}\n"))))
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
    let BackupList { available, running, failure, backups } = reply?.json().await?;
    ensure!(available, "this site has no folder for backups: start its gateways with --backup-dir");
    style.table(
        ["Backup", "Time", "Bytes"],
        backups.into_iter().map(|it| [it.name, time(it.at_ms), it.bytes.to_string()]),
    )?;
    match failure {
        _ if running => eprintln!("One is being made."),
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
