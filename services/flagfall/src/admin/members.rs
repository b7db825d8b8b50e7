//! The tasks about members and their groups.

use anyhow::Result;
use flagfall_api::{
    CardRequest, Cards, Dossier, Grounds, GroupChange, GroupList, Import, Label, Member, MemberPage, Name,
    PasswordReset, Ratings, StaffRole,
};
use serde_json::json;

use super::{
    flags::{MemberList, Selection, Subject},
    oversight::print_entries,
    server::Server,
};
use crate::output::{Style, count, inert, note_ignored, print, time};

pub async fn import(
    server: &Server,
    style: Style,
    MemberList { list, update, columns, group }: MemberList,
) -> Result<()> {
    let query = [
        ("update", update.then_some("true")),
        ("columns", columns.as_deref()),
        ("group", group.as_ref().map(Label::as_str)),
    ];
    let query = Vec::from_iter(query.into_iter().filter_map(|(name, value)| Some((name, value?))));
    print_import(style, server.post_list("members", &list, &query).await?, list.dry_run)
}

pub async fn add(server: &Server, style: Style, name: &Name, rating: Option<u16>, groups: &[Label]) -> Result<()> {
    let made = server.post(&["members", name.as_str()], &json!({"rating": rating, "groups": groups})).await?;
    print_import(style, made.json().await?, false)
}

fn print_import(style: Style, Import { members, ignored_columns }: Import, is_dry_run: bool) -> Result<()> {
    let rows =
        members.iter().map(|it| [it.name.clone(), it.rating.to_string(), it.password.clone().unwrap_or_default()]);
    style.table(["Name", "Rating", "Password"], rows)?;
    note_ignored(&ignored_columns);
    let made = match members.iter().filter(|member| member.existing).count() {
        0 => count(members.len(), "member"),
        existing => format!("{}, of whom {existing} had an account", count(members.len(), "member")),
    };
    match members.iter().any(|member| member.password.is_some()) {
        _ if is_dry_run => eprintln!("The list is good, and would import {made}. Nothing was changed."),
        true => eprintln!("Imported {made}. Keep these passwords: they are shown only now."),
        false => eprintln!("Imported {made}."),
    }
    Ok(())
}

pub async fn list(server: &Server, style: Style, selection: Selection) -> Result<()> {
    let only = match &selection {
        Selection { search: Some(text), .. } => ("search", &**text),
        Selection { group: Some(group), .. } => ("group", group.as_str()),
        Selection { staff, .. } => ("staff", if *staff { "true" } else { "false" }),
    };
    let mut members = Vec::new();
    let mut next = Some(String::new());
    while let Some(cursor) = next {
        let page: MemberPage = server.get(&["members"], &[("cursor", &cursor), only]).await?.json().await?;
        members.extend(page.members);
        next = page.next_cursor;
    }
    let rows = members.into_iter().map(|Member { profile, banned, muted, roles, .. }| {
        let Ratings { bullet, blitz, rapid, classical, .. } = profile.ratings;
        let [bullet, blitz, rapid, classical] = [bullet, blitz, rapid, classical].map(|it| it.rating.to_string());
        let games = profile.results.wins + profile.results.draws + profile.results.losses;
        let notes = [(profile.bot, "bot"), (banned, "banned"), (muted, "muted")];
        let notes = Vec::from_iter(
            notes.into_iter().filter_map(|(holds, note)| holds.then_some(note)).chain(roles.iter().map(<&str>::from)),
        )
        .join(", ");
        [profile.name, bullet, blitz, rapid, classical, games.to_string(), time(profile.created_at_ms), notes]
    });
    style.table(["Name", "Bullet", "Blitz", "Rapid", "Classical", "Games", "Joined", "Notes"], rows)
}

pub async fn show(server: &Server, style: Style, name: &Name) -> Result<()> {
    let dossier: Dossier = server.get(&["members", name.as_str()], &[]).await?.json().await?;
    let term = |holds: bool, until: Option<i64>| {
        holds.then(|| until.map_or("yes".into(), |end| format!("until {}", time(end))))
    };
    let facts = [
        ("Name", dossier.member.profile.name),
        ("Formerly", dossier.former_names.join("; ")),
        ("Roles", StaffRole::listed(&dossier.member.roles)),
        ("Groups", dossier.member.groups.join("; ")),
        ("Banned", term(dossier.member.banned, dossier.banned_until_ms).unwrap_or_default()),
        ("Muted", term(dossier.member.muted, dossier.muted_until_ms).unwrap_or_default()),
        ("Second factor", if dossier.has_second_factor { "yes" } else { "no" }.into()),
        ("Reported in", count(dossier.times_reported.unwrap_or(0), "game")),
    ];
    for (name, fact) in facts.into_iter().filter(|(_, fact)| !fact.is_empty()) {
        eprintln!("{name:15}{}", inert(&fact));
    }
    print_entries(style, dossier.history)
}

fn print_passwords(style: Style, cards: Vec<PasswordReset>) -> Result<()> {
    style.table(["Name", "Password"], cards.into_iter().map(|card| [card.name, card.password]))
}

pub async fn reset_password(server: &Server, style: Style, Subject { name, reason }: Subject) -> Result<()> {
    let reset = server.post(&["members", name.as_str(), "password"], &Grounds { reason, for_s: None }).await?;
    print_passwords(style, vec![reset.json().await?])
}

pub async fn cards(server: &Server, style: Style, wanted: CardRequest) -> Result<()> {
    let Cards { cards } = server.post(&["cards"], &wanted).await?.json().await?;
    print_passwords(style, cards)
}

pub async fn groups(server: &Server, style: Style) -> Result<()> {
    let GroupList { groups } = server.get(&["groups"], &[]).await?.json().await?;
    style.table(["Group", "Members"], groups.into_iter().map(|group| [group.name, group.members.to_string()]))
}

pub async fn change_group(server: &Server, group: &Label, change: GroupChange) -> Result<()> {
    server.post(&["groups", group.as_str()], &change).await?;
    print(format!("{group}: added {}, removed {}.\n", change.add.len(), change.remove.len()))
}

pub async fn delete_group(server: &Server, group: &Label) -> Result<()> {
    server.delete(&["groups", group.as_str()]).await?;
    print(format!("The group {group} is deleted.\n"))
}
