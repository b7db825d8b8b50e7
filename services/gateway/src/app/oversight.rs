//! What an admin watches: the audit log, and the site's health.

use flagfall_api::{Health, Problem};
use flagfall_game::Moment;
use flagfall_model::StaffRole;
pub use flagfall_store::AuditEntry;

use super::{
    actor::Actor,
    backups,
    error::Result,
    format_level,
    gateway::App,
    replaying::{self, Render},
};

/// The latest first.
pub async fn audit_log<T: Send + 'static>(
    app: &App,
    actor: &Actor,
    before: Moment,
    limit: usize,
    render: impl Render<Vec<AuditEntry>, T>,
) -> Result<T> {
    actor.require(StaffRole::Admin)?;
    replaying::read(app, actor.payer(), async move |replayer| {
        Ok(render(replayer.app.directory.audit_log(before, limit).await?, replayer.app.clock.now()))
    })
    .await
}

pub async fn health(app: &App, actor: &Actor) -> Result<Health> {
    actor.require(StaffRole::Admin)?;
    let vitals = app.directory.vitals(app.clock.now()).await?;
    let last_backup = backups::latest(app).await;
    let problems = [
        (vitals.unowned_partitions > 0, Problem::GamesUnowned),
        (vitals.matchmakers == 0, Problem::NoMatchmaker),
        (vitals.late_games > 0, Problem::RatingsLate),
        (vitals.failing_mails > 0, Problem::MailFailing),
        (backups::is_late(app, last_backup), Problem::BackupLate),
        (!format_level::is_raised(app).await?, Problem::UpgradeUnfinished),
    ];
    Ok(Health {
        version: env!("CARGO_PKG_VERSION").into(),
        problems: problems.into_iter().filter_map(|(holds, problem)| holds.then_some(problem)).collect(),
        players_online: vitals.players_online,
        running_games: vitals.running_games,
        open_reports: vitals.open_reports,
        shards: vitals.shards,
        gateways: vitals.gateways,
        matchmakers: vitals.matchmakers,
        waiting_mails: vitals.waiting_mails,
        last_backup_at_ms: last_backup.map(|at| at.0),
    })
}
