//! What staff do to one account.

use flagfall_api::{ApiError, Code, ErrorReason};
use flagfall_game::{DAY_MS, GameId, Moment};
use flagfall_model::{Account, Kind, Name, StaffRole};
pub use flagfall_store::ModerationAction;
use flagfall_store::Refunded;

use super::{
    accounts::check_new_name, actor::Actor, error::Result, games::running_ids, gateway::App, notices, players, privacy,
};

pub struct Moderated {
    pub name: String,
    pub running_games: Vec<GameId>,
}

/// When a ban or a mute of this length ends.
pub fn end_of(app: &App, for_s: Option<u32>) -> Result<Option<Moment>> {
    if for_s == Some(0) {
        return Err(ApiError::invalid("for_s", "give at least a second, or leave it out").into());
    }
    Ok(for_s.map(|s| Moment(app.clock.now().0 + 1_000 * i64::from(s))))
}

fn check_allowed(actor: &Actor, action: &ModerationAction) -> Result<()> {
    use ModerationAction::*;
    match action {
        Ban { .. } | Unban | Mute { .. } | Unmute | Warn => actor.require(StaffRole::Moderator),
        Rename(_) => actor.require_any_role(),
        ResetPassword { .. } => actor.require(StaffRole::Organiser),
        RemoveSecondFactor | SetRoles(_) => actor.require(StaffRole::Admin),
    }
}

/// So that a site cannot lose its last admin by a slip, and a stolen session cannot take a new password.
pub(super) fn check_not_self(actor: &Actor, account: &Account) -> Result<()> {
    let refusal = || ErrorReason::ProtectedAccount.because("You cannot do this to yourself. Ask another admin.").into();
    (actor.member() != Some(account.id)).then_some(()).ok_or_else(refusal)
}

fn check_fits(actor: &Actor, account: &Account, action: &ModerationAction) -> Result<()> {
    use ModerationAction::*;
    match action {
        Rename(_) | SetRoles(_) if account.kind != Kind::Member => {
            Err(Code::Forbidden.because(format!("\"{}\" is not a member.", account.name)).into())
        }
        Rename(name) => check_new_name(name).map_err(|refusal| refusal.0.at("new_name").into()),
        SetRoles(roles) if roles.contains(&StaffRole::Admin) => Ok(()),
        Ban { .. } | RemoveSecondFactor | SetRoles(_) => check_not_self(actor, account),
        Unban | Mute { .. } | Unmute | Warn | ResetPassword { .. } => Ok(()),
    }
}

pub async fn moderate(
    app: &App,
    actor: &Actor,
    name: &Name,
    action: &ModerationAction,
    reason: &str,
) -> Result<Moderated> {
    check_allowed(actor, action)?;
    let account = players::named(app, name).await?;
    check_fits(actor, &account, action)?;
    let detail = match action {
        ModerationAction::Ban { until: Some(end) } | ModerationAction::Mute { until: Some(end) } => {
            format!("for {}. {reason}", span(end.0 - app.clock.now().0))
        }
        ModerationAction::SetRoles(roles) => StaffRole::listed(roles),
        _ => reason.into(),
    };
    let warrant = actor.warrant(if reason.is_empty() { detail.trim_end_matches(['.', ' ']) } else { &detail });
    notices::revoked(app, account.id, app.directory.moderate(account.id, action, &warrant).await?).await;
    app.staff.forget();
    let name = match action {
        ModerationAction::Rename(new) => notices::renamed(app, account.id).await.map(|()| new.to_string())?,
        _ => account.name,
    };
    Ok(Moderated { name, running_games: running_ids(app, account.id).await? })
}

/// Rounded up.
fn span(ms: i64) -> String {
    let (unit_ms, unit) = [(i64::from(DAY_MS), "d"), (3_600_000, "h")]
        .into_iter()
        .find(|(unit, _)| ms > 2 * unit)
        .unwrap_or((60_000, "min"));
    format!("{} {unit}", (ms + unit_ms - 1) / unit_ms)
}

pub async fn close(app: &App, actor: &Actor, name: &Name, reason: &str) -> Result<Moderated> {
    actor.require(StaffRole::Admin)?;
    let account = players::named(app, name).await?;
    check_not_self(actor, &account)?;
    let name = privacy::erase(app, account.id, &actor.warrant(reason)).await?;
    Ok(Moderated { name, running_games: running_ids(app, account.id).await? })
}

/// Gives this player's opponents of the last days back what they lost to them.
pub async fn refund(app: &App, actor: &Actor, name: &Name, days: u16, reason: &str) -> Result<Vec<Refunded>> {
    actor.require(StaffRole::Moderator)?;
    let player = players::named(app, name).await?.id;
    let since = Moment(app.clock.now().0 - i64::from(days) * i64::from(DAY_MS));
    Ok(app.directory.refund(player, since, &actor.warrant(reason)).await?)
}
