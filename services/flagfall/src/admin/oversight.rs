//! The tasks about reports and the audit log.

use anyhow::Result;
use flagfall_api::{AuditEntry, AuditLog, Color, Grounds, Report, ReportList};
use flagfall_formats::pgn;

use super::{games::Case, server::Server};
use crate::output::{Style, inert, print, time};

const FACTS: [&str; 9] = ["Time", "By", "About", "Reason", "Text", "Game", "Moves", "Chat", "State"];

pub async fn reports(server: &Server, style: Style, all: bool) -> Result<()> {
    let ReportList { reports } = server.get(&["reports"], &[("all", &all.to_string())]).await?.json().await?;
    if style.is_csv {
        return style.table(FACTS, reports.iter().map(facts));
    }
    if reports.is_empty() {
        eprintln!("There is no {}report.", if all { "" } else { "open " });
    }
    for report in &reports {
        for (name, fact) in FACTS.into_iter().zip(facts(report)).filter(|(_, fact)| !fact.is_empty()) {
            print(format!("{name:8}{}\n", fact.replace('\n', "\n        ")))?;
        }
        print("\n")?;
    }
    Ok(())
}

fn facts(Report { at_ms, by, reason, text, resolved, earlier, game, chat }: &Report) -> [String; 9] {
    let other = if *by == Color::White { Color::Black } else { Color::White };
    let chat = chat.iter().map(|line| format!("{}: {}", game.side(line.from).name, inert(&line.text)));
    let earlier = earlier.iter().map(|report| {
        let text = inert(report.text.as_deref().unwrap_or_default());
        format!("Earlier, {}, {}: {text}", time(report.at_ms), <&str>::from(report.reason))
    });
    [
        time(*at_ms),
        game.side(*by).name.clone(),
        game.side(other).name.clone(),
        <&str>::from(reason).into(),
        Vec::from_iter(text.as_deref().map(inert).into_iter().chain(earlier)).join("\n"),
        format!("{} ({} - {}, {})", game.game_id, game.white.name, game.black.name, pgn::result(game.status)),
        game.moves.join(" "),
        Vec::from_iter(chat).join("\n"),
        if *resolved { "resolved" } else { "open" }.into(),
    ]
}

pub async fn resolve(server: &Server, Case { game, reason }: Case) -> Result<()> {
    server.post(&["reports", game.as_str(), "resolve"], &Grounds { reason, for_s: None }).await?;
    print(format!("The reports of game {game} are resolved.\n"))
}

pub async fn audit(server: &Server, style: Style, limit: u32) -> Result<()> {
    let AuditLog { entries } = server.get(&["audit"], &[("limit", &limit.to_string())]).await?.json().await?;
    print_entries(style, entries)
}

pub fn print_entries(style: Style, entries: Vec<AuditEntry>) -> Result<()> {
    let rows = entries.into_iter().map(|entry| {
        let subject = entry.player.or(entry.game_id).unwrap_or_default();
        [time(entry.at_ms), entry.action, subject, entry.detail, entry.actor.unwrap_or_default()]
    });
    style.table(["Time", "Action", "Subject", "Detail", "By"], rows)
}
