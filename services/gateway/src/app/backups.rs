//! Backups that the site makes itself: on a schedule or when asked, into a folder that an admin can download from.

use std::time::Duration;

use flagfall_api::{BackupList, Code};
use flagfall_game::Moment;
use flagfall_model::StaffRole;
use flagfall_telemetry::warn_rarely;
use tokio::{fs, time::sleep};

use super::{
    actor::Actor,
    backup_folder::{Attempt, BackupFolder},
    error::Result,
    gateway::App,
};

const LOOK_EVERY: Duration = Duration::from_secs(10);
const HOUR_MS: u32 = 3_600_000;
/// How long another gateway's attempt is waited for, and so how soon a failed one is repeated.
const ATTEMPT_MS: u32 = HOUR_MS / 2;

/// Unless this gateway is making one.
fn start(app: &App) {
    if std::mem::replace(&mut app.backups.attempt.lock().is_running, true) {
        return;
    }
    let app = app.clone();
    tokio::spawn(async move {
        let folder = app.backups.folder.as_ref().expect("callers check that there is one");
        let kept = app.settings.get().settings.backups_kept.get().into();
        let failure = folder.add(app.clock.now(), kept).await.err().map(|error| error.to_string());
        match &failure {
            None => tracing::info!("made a backup"),
            Some(failure) => tracing::error!(failure, "cannot make a backup"),
        }
        *app.backups.attempt.lock() = Attempt { is_running: false, failure };
    });
}

pub(super) async fn latest(app: &App) -> Option<Moment> {
    Some(Moment(app.backups.folder.as_ref()?.files().await.ok()?.first()?.at_ms))
}

fn due_at(app: &App, latest: Option<Moment>) -> Option<Moment> {
    app.backups.folder.as_ref()?;
    let every_ms = i64::from(app.settings.get().settings.backup_every_h?.get()) * i64::from(HOUR_MS);
    Some(Moment(latest.map_or(0, |at| at.0 + every_ms)))
}

pub(super) fn is_late(app: &App, latest: Option<Moment>) -> bool {
    let may_be_first = latest.is_none() && app.backups.attempt.lock().failure.is_none();
    !may_be_first && due_at(app, latest).is_some_and(|due| due + HOUR_MS < app.clock.now())
}

/// It never ends, unless there is no folder.
pub(super) async fn keep_schedule(app: &App) {
    while app.backups.folder.is_some() {
        sleep(LOOK_EVERY).await;
        let latest = latest(app).await;
        metrics::gauge!("flagfall_backup_late").set(u8::from(is_late(app, latest)));
        let now = app.clock.now();
        if due_at(app, latest).is_some_and(|due| due <= now) {
            match app.directory.begin_job("backup", now - ATTEMPT_MS).await {
                Ok(true) => start(app),
                Ok(false) => {}
                Err(error) => warn_rarely!(%error, "cannot begin a backup"),
            }
        }
    }
}

fn folder(app: &App) -> Result<&BackupFolder> {
    let none = || Code::NotFound.because("This site has no folder for backups. Start its gateways with --backup-dir.");
    Ok(app.backups.folder.as_ref().ok_or_else(none)?)
}

pub async fn list(app: &App, actor: &Actor) -> Result<BackupList> {
    actor.require(StaffRole::Admin)?;
    // First, so that a backup which is no longer running is among the files.
    let (running, failure) = {
        let attempt = app.backups.attempt.lock();
        (attempt.is_running, attempt.failure.clone())
    };
    let files = match &app.backups.folder {
        Some(folder) => folder.files().await,
        None => Ok(Vec::new()),
    };
    let failure = files.as_ref().err().map(|error| format!("cannot read the folder: {error}")).or(failure);
    Ok(BackupList { available: app.backups.folder.is_some(), running, failure, backups: files.unwrap_or_default() })
}

pub async fn make(app: &App, actor: &Actor) -> Result<BackupList> {
    actor.require(StaffRole::Admin)?;
    folder(app)?;
    app.directory.audit(actor.entry("back_up", "")).await?;
    start(app);
    list(app, actor).await
}

pub async fn open(app: &App, actor: &Actor, name: &str) -> Result<(fs::File, u64)> {
    actor.require(StaffRole::Admin)?;
    let folder = folder(app)?;
    let none = || Code::NotFound.because("There is no such backup.");
    let found = folder.files().await.unwrap_or_default().into_iter().find(|file| file.name == name).ok_or_else(none)?;
    let file = fs::File::open(folder.path.join(&found.name)).await.map_err(|_| none())?;
    app.directory.audit(actor.entry("download_backup", found.name)).await?;
    Ok((file, found.bytes))
}
