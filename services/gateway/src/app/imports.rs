//! Making accounts for other people.

use std::collections::BTreeMap;

use flagfall_api::ImportedMember;
use flagfall_formats::sheet::{Faults, ListedMember};
use flagfall_game::PlayerId;
use flagfall_model::{Account, InitialRating, Kind, Label, Name, StaffRole, folded};
use flagfall_store::{Denial, Import, NewPlayer};

use super::{
    accounts::{check_new_name, check_short, create_players, new_player},
    actor::Actor,
    error::Result,
    gateway::App,
    sign_in::SignedIn,
};

#[derive(Debug, Clone, Copy, Default)]
pub struct Manner {
    /// Only checks the rows.
    pub is_dry_run: bool,
    /// A name that has an account is no fault. That account gets the row's rating and groups, and keeps its password.
    pub updates: bool,
}

/// Before a list is read, which may take a while.
pub fn check_importer(actor: &Actor) -> Result<()> {
    actor.require(StaffRole::Organiser)
}

/// Players with a token and no password: all of them, or none.
pub async fn make(app: &App, actor: &Actor, wanted: Vec<(Option<Name>, Kind, InitialRating)>) -> Result<Vec<SignedIn>> {
    actor.require_operator()?;
    wanted.iter().filter_map(|(name, ..)| name.as_ref()).try_for_each(check_short)?;
    let (players, tokens): (Vec<_>, Vec<_>) =
        wanted.into_iter().map(|(name, kind, rating)| new_player(name, kind, rating)).unzip();
    let real = players.iter().filter(|player| player.kind != Kind::Synthetic).count();
    create_players(app, &players, (real > 0).then(|| actor.entry("make_players", format!("players: {real}")))).await?;
    Ok(players.iter().zip(tokens).map(|(player, token)| SignedIn::of(player, token)).collect())
}

pub async fn add(app: &App, actor: &Actor, member: ListedMember) -> Result<Vec<ImportedMember>> {
    check_importer(actor)?;
    check_new_name(&member.name)?;
    if app.directory.account_named(&member.name).await?.is_some() {
        return Err(Denial::NameTaken(member.name.to_string()).into());
    }
    import(app, actor, vec![(1, member)], Manner::default()).await
}

/// The account that each row has already. It comes before the slow hashing, and its error names every row at fault.
async fn holders(app: &App, rows: &[(usize, ListedMember)], manner: Manner) -> Result<Vec<Option<Account>>> {
    let holders = app.directory.accounts_named(&Vec::from_iter(rows.iter().map(|(_, member)| &member.name))).await?;
    let mut faults = Faults::default();
    for ((row, member), holder) in rows.iter().zip(&holders) {
        // A long list must hold up no move.
        tokio::task::consume_budget().await;
        match holder {
            Some(holder) if manner.updates && holder.kind == Kind::Member => {}
            Some(holder) => faults.add(*row, format!("\"{}\" has an account already", holder.name)),
            None => {
                check_new_name(&member.name).unwrap_or_else(|it| faults.add(*row, it.0.message.trim_end_matches('.')))
            }
        }
    }
    Ok(faults.check().map(|()| holders)?)
}

/// All of a list's rows, or none.
pub async fn import(
    app: &App,
    actor: &Actor,
    rows: Vec<(usize, ListedMember)>,
    manner: Manner,
) -> Result<Vec<ImportedMember>> {
    check_importer(actor)?;
    let holders = holders(app, &rows, manner).await?;
    let held = app.directory.rated_accounts(&Vec::from_iter(holders.iter().flatten().map(|it| it.id))).await?;
    let mut imported = Vec::new();
    let mut new = Vec::new();
    let mut ratings = Vec::new();
    let mut memberships = BTreeMap::<String, (Label, Vec<PlayerId>)>::new();
    for ((_, ListedMember { name, rating, password, groups }), holder) in rows.into_iter().zip(holders) {
        let mut shown = ImportedMember {
            name: name.to_string(),
            rating: rating.unwrap_or_default().0,
            password: None,
            existing: holder.is_some(),
            groups: groups.iter().map(Label::to_string).collect(),
        };
        let id = if let Some(holder) = holder {
            ratings.extend(rating.map(|rating| (holder.id, rating.0)));
            let before = held.get(&holder.id).filter(|_| rating.is_none());
            shown.rating = before.map_or(shown.rating, |(_, ratings)| ratings.first());
            shown.name = holder.name;
            holder.id
        } else {
            let password_hash;
            (shown.password, password_hash) = match password {
                _ if manner.is_dry_run => (None, None),
                Some(password) => (None, Some(app.passwords.hash(&password.0).await?)),
                None => Some(app.passwords.make_up().await?).unzip(),
            };
            let (player, _) = new_player(Some(name), Kind::Member, rating.unwrap_or_default());
            new.push(NewPlayer { password_hash, ..player });
            new[new.len() - 1].id
        };
        for group in groups {
            memberships.entry(folded(group.as_str())).or_insert((group, Vec::new())).1.push(id);
        }
        imported.push(shown);
    }
    if !manner.is_dry_run {
        let updated =
            Some(imported.len() - new.len()).filter(|&count| count > 0).map(|count| format!(", updated: {count}"));
        let entry = actor.entry("import_members", format!("members: {}{}", new.len(), updated.unwrap_or_default()));
        let import = Import { new: &new, ratings: &ratings, memberships: &Vec::from_iter(memberships.into_values()) };
        app.directory.import(import, Some(entry), app.clock.now()).await?;
    }
    Ok(imported)
}
