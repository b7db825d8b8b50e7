//! Staff's work on games: listing, ending, correcting and exporting them.

use std::collections::HashMap;

use flagfall_api::{ApiError, Code, TournamentView, Verdict};
use flagfall_game::{GameId, Key, Moment, Outcome, Rejection};
use flagfall_link::Ask;
use flagfall_model::{ClientId, EventSummary, StaffRole, Status, Tag, Viewer, VisibleGame};

use super::{
    actor::Actor,
    error::Result,
    gateway::App,
    live,
    play::ask_owner,
    replaying::{self, Render},
    tournaments,
};

/// The latest to begin of the games that are live as far as the public knows.
pub async fn running<T: Send + 'static>(
    app: &App,
    actor: &Actor,
    render: impl Render<Vec<VisibleGame>, T>,
) -> Result<T> {
    actor.require_any_role()?;
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let ids = replayer.app.directory.live_games(replayer.app.clock.now()).await?;
        Ok(render(replayer.games_in_reach(&ids, Viewer::Public).await?, replayer.app.clock.now()))
    });
    read.await
}

/// The game's owner writes the end, so the audit entry cannot share its transaction, and comes first. The decision
/// travels under a key, so that it succeeds once however often it must be sent.
pub async fn end(
    app: &App,
    actor: &Actor,
    game: GameId,
    verdict: Verdict,
    reason: &str,
    key: Option<&ClientId>,
) -> Result<()> {
    actor.require_any_role()?;
    let has_ended = app.bridge.game(game).await?.ok_or_else(ApiError::no_such_game)?.has_ended;
    if has_ended && key.is_none() {
        return Err(Rejection::GameOver.into());
    }
    let key = key.map_or_else(|| Key(rand::random()), |key| Key::of_administrator(key.as_str()));
    let detail = format!("{}: {reason}", <&str>::from(verdict));
    let entry = actor.entry("end_game", detail.trim_end_matches([':', ' ']));
    let written = if has_ended { None } else { app.directory.audit_ahead(game, key, entry, app.clock.now()).await? };
    let ended = ask_owner(app, game, Ask::Adjudicate(verdict.into(), Some(key))).await;
    if let Some(entry) = written.filter(|_| ended.as_ref().is_err_and(|error| error.code() == Code::GameOver)) {
        app.directory.amend_audit_entry(entry, " (not done: the game had just ended)").await?;
    }
    ended.map(drop)
}

/// It changes what the game counts as in its event, and neither the game nor any rating.
pub async fn correct(app: &App, actor: &Actor, game: GameId, verdict: Verdict, reason: &str) -> Result<()> {
    actor.require(StaffRole::Organiser)?;
    let row = app.bridge.game(game).await?.ok_or_else(ApiError::no_such_game)?;
    if row.setup.event().is_none() {
        return Err(Code::BadRequest
            .because("This game is in no event. A tournament's arbiter corrects its results.")
            .into());
    } else if !row.has_ended {
        return Err(Code::TooEarly.because("This game is still running. Adjudicate it instead.").into());
    }
    let detail = format!("{}: {reason}", <&str>::from(verdict));
    let entry = actor.entry("correct_result", detail.trim_end_matches([':', ' ']));
    Ok(app.directory.correct(game, Some(Outcome::from(verdict)).into(), entry).await?)
}

/// An export shows what the public may know, so that passing one on cannot beat a broadcast delay.
pub async fn export_standings(
    app: &App,
    actor: &Actor,
    tag: Tag,
    render: impl Render<EventSummary, String>,
) -> Result<String> {
    actor.require(StaffRole::Organiser)?;
    let entry = actor.entry("export_standings", format!("event: {tag}"));
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        Ok(render(live::summary(replayer.app, &tag).await?, replayer.app.clock.now()))
    });
    let file = read.await?;
    app.directory.audit(entry).await?;
    Ok(file)
}

/// `None` unless the tag is a tournament's id. Its games do not add up to its tables, which also have byes and the
/// arbiter's results.
pub async fn export_tournament(
    app: &App,
    actor: &Actor,
    tag: &Tag,
    action: &'static str,
    render: impl FnOnce(&TournamentView) -> String + Send + 'static,
) -> Result<Option<String>> {
    actor.require(StaffRole::Organiser)?;
    let Ok(id) = tag.as_str().parse() else { return Ok(None) };
    let file = match tournaments::file(app, actor, id, render).await {
        Err(error) if error.code() == Code::NotFound => return Ok(None),
        file => file?,
    };
    app.directory.audit(actor.entry(action, format!("event: {tag}"))).await?;
    Ok(Some(file))
}

/// All of an event's games, in the order of their rounds and boards, and its corrections. `action` is what the audit log calls it.
pub async fn export_games(
    app: &App,
    actor: &Actor,
    tag: Tag,
    action: &'static str,
    render: impl Render<(Vec<VisibleGame>, HashMap<GameId, Status>), String>,
) -> Result<String> {
    actor.require(StaffRole::Organiser)?;
    let entry = actor.entry(action, format!("event: {tag}"));
    let read = replaying::read(app, actor.payer(), async move |replayer| {
        let ids = replayer.app.directory.latest_event_games(tag.as_str(), u32::MAX as usize, Moment(i64::MAX)).await?;
        if ids.is_empty() {
            return Err(ApiError::no_such_event().into());
        }
        let corrections = replayer.app.directory.corrections(tag.as_str()).await?;
        Ok(render((replayer.games(&ids, Viewer::Public).await?, corrections), replayer.app.clock.now()))
    });
    let file = read.await?;
    app.directory.audit(entry).await?;
    Ok(file)
}
