//! Finding members, and looking at one.

use flagfall_api::ApiError;
use flagfall_model::{Account, Label, Name, Ratings, StaffRole};
use flagfall_store::{AuditEntry, Particulars};

use super::{
    actor::Actor,
    error::Result,
    gateway::App,
    players,
    replaying::{self, Render},
};

const HISTORY: usize = 100;

pub enum Selection {
    /// All, from this cursor on.
    After(String),
    Search(String),
    Group(Label),
    Staff,
}

pub struct Listed {
    pub account: Account,
    pub ratings: Ratings,
    pub particulars: Particulars,
}

pub struct Dossier {
    pub member: Listed,
    /// These two are a moderator's to know.
    pub times_reported: Option<usize>,
    pub history: Vec<AuditEntry>,
}

/// A page, and the cursor of the next if there may be one.
pub async fn list<T: Send + 'static>(
    app: &App,
    actor: &Actor,
    selection: Selection,
    render: impl Render<(Vec<Listed>, Option<String>), T>,
) -> Result<T> {
    actor.require_any_role()?;
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let directory = &replayer.app.directory;
        let (ids, next) = match selection {
            // Postgres refuses a NUL, and no name has one.
            Selection::After(cursor) => directory.members(&cursor.replace('\0', "")).await?,
            Selection::Search(text) => (directory.search_members(&text).await?, None),
            Selection::Group(name) => {
                (directory.group(name.as_str()).await?.ok_or_else(ApiError::no_such_group)?.1, None)
            }
            Selection::Staff => (directory.staff().await?, None),
        };
        replayer.cost.add(ids.len());
        let mut all = directory.all_particulars(&ids).await?;
        let listed = |(account, ratings): (Account, _)| Listed {
            particulars: all.remove(&account.id).unwrap_or_default(),
            account,
            ratings,
        };
        let members = directory.listed_accounts(&ids).await?.into_iter().map(listed).collect();
        Ok(render((members, next), replayer.app.clock.now()))
    });
    read.await
}

pub async fn dossier(app: &App, actor: &Actor, name: &Name) -> Result<Dossier> {
    actor.require_any_role()?;
    let (account, ratings) = players::rated(app, players::named(app, name).await?.id).await?;
    let id = account.id;
    let member = Listed { account, ratings, particulars: app.directory.particulars(id).await? };
    if !actor.has(StaffRole::Moderator) {
        return Ok(Dossier { member, times_reported: None, history: Vec::new() });
    }
    let times_reported = Some(app.directory.times_reported(id).await?);
    Ok(Dossier { member, times_reported, history: app.directory.audit_of(id, HISTORY).await? })
}
