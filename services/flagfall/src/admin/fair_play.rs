//! The tasks about fair-play cases and their evidence.

use anyhow::Result;
use flagfall_api::{Assessment, CaseList, EventEvidence, Evidence, Grounds, Name, Tag};

use super::{moderation::Subject, server::Server};
use crate::output::{Style, count, print, time};

fn note_waiting(games: usize) {
    if games > 0 {
        eprintln!("Still waiting for an analyst: {}.", count(games, "game"));
    }
}

pub async fn cases(server: &Server, style: Style) -> Result<()> {
    let CaseList { cases, waiting_games, has_analyst } = server.get(&["cases"], &[]).await?.json().await?;
    style.table(
        ["Opened", "Name", "Kind"],
        cases.into_iter().map(|it| [time(it.opened_at_ms), it.name, <&str>::from(it.kind).into()]),
    )?;
    note_waiting(waiting_games);
    if !has_analyst {
        eprintln!("No analyst is running.");
    }
    Ok(())
}

fn print_assessments(style: Style, what: &str, rows: impl Iterator<Item = (String, Assessment)>) -> Result<()> {
    let rows = rows.map(|(name, it)| {
        let agreement = format!("{:.0}% ({:.0}%)", 100.0 * it.agreement, 100.0 * it.expected_agreement);
        let chance = it.chance.map_or("not enough games".into(), |chance| format!("1 in {:.0}", 1.0 / chance));
        [name, it.games.to_string(), it.moves.to_string(), agreement, format!("{:.2}", it.score), chance]
    });
    style.table([what, "Games", "Moves", "Agreement (expected)", "Score", "In honest play"], rows)
}

pub async fn of_player(server: &Server, style: Style, name: &Name) -> Result<()> {
    let evidence: Evidence = server.get(&["members", name.as_str(), "evidence"], &[]).await?.json().await?;
    let games = evidence.games.into_iter().map(|game| (game.game_id, game.assessment));
    print_assessments(style, "Game", [("all".into(), evidence.assessment)].into_iter().chain(games))?;
    for incident in evidence.incidents {
        eprintln!("{}: {} in game {}.", time(incident.at_ms), <&str>::from(incident.kind), incident.game_id);
    }
    note_waiting(evidence.waiting_games);
    Ok(())
}

pub async fn of_event(server: &Server, style: Style, event: &Tag) -> Result<()> {
    let evidence: EventEvidence = server.get(&["events", event.as_str(), "evidence"], &[]).await?.json().await?;
    note_waiting(evidence.waiting_games);
    print_assessments(style, "Name", evidence.players.into_iter().map(|player| (player.name, player.assessment)))
}

pub async fn analyse(server: &Server, name: &Name) -> Result<()> {
    server.post(&["members", name.as_str(), "analyse"], &Grounds::default()).await?;
    print(format!("The latest games of {name} are next.\n"))
}

pub async fn close(server: &Server, Subject { name, reason }: Subject) -> Result<()> {
    server.post(&["members", name.as_str(), "close-cases"], &Grounds { reason, for_s: None }).await?;
    print(format!("The cases of {name} are closed.\n"))
}
