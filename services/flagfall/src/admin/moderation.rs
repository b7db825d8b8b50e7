//! The tasks that act on one account.

use anyhow::{Result, ensure};
use clap::Args;
use flagfall_api::{
    Grounds, Moderated, Name, RefundRequest, Refunds, Remark, Renaming, Roles, StaffRole, WarningRequest,
};
use serde::Serialize;

use super::server::Server;
use crate::output::{Style, print};

#[derive(Args)]
pub struct Subject {
    /// In any letter case
    pub name: Name,
    /// For the audit log
    #[arg(long, value_name = "TEXT")]
    pub reason: Option<Remark>,
}

#[derive(Args)]
pub struct Term {
    #[command(flatten)]
    pub subject: Subject,
    /// How long, such as 30m, 12h or 7d [default: until it is lifted]
    #[arg(long = "for", value_parser = seconds, value_name = "TIME")]
    pub for_s: Option<u32>,
}

fn seconds(text: &str) -> Result<u32, &'static str> {
    let length = |span: jiff::Span| span.to_duration(jiff::SpanRelativeTo::days_are_24_hours()).ok();
    let seconds = text.trim().parse().ok().and_then(length).and_then(|length| length.as_secs().try_into().ok());
    seconds.ok_or("write a time such as 30m, 12h, 7d or 2w")
}

pub fn role(text: &str) -> Result<StaffRole, &'static str> {
    text.trim().to_lowercase().replace("organizer", "organiser").parse().or(Err("write organiser, moderator or admin"))
}

async fn send(server: &Server, name: &Name, action: &str, body: &impl Serialize, outcome: &str) -> Result<()> {
    let Moderated { name, running_games } =
        server.post(&["members", name.as_str(), action], body).await?.json().await?;
    print(format!("{name} {outcome}.\n"))?;
    if matches!(action, "ban" | "close") && !running_games.is_empty() {
        eprintln!("Still running, for you to abort or adjudicate: {}.", running_games.join(", "));
    }
    Ok(())
}

pub async fn act(server: &Server, Subject { name, reason }: Subject, action: &str, outcome: &str) -> Result<()> {
    send(server, &name, action, &Grounds { reason, for_s: None }, outcome).await
}

pub async fn impose(server: &Server, Term { subject, for_s }: Term, action: &str, outcome: &str) -> Result<()> {
    send(server, &subject.name, action, &Grounds { reason: subject.reason, for_s }, outcome).await
}

pub async fn warn(server: &Server, name: &Name, text: Remark) -> Result<()> {
    send(server, name, "warn", &WarningRequest { text }, "is warned").await
}

pub async fn rename(server: &Server, Subject { name, reason }: Subject, new_name: Name) -> Result<()> {
    send(server, &name, "rename", &Renaming { new_name, reason }, &format!("is the new name of {name}")).await
}

pub async fn close(server: &Server, subject: Subject, is_confirmed: bool) -> Result<()> {
    ensure!(is_confirmed, "closing \"{}\" cannot be undone: add --yes, or ban the player instead", subject.name);
    act(server, subject, "close", "is the closed account's name in its games").await
}

pub async fn refund(server: &Server, style: Style, Subject { name, reason }: Subject, days: u16) -> Result<()> {
    let wanted = RefundRequest { days: Some(days), reason };
    let Refunds { refunds } = server.post(&["members", name.as_str(), "refund"], &wanted).await?.json().await?;
    style.table(
        ["Opponent", "Game", "Points"],
        refunds.into_iter().map(|it| [it.name, it.game_id, it.points.to_string()]),
    )
}

pub async fn set_roles(server: &Server, name: &Name, roles: Vec<StaffRole>) -> Result<()> {
    let told = if roles.is_empty() { "none".into() } else { StaffRole::listed(&roles) };
    server.put(&["members", name.as_str(), "roles"], &Roles { roles }).await?;
    print(format!("The roles of {name}: {told}.\n"))
}
