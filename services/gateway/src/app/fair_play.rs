//! Evidence of unfair play: what the site notes, and what moderators and arbiters are shown.

use std::collections::HashMap;

use flagfall_api::{ApiError, Code, ErrorReason};
use flagfall_fair_play::{Evidence, MAX_PLIES};
use flagfall_game::{GameId, Moment, PlayerId, TournamentId};
use flagfall_model::{CaseKind, Name, StaffRole, Tag};
pub use flagfall_store::{Analysis, Case};
use flagfall_store::{NewAuditEntry, Role};
use flagfall_telemetry::warn_rarely;

use super::{
    actor::{Actor, Player},
    error::Result,
    games,
    gateway::App,
    players, replaying,
    tournaments::directing,
};

/// What reading one analysis costs its reader.
const COST: usize = 50;

/// How far the analysts are.
pub struct Progress {
    pub waiting_games: usize,
    pub has_analyst: bool,
}

pub struct File {
    pub name: String,
    pub games: Vec<Analysis>,
    pub waiting_games: usize,
    pub cases: Vec<Case>,
    pub incidents: Vec<(CaseKind, GameId, Moment)>,
}

/// An event whose evidence the actor has been found to have a right to.
pub struct Event(String);

impl Event {
    pub async fn of_rounds(app: &App, actor: &Actor, tag: &Tag) -> Result<Self> {
        actor.require_any_role()?;
        Ok(Self(app.directory.known_event(tag.as_str()).await?.ok_or_else(ApiError::no_such_event)?))
    }

    pub async fn of_tournament(app: &App, player: &Player, id: TournamentId) -> Result<Self> {
        directing::own(app, player, id).await.map(|_| Self(id.to_string()))
    }
}

async fn progress(app: &App, tag: Option<&str>) -> Result<Progress> {
    let has_analyst = !app.directory.runs(Role::Analyst).await?.is_empty();
    Ok(Progress { waiting_games: app.directory.waiting_jobs(None, tag).await?, has_analyst })
}

pub async fn cases(app: &App, actor: &Actor) -> Result<(Vec<Case>, Progress)> {
    actor.require(StaffRole::Moderator)?;
    Ok((app.directory.open_cases(None).await?, progress(app, None).await?))
}

/// Of one event's games, or for a moderator of all.
pub async fn file(app: &App, actor: &Actor, name: &Name, event: Option<Event>) -> Result<File> {
    if event.is_none() {
        actor.require(StaffRole::Moderator)?;
    }
    let account = players::named(app, name).await?;
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let directory = &replayer.app.directory;
        let tag = event.as_ref().map(|event| &*event.0);
        let games = directory.analyses(account.id, tag).await?;
        replayer.cost.add(COST * games.len());
        let (cases, incidents) = match tag {
            None => (directory.open_cases(Some(account.id)).await?, directory.incidents(account.id).await?),
            Some(_) => Default::default(),
        };
        let waiting_games = directory.waiting_jobs(Some(account.id), tag).await?;
        Ok(File { name: account.name, games, waiting_games, cases, incidents })
    });
    read.await
}

pub async fn of_event(app: &App, actor: &Actor, Event(tag): Event) -> Result<(HashMap<String, Evidence>, Progress)> {
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let sums = replayer.app.directory.event_evidence(&tag).await?;
        replayer.cost.add(sums.values().map(|sum| COST * sum.games as usize / 10).sum());
        Ok((sums, progress(replayer.app, Some(&tag)).await?))
    });
    read.await
}

async fn subject(app: &App, actor: &Actor, name: &Name, entry: NewAuditEntry) -> Result<(PlayerId, NewAuditEntry)> {
    actor.require(StaffRole::Moderator)?;
    let player = players::named(app, name).await?.id;
    Ok((player, NewAuditEntry { player: Some(player), ..entry }))
}

pub async fn analyse(app: &App, actor: &Actor, name: &Name) -> Result<()> {
    let (player, entry) = subject(app, actor, name, actor.entry("analyse", "")).await?;
    Ok(app.directory.ask_for_analysis(player, entry).await?)
}

pub async fn close_cases(app: &App, actor: &Actor, name: &Name, reason: &str) -> Result<()> {
    let (player, entry) = subject(app, actor, name, actor.entry("close_cases", reason)).await?;
    if actor.member() == Some(player) {
        return Err(ErrorReason::ProtectedAccount.because("Another moderator must close your cases.").into());
    }
    let had_any = app.directory.close_cases(player, entry).await?;
    Ok(had_any.then_some(()).ok_or_else(|| Code::NotFound.because("This player has no open case."))?)
}

pub async fn note_focus_loss(app: &App, player: &Player, game: GameId, ply: u16) -> Result<()> {
    games::own(app, player, game).await?;
    match usize::from(ply) {
        0 => Err(ApiError::invalid("ply", "plies count from 1").into()),
        // No later move is analysed.
        ply if ply > MAX_PLIES => Ok(()),
        _ => Ok(app.directory.note_focus_loss(player.id(), game, ply).await?),
    }
}

/// It does not wait, because a move does.
pub fn note_faked_lag(app: &App, player: PlayerId, game: GameId) {
    let directory = app.directory.clone();
    tokio::spawn(async move {
        let noted = directory.note_incident(player, CaseKind::FakedLag, game, None).await;
        noted.unwrap_or_else(|error| warn_rarely!(%error, "cannot note faked lag"));
    });
}
