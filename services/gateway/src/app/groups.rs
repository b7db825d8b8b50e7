//! Groups of members: their pages, and an organiser's changes to them.

use std::cmp::Reverse;

use flagfall_api::ApiError;
use flagfall_game::{PlayerId, RatingKey};
use flagfall_model::{Account, Admission, Kind, Label, Name, Ratings, StaffRole};

use super::{
    actor::Actor,
    error::Result,
    gateway::App,
    players::no_such_player,
    replaying::{self, Render},
};

const MAX_NAMED: usize = 1_000;

pub async fn list(app: &App, actor: &Actor) -> Result<Vec<(String, usize)>> {
    let read = replaying::read(app, actor.payer(), async |replayer| {
        let groups = replayer.app.directory.groups().await?;
        replayer.cost.add(groups.iter().map(|(_, members)| 1 + members / 20).sum());
        Ok(groups)
    });
    read.await
}

/// Its name, and its members as a leaderboard has them.
pub async fn ranked<T: Send + 'static>(
    app: &App,
    actor: &Actor,
    group: Label,
    key: RatingKey,
    render: impl Render<(String, Vec<(Account, Ratings)>), T>,
) -> Result<T> {
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let (name, ids) = replayer.app.directory.group(group.as_str()).await?.ok_or_else(ApiError::no_such_group)?;
        replayer.cost.add(5 * ids.len());
        let mut members = replayer.app.directory.listed_accounts(&ids).await?;
        members.retain(|(account, _)| account.admission == Admission::Admitted);
        members.sort_by_key(|(_, ratings)| Reverse((ratings[key].games > 0, ratings[key].shown())));
        Ok(render((name, members), replayer.app.clock.now()))
    });
    read.await
}

async fn members(app: &App, names: &[Name]) -> Result<Vec<PlayerId>> {
    if names.len() > MAX_NAMED {
        return Err(ApiError::too_many(MAX_NAMED, format!("Name at most {MAX_NAMED} members at once.")).into());
    }
    let found = names.iter().zip(app.directory.accounts_named(&Vec::from_iter(names)).await?);
    found
        .map(|(name, it)| Ok(it.filter(|it| it.kind == Kind::Member).ok_or_else(|| no_such_player(name))?.id))
        .collect()
}

pub async fn change(app: &App, actor: &Actor, group: &Label, add: &[Name], remove: &[Name]) -> Result<()> {
    actor.require(StaffRole::Organiser)?;
    let entry = actor.entry("change_group", format!("{group}, added: {}, removed: {}", add.len(), remove.len()));
    Ok(app.directory.change_group(group, &members(app, add).await?, &members(app, remove).await?, entry).await?)
}

pub async fn delete(app: &App, actor: &Actor, group: &Label) -> Result<()> {
    actor.require(StaffRole::Organiser)?;
    let existed = app.directory.delete_group(group, actor.entry("delete_group", group.as_str())).await?;
    Ok(existed.then_some(()).ok_or_else(ApiError::no_such_group)?)
}
