//! New passwords that staff make for other people: one at a time, or for a class's sign-in cards.

use flagfall_api::{ApiError, Code, PasswordReset};
use flagfall_model::{Account, Kind, Label, Name, StaffRole};
use flagfall_store::{Denial, ModerationAction};

use super::{actor::Actor, error::Result, gateway::App, moderation::check_not_self, notices, players};

const MAX_CARDS: usize = 200;

async fn new_password(app: &App, actor: &Actor, account: Account, reason: &str) -> Result<PasswordReset> {
    if account.kind == Kind::Guest {
        let message = format!("\"{}\" is a guest, and guests have no password.", account.name);
        return Err(Code::Forbidden.because(message).into());
    }
    check_not_self(actor, &account)?;
    let (password, hash) = app.passwords.make_up().await?;
    let action = ModerationAction::ResetPassword { hash };
    notices::revoked(app, account.id, app.directory.moderate(account.id, &action, &actor.warrant(reason)).await?).await;
    Ok(PasswordReset { name: account.name, password })
}

pub async fn reset_password(app: &App, actor: &Actor, name: &Name, reason: &str) -> Result<PasswordReset> {
    actor.require(StaffRole::Organiser)?;
    new_password(app, actor, players::named(app, name).await?, reason).await
}

/// No password is changed unless all may be.
pub async fn issue(app: &App, actor: &Actor, names: &[Name], group: Option<&Label>) -> Result<Vec<PasswordReset>> {
    actor.require(StaffRole::Organiser)?;
    let too_many = || ApiError::too_many(MAX_CARDS, format!("Print at most {MAX_CARDS} cards at once."));
    (names.len() <= MAX_CARDS).then_some(()).ok_or_else(too_many)?;
    let staff = app.directory.staff().await?;
    let mut ids = Vec::new();
    for (name, found) in names.iter().zip(app.directory.accounts_named(&Vec::from_iter(names)).await?) {
        let account = found.filter(|it| it.kind != Kind::Guest).ok_or_else(|| players::no_such_player(name))?;
        if staff.contains(&account.id) && (!actor.has(StaffRole::Admin) || actor.member() == Some(account.id)) {
            return Err(Denial::IsStaff(account.name).into());
        }
        ids.push(account.id);
    }
    if let Some(group) = group {
        let (_, members) = app.directory.group(group.as_str()).await?.ok_or_else(ApiError::no_such_group)?;
        ids.extend(members.into_iter().filter(|member| !staff.contains(member)));
    }
    let accounts = app.directory.listed_accounts(&ids).await?;
    (accounts.len() <= MAX_CARDS).then_some(()).ok_or_else(too_many)?;
    let mut cards = Vec::new();
    for (account, _) in accounts {
        cards.push(new_password(app, actor, account, "for a sign-in card").await?);
    }
    Ok(cards)
}
