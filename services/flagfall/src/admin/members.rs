//! The tasks about members and their groups.

use anyhow::Result;
use clap::Args;
use flagfall_api::{
    CardRequest, Cards, Dossier, Grounds, GroupChange, GroupList, Import, ImportedMember, Label, Member, MemberPage,
    Name, PasswordReset, Ratings, StaffRole,
};
use serde_json::json;

use super::{
    moderation::Subject,
    oversight::print_entries,
    server::{List, Server},
};
use crate::output::{Style, count, inert, note_ignored, print, time};

#[derive(Args)]
pub struct MemberList {
    #[command(flatten)]
    pub list: List,
    /// Update those who have an account, whose passwords stay. It also reads a column "Group" or "Class"
    #[arg(long)]
    pub update: bool,
    /// What each column means, in place of its heading: name, first_name, last_name, rating, password, group or ignore
    #[arg(long, value_name = "MEANING,…")]
    pub columns: Option<String>,
    /// A group to put them all in
    #[arg(long, value_name = "NAME")]
    pub group: Option<Label>,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Selection {
    /// Only the first 50 with a word that starts so
    #[arg(long, value_name = "TEXT")]
    pub search: Option<String>,
    /// Only this group's
    #[arg(long, value_name = "NAME")]
    pub group: Option<Label>,
    /// Only those who have a role
    #[arg(long)]
    pub staff: bool,
}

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
    let Import { members, ignored_columns } = server.post_list("members", &list, &query).await?;
    print_accounts(style, &members)?;
    note_ignored(&ignored_columns);
    if !ignored_columns.is_empty() && !update && columns.is_none() {
        eprintln!("If one of them has groups or classes, import the list with --update.");
    }
    let made = match members.iter().filter(|member| member.existing).count() {
        0 => count(members.len(), "member"),
        existing => format!("{}, of whom {existing} had an account", count(members.len(), "member")),
    };
    match members.iter().any(|member| member.password.is_some()) {
        _ if list.dry_run => eprintln!("The list is good, and would import {made}. Nothing was changed."),
        true => eprintln!("Imported {made}. Keep these passwords: they are shown only now."),
        false => eprintln!("Imported {made}."),
    }
    Ok(())
}

pub async fn add(server: &Server, style: Style, name: &Name, rating: Option<u16>, groups: &[Label]) -> Result<()> {
    let made = server.post(&["members", name.as_str()], &json!({"rating": rating, "groups": groups})).await?;
    print_accounts(style, &made.json::<Import>().await?.members)?;
    eprintln!("Keep this password: it is shown only now.");
    Ok(())
}

fn print_accounts(style: Style, members: &[ImportedMember]) -> Result<()> {
    let rows =
        members.iter().map(|it| [it.name.clone(), it.rating.to_string(), it.password.clone().unwrap_or_default()]);
    style.table(["Name", "Rating", "Password"], rows)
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
    let facts = facts.into_iter().filter(|(_, fact)| !fact.is_empty());
    let facts = String::from_iter(facts.map(|(name, fact)| format!("{name:15}{}\n", inert(&fact))));
    // CSV has room for one table.
    if style.is_csv {
        eprint!("{facts}");
    } else {
        print(facts + "\n")?;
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
    print(match (change.add.len(), change.remove.len()) {
        (0, 0) => format!("The group {group} exists. Put members in it with --add.\n"),
        (added, removed) => format!("{group}: added {added}, removed {removed}.\n"),
    })
}

pub async fn delete_group(server: &Server, group: &Label) -> Result<()> {
    server.delete(&["groups", group.as_str()]).await?;
    print(format!("The group {group} is deleted.\n"))
}
